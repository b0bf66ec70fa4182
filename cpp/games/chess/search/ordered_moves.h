#pragma once

#include "games/chess/see.h"

namespace pyengines::chess {

/// Hands out moves by falling rank. Most searches stop after a few, so nothing is sorted.
class OrderedMoves {
public:
    /// `rank` is from 0 to 65535.
    void add(Move move, int rank) {
        entries_[size_++] = static_cast<std::uint32_t>(rank) << 16 | move;
    }
    void clear() { size_ = 0; }
    bool empty() const { return size_ == 0; }

    Move pop_best() {
        // With the index in the low bits there is no branch to mispredict.
        std::uint64_t best = 0;
        for (int i = 0; i < size_; ++i) best = std::max(best, std::uint64_t{entries_[i]} << 32 | i);
        entries_[static_cast<std::uint32_t>(best)] = entries_[--size_];
        return static_cast<Move>(best >> 32);
    }

private:
    int size_ = 0;
    std::array<std::uint32_t, Position::MoveList::kCapacity> entries_;
};

/// Most valuable victim, then least valuable attacker; below 256, and 0 for a quiet move.
inline int capture_rank(const Position& position, Move move) {
    const int prize = kPieceValue[position.captured_type(move)] +
                      (is_promotion(move) ? kPieceValue[promoted_type(move)] - 1 : 0);
    return prize == 0 ? 0 : 8 * prize - type_of(position.piece_on(origin(move)));
}

}  // namespace pyengines::chess
