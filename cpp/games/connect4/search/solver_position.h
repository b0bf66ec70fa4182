// What can be said about a Connect4 position without searching it.
#pragma once

#include <algorithm>

#include "games/connect4/position.h"

namespace pyengines::connect4 {

/// A score is for the side to move. It is 0 for a draw, and otherwise one more than the stones
/// that the winner has left at the end, negative for a loss.
struct Bounds {
    int low;
    int high;

    static Bounds exactly(int score) { return {score, score}; }

    bool is_exact() const { return low == high; }
    /// Whether it is known if the score reaches `target`.
    bool tells(int target) const { return low >= target || high < target; }
    /// Whether it is known who wins.
    bool is_decided() const { return low > 0 || high < 0 || is_exact(); }
    void narrow(Bounds other) {
        low = std::max(low, other.low);
        high = std::min(high, other.high);
    }
};

/// The score of a win with the next stone, when `stones` are on the board.
constexpr int winning_score(int stones) { return (kCells + 1 - stones) / 2; }

/// Each column up to and including its lowest cell of `marks`; all of it if it has none.
constexpr Cells up_to(Cells marks) {
    const Cells capped = marks | kBottomRow << kRows;
    return ((capped - kBottomRow) ^ capped) & kAllCells;
}

/// A position as the solver sees it: from the side to move, with both sides' threats.
struct SolverPosition {
    Cells ours;
    Cells theirs;
    /// The empty cells that would complete a four.
    Cells our_threats;
    Cells their_threats;

    static SolverPosition of(const Position& position) {
        const int side = position.side();
        return {position.stones(side), position.stones(side ^ 1), position.threats(side),
                position.threats(side ^ 1)};
    }

    Cells occupied() const { return ours | theirs; }
    int stones() const { return std::popcount(occupied()); }
    Cells playable() const { return (occupied() + kBottomRow) & kAllCells; }

    SolverPosition after(Cells cell) const {
        return {theirs, ours | cell, their_threats & ~cell,
                completing_cells(ours | cell) & ~(occupied() | cell)};
    }

    /// The moves that do not let the opponent win at once.
    Cells safe_moves() const {
        const Cells urgent = their_threats & playable();
        if (urgent & (urgent - 1)) return 0;
        return (urgent ? urgent : playable()) & ~(their_threats >> 1);
    }

    /// 49 bits that a position shares only with its mirror image.
    Key symmetric_key() const {
        constexpr Key kColumn = 127;
        const Key plain = ours + occupied() + kBottomRow;
        Key mirrored = plain & kColumn << 3 * kStride;
        for (int column = 0; column < 3; ++column) {
            const int distance = (kColumns - 1 - 2 * column) * kStride;
            const Key mask = kColumn << column * kStride;
            mirrored |= (plain & mask) << distance | (plain >> distance & mask);
        }
        return std::min(plain, mirrored);
    }

    /// For a position that nobody has won, and where the mover cannot win at once.
    Bounds bounds() const {
        const int count = stones();
        if (!safe_moves()) return Bounds::exactly(-winning_score(count + 1));
        if (count >= kCells - 2) return Bounds::exactly(0);
        Bounds result{-winning_score(count + 3), winning_score(count + 2)};
        if (their_threats & playable()) return result;
        if (count % 2 == 0) {
            result.high = std::min(result.high, against_follow_up(kEvenRows));
        } else {
            for (Cells rest = their_threats & kOddRows; rest; rest &= rest - 1) {
                const Cells column = column_cells(std::countr_zero(rest) / kStride);
                result.high = std::min(result.high, against_follow_up(kEvenRows ^ column));
            }
        }
        return result;
    }

private:
    /// The most that the mover can score if the opponent always answers on top, and so gets the
    /// cells `claimed`. A column ends at the first claimed threat, since the game does.
    ///
    /// The caller leaves an even number of cells in play, so the columns whose next cell is a
    /// claimed one come in pairs, and the opponent answers in one with the other. The mover is
    /// granted all of those cells.
    int against_follow_up(Cells claimed) const {
        const Cells winning = their_threats & claimed;
        const Cells open = up_to(winning) & ~occupied();
        const Cells granted = (open & ~claimed) | playable();
        if (has_four(ours | granted)) return kCells;
        if (!winning && !has_four(theirs | (open & ~granted))) return 0;
        return -winning_score(stones() + std::popcount(open) - 1);
    }
};

}  // namespace pyengines::connect4
