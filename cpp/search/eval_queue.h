#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <span>
#include <utility>

#include "nnue/batch.h"

namespace pyengines {

/// Carries positions from any number of search threads to one server that answers in batches.
/// Each thread has at most one request waiting, which bounds the queue.
class EvalQueue {
public:
    struct Request {
        Batch batch;
        std::vector<Value> values;
        std::vector<float> logits;  // one for each move of the batch
        /// Each thread waits on its own, so that an answer wakes no other and takes no lock.
        std::future<void> answered;
    };

    explicit EvalQueue(bool takes_planes = false) : takes_planes_(takes_planes) {}

    /// Empties the request for new positions.
    void begin(Request& request) const {
        request.batch.clear();
        request.batch.has_features = !takes_planes_;
    }

    /// The request must then be left alone until `wait` has returned.
    void post(Request& request);
    /// Once the queue is closed every position looks even, so that a search ends properly even if
    /// its server has died.
    static void wait(Request& request) { request.answered.wait(); }
    void evaluate(Request& request) {
        post(request);
        wait(request);
    }

    /// For the server: waits for requests and merges them, up to about `positions`.
    /// It goes on waiting for more while some come within each `patience`.
    /// Returns false once the queue is closed.
    bool take(Batch& batch, int positions, std::chrono::duration<double> patience = {});
    /// Answers what `take` returned: three logits for each position, and one for each move.
    void answer(std::span<const float> value_logits, std::span<const float> move_logits);
    void close();

private:
    struct Posted {
        Request* request;
        std::promise<void> answered;
    };

    bool has_enough() const { return !waiting_.empty() && waiting_positions_ >= awaited_; }
    void write_answers(std::span<const float> value_logits, std::span<const float> move_logits);

    bool takes_planes_;
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<Posted> waiting_;
    std::vector<Posted> taken_;
    int waiting_positions_ = 0;
    /// The server is woken only once this many positions wait.
    int awaited_ = 0;
    bool closed_ = false;
};

/// Asks about one position at a time.
template <Game G>
class QueuedEvaluator final : public Evaluator<G> {
public:
    QueuedEvaluator(EvalQueue& priors, EvalQueue& values) : priors_(priors), values_(values) {}

    Value value(TreeBoard<G>& board) override {
        // A root's value is wanted just after its policy, and one net has given both.
        const bool is_known = std::exchange(has_value_, false) &&
                              std::ranges::equal(request_.batch.packed, board.position().pack());
        if (!is_known) ask(values_, board, board.legal_moves());
        return request_.values[0];
    }

    void policy(TreeBoard<G>& board, const typename G::MoveList& moves, float* logits) override {
        ask(priors_, board, moves);
        has_value_ = &priors_ == &values_;
        std::ranges::copy(request_.logits, logits);
    }

private:
    void ask(EvalQueue& queue, TreeBoard<G>& board, const typename G::MoveList& moves) {
        queue.begin(request_);
        request_.batch.add(board.position(), moves);
        queue.evaluate(request_);
    }

    EvalQueue& priors_;
    EvalQueue& values_;
    EvalQueue::Request request_;
    bool has_value_ = false;
};

}  // namespace pyengines
