#pragma once

#include <vector>

#include "games/game.h"

namespace pyengines {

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

}  // namespace pyengines
