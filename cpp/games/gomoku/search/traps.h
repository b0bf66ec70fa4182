#pragma once

#include "games/gomoku/position.h"
#include "nnue/evaluator.h"

namespace pyengines::gomoku {

/// A move that wins by force unless the opponent sees the danger.
struct Trap {
    Move move;
    /// How it would win if the opponent passed: both sides' moves in turn, starting with ours.
    std::vector<Move> plan;
    /// The plies from the move, the last quiet one, to the win.
    int difficulty;
    /// That the opponent's reply does not thwart it.
    float chance;

    float worth() const { return static_cast<float>(difficulty) * chance; }
};

/// The traps that any of `moves` set, the best first. A thorough look takes ten times as long, and
/// finds plans with more threes in them.
std::vector<Trap> find_traps(TreeBoard<Position>& board, std::span<const Move> moves,
                             Evaluator<Position>& evaluator, bool thorough);

}  // namespace pyengines::gomoku
