#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "game/game.h"

namespace pyengines {

/// Counts the move sequences of length `depth`. The count is meaningless once `cancel` is set.
template <Game G>
std::uint64_t perft(G& position, int depth, const std::atomic<bool>& cancel) {
    if (depth == 0) return 1;
    typename G::MoveList moves;
    position.legal_moves(moves);
    if (depth == 1) return moves.size();
    if (cancel.load(std::memory_order_relaxed)) return 0;
    std::uint64_t count = 0;
    for (const Move move : moves) {
        const auto delta = position.make(move);
        count += perft(position, depth - 1, cancel);
        position.undo(delta);
    }
    return count;
}

/// Plays a legal line and takes it back, that often. Returns the sum of the keys at its end.
template <Game G>
Key make_and_undo(G position, const std::vector<Move>& line, int rounds) {
    std::vector<typename G::Delta> deltas;
    Key sum = 0;
    for (; rounds > 0; --rounds) {
        for (const Move move : line) deltas.push_back(position.make(move));
        sum += position.key();
        for (; !deltas.empty(); deltas.pop_back()) position.undo(deltas.back());
    }
    return sum;
}

}  // namespace pyengines
