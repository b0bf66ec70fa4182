#include "search/eval_queue.h"

#include <cmath>

namespace pyengines {

void EvalQueue::post(Request& request) {
    request.values.assign(request.batch.size(), {});
    request.logits.assign(request.batch.move_count(), 0);
    request.answered = false;
    const std::scoped_lock lock(mutex_);
    if (closed_) return;
    waiting_.push_back(&request);
    if (waiting_.size() >= awaited_) arrived_.notify_one();
}

void EvalQueue::wait(Request& request) {
    std::unique_lock lock(mutex_);
    answered_.wait(lock, [&] { return request.answered || closed_; });
}

bool EvalQueue::take(Batch& batch, int positions, std::chrono::duration<double> patience) {
    std::unique_lock lock(mutex_);
    const auto has_enough = [&] { return waiting_.size() >= awaited_ || closed_; };
    awaited_ = 1;
    arrived_.wait(lock, has_enough);
    if (patience.count() > 0) {
        awaited_ = positions;
        for (std::size_t seen = 0; !has_enough() && seen != waiting_.size();) {
            seen = waiting_.size();
            arrived_.wait_for(lock, patience, has_enough);
        }
    }
    batch.clear();
    while (!waiting_.empty() && batch.size() < positions) {
        batch.append(waiting_.front()->batch);
        taken_.push_back(waiting_.front());
        waiting_.pop_front();
    }
    return !closed_;
}

void EvalQueue::answer(std::span<const float> value_logits, std::span<const float> move_logits) {
    const std::scoped_lock lock(mutex_);
    if (closed_) return;
    std::size_t positions = 0;
    std::size_t moves = 0;
    for (const Request* request : taken_) {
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

    for (Request* request : taken_) {
        for (Value& value : request->values) {
            value = Value::from_logits(value_logits[0], value_logits[1], value_logits[2]);
            value_logits = value_logits.subspan(3);
        }
        std::ranges::copy(move_logits.first(request->logits.size()), request->logits.begin());
        move_logits = move_logits.subspan(request->logits.size());
        request->answered = true;
    }
    taken_.clear();
    answered_.notify_all();
}

void EvalQueue::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    waiting_.clear();
    taken_.clear();
    arrived_.notify_all();
    answered_.notify_all();
}

}  // namespace pyengines
