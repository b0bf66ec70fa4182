#pragma once

#include "games/gomoku/position.h"
#include "nnue/evaluator.h"
#include "tactics/trap.h"

namespace pyengines::gomoku {

/// The traps that any of `moves` set, the best first. A thorough look takes ten times as long, and
/// finds plans with more threes in them.
std::vector<Trap> find_traps(TreeBoard<Position>& board, std::span<const Move> moves,
                             Evaluator<Position>& evaluator, bool thorough);

}  // namespace pyengines::gomoku
