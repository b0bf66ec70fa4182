#pragma once

#include "games/gomoku/nnue/features.h"
#include "nnue/evaluator.h"

namespace pyengines {

/// Counts each side's windows by the stones that they lack, so it serves every length of run.
template <>
class BuiltinEvaluator<gomoku::Position> final : public Evaluator<gomoku::Position> {
public:
    using Board = TreeBoard<gomoku::Position>;

    Value value(Board& board) override;
    void policy(Board& board, const gomoku::PointList& moves, float* logits) override;
};

}  // namespace pyengines
