#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <span>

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
        bool answered = false;
    };

    /// The request must then be left alone until `wait` has returned.
    void post(Request& request);
    /// Once the queue is closed every position looks even, so that a search ends properly even if
    /// its server has died.
    void wait(Request& request);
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
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::condition_variable answered_;
    std::deque<Request*> waiting_;
    std::vector<Request*> taken_;
    /// The server is woken only once this many requests wait.
    std::size_t awaited_ = 1;
    bool closed_ = false;
};

/// Asks about one position at a time.
template <Game G>
class QueuedEvaluator final : public Evaluator<G> {
public:
    QueuedEvaluator(EvalQueue& priors, EvalQueue& values) : priors_(priors), values_(values) {}

    Value value(TreeBoard<G>& board) override {
        ask(values_, board, board.legal_moves());
        return request_.values[0];
    }

    void policy(TreeBoard<G>& board, const typename G::MoveList& moves, float* logits) override {
        ask(priors_, board, moves);
        std::ranges::copy(request_.logits, logits);
    }

private:
    void ask(EvalQueue& queue, TreeBoard<G>& board, const typename G::MoveList& moves) {
        request_.batch.clear();
        request_.batch.add(board.position(), moves);
        queue.evaluate(request_);
    }

    EvalQueue& priors_;
    EvalQueue& values_;
    EvalQueue::Request request_;
};

}  // namespace pyengines
