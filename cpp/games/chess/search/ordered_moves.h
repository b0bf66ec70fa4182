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

/// The same for a long list, in vector registers. It hands out indices.
class OrderedIndices {
public:
    static constexpr int kNone = 511;

    /// `score_of(index)` is within four million of zero.
    template <class ScoreOf>
    void fill(int count, ScoreOf score_of) {
        for (int i = 0; i < count; ++i) entries_[i] = score_of(i) * (kNone + 1) + i;
        std::fill_n(&entries_[count], kBlock, kTaken);
        count_ = count;
    }

    /// kNone after the last.
    int pop_best() {
        std::int32_t best = kTaken;
        for (int block = 0; block < count_; block += kBlock) {
            for (int i = 0; i < kBlock; ++i) best = std::max(best, entries_[block + i]);
        }
        entries_[best & kNone] = kTaken;
        return best & kNone;
    }

private:
    static constexpr int kBlock = 32;
    static constexpr std::int32_t kTaken = INT32_MIN + kNone;
    static_assert(Position::MoveList::kCapacity + kBlock < kNone);

    int count_ = 0;
    alignas(16) std::array<std::int32_t, kNone + 1> entries_;
};

/// Most valuable victim, then least valuable attacker; below 256, and 0 for a quiet move.
inline int capture_rank(const Position& position, Move move) {
    const int prize = kPieceValue[position.captured_type(move)] +
                      (is_promotion(move) ? kPieceValue[promoted_type(move)] - 1 : 0);
    return prize == 0 ? 0 : 8 * prize - type_of(position.piece_on(origin(move)));
}

}  // namespace pyengines::chess
