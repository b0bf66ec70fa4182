#include "search/eval_queue.h"

#include <cmath>

namespace pyengines {

void EvalQueue::post(Request& request) {
    request.values.assign(request.batch.size(), {});
    request.logits.assign(request.batch.move_count(), 0);
    Posted posted{&request, {}};
    request.answered = posted.answered.get_future();
    const std::scoped_lock lock(mutex_);
    if (closed_) return;
    waiting_.push_back(std::move(posted));
    waiting_positions_ += request.batch.size();
    if (has_enough()) arrived_.notify_one();
}

bool EvalQueue::take(Batch& batch, int positions, std::chrono::duration<double> patience) {
    std::unique_lock lock(mutex_);
    const auto is_due = [&] { return has_enough() || closed_; };
    awaited_ = 0;
    arrived_.wait(lock, is_due);
    if (patience.count() > 0) {
        awaited_ = positions;
        for (std::size_t seen = 0; !is_due() && seen != waiting_.size();) {
            seen = waiting_.size();
            arrived_.wait_for(lock, patience, is_due);
        }
    }
    batch.clear();
    while (!waiting_.empty() && batch.size() < positions) {
        batch.append(waiting_.front().request->batch);
        taken_.push_back(std::move(waiting_.front()));
        waiting_.pop_front();
    }
    waiting_positions_ -= batch.size();
    return !closed_;
}

void EvalQueue::answer(std::span<const float> value_logits, std::span<const float> move_logits) {
    std::unique_lock lock(mutex_);
    if (closed_) return;
    write_answers(value_logits, move_logits);
    std::vector<Posted> done = std::exchange(taken_, {});
    lock.unlock();
    for (Posted& posted : done) posted.answered.set_value();
}

void EvalQueue::write_answers(std::span<const float> value_logits,
                              std::span<const float> move_logits) {
    std::size_t positions = 0;
    std::size_t moves = 0;
    for (const auto& [request, answered] : taken_) {
        positions += request->values.size();
        moves += request->logits.size();
    }
    if (value_logits.size() != 3 * positions || move_logits.size() != moves) {
        throw InputError("the model's outputs have the wrong shape");
    }
    const auto finite = [](float logit) { return std::isfinite(logit); };
    if (!std::ranges::all_of(value_logits, finite) || !std::ranges::all_of(move_logits, finite)) {
        throw InputError("the model's outputs are not finite numbers");
    }

    for (const auto& [request, answered] : taken_) {
        for (Value& value : request->values) {
            value = Value::from_logits(value_logits[0], value_logits[1], value_logits[2]);
            value_logits = value_logits.subspan(3);
        }
        std::ranges::copy(move_logits.first(request->logits.size()), request->logits.begin());
        move_logits = move_logits.subspan(request->logits.size());
    }
}

void EvalQueue::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    // A promise that is dropped ends the wait for it.
    waiting_.clear();
    taken_.clear();
    arrived_.notify_all();
}

}  // namespace pyengines
