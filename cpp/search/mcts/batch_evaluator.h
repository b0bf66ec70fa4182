#pragma once

#include "search/player.h"

namespace pyengines {

/// Gathers leaves and has the player's queue evaluate them together.
template <Game G>
class BatchEvaluator {
public:
    explicit BatchEvaluator(const Player& player) : player_(player) {}

    /// Whether `evaluate` returns early once `Player::is_late`.
    static bool heeds_the_clock(const Player& /*player*/) { return false; }

    void clear() { player_.queue->begin(leaves_); }
    void add(const G& position, const typename G::MoveList& legal) {
        leaves_.batch.add(position, legal);
    }
    void evaluate() { player_.queue->evaluate(leaves_); }

    Value value(int leaf) const { return leaves_.values[leaf]; }
    /// One for each move of each leaf in turn.
    float* logits() { return leaves_.logits.data(); }

private:
    const Player& player_;
    EvalQueue::Request leaves_;
};

template <Game G>
auto choose_batch_evaluator() {
    if constexpr (requires { typename Tactics<G>::BatchEvaluator; }) {
        return std::type_identity<typename Tactics<G>::BatchEvaluator>();
    } else {
        return std::type_identity<BatchEvaluator<G>>();
    }
}

/// The game's own, if it has one.
template <Game G>
using BatchEvaluatorOf = typename decltype(choose_batch_evaluator<G>())::type;

}  // namespace pyengines
