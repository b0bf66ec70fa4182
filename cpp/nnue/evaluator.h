#pragma once

#include <array>

#include "game/tree_board.h"
#include "nnue/features.h"
#include "nnue/kernels.h"

namespace pyengines {

/// Evaluates the board's present position. Each search thread has its own.
template <Game G>
class Evaluator {
public:
    virtual ~Evaluator() = default;

    virtual Value value(TreeBoard<G>& board) = 0;
    /// Writes one logit for each of `moves`.
    virtual void policy(TreeBoard<G>& board, const typename G::MoveList& moves, float* logits) = 0;
    /// What the value is computed from, if that is not hidden. It lasts until the next such call.
    virtual nnue::Activations activations(TreeBoard<G>& /*board*/) { return {}; }
};

template <Game G, class T>
using PerMove = std::array<T, G::MoveList::kCapacity>;

/// The game's hand-written evaluation: it plays a run's first games and is a fixed opponent.
template <Game G>
class BuiltinEvaluator final : public Evaluator<G> {
public:
    Value value(TreeBoard<G>& board) override {
        return Features<G>::builtin_value(board.position());
    }

    void policy(TreeBoard<G>& board, const typename G::MoveList& moves, float* logits) override {
        PerMove<G, PolicyIndices> features;
        Features<G>::describe(board.position(), moves, features.data());
        for (int i = 0; i < moves.size(); ++i) logits[i] = Features<G>::builtin_logit(features[i]);
    }
};

}  // namespace pyengines
