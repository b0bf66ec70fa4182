// Simple players, to train against and for beginners.
#pragma once

#include "games/connect4/search/solver_position.h"

namespace pyengines::connect4 {

/// Each does what the one before it does, and more.
enum class Opponent : std::uint8_t {
    /// Any column, the centre four times as often as an edge.
    kRandom,
    /// Wins or blocks a four at once.
    kBlocker,
    /// Makes threats, and never plays beneath the other side's.
    kThreats,
};

/// The game must not be over.
inline Move opponent_move(const Position& position, Opponent opponent, Random& random) {
    const SolverPosition state = SolverPosition::of(position);
    Cells choices = state.playable();
    const auto prefer = [&](Cells cells) {
        if (choices & cells) choices &= cells;
    };
    if (opponent >= Opponent::kBlocker) {
        prefer(state.our_threats);
        prefer(state.their_threats);
    }
    if (opponent == Opponent::kThreats) {
        prefer(state.safe_moves());
        prefer(position.threatening_moves(position.side()));
    }
    std::array<float, kColumns> weights{};
    for (int column = 0; column < kColumns; ++column) {
        if (choices & column_cells(column)) {
            weights[column] = static_cast<float>(std::min(1 + column, kColumns - column));
        }
    }
    return static_cast<Move>(random.pick(weights));
}

}  // namespace pyengines::connect4
