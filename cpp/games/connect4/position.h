#pragma once

#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <vector>

#include "game/game.h"

namespace pyengines::connect4 {

inline constexpr int kColumns = 7;
inline constexpr int kRows = 6;
inline constexpr int kCells = kColumns * kRows;

/// Bit 7 * column + row. The seventh bit of each column stays clear, so lines cannot wrap.
using Cells = std::uint64_t;
inline constexpr int kStride = kRows + 1;
inline constexpr Cells kBottomRow = 0x40810204081;
inline constexpr Cells kAllCells = kBottomRow * 63;
/// The first, third and fifth rows, and the others.
inline constexpr Cells kOddRows = kBottomRow * 0b010101;
inline constexpr Cells kEvenRows = kOddRows << 1;

/// From a cell to the next in each direction.
inline constexpr std::array<int, 4> kLineSteps{1, kStride - 1, kStride, kStride + 1};

constexpr Cells column_cells(int column) { return Cells{63} << (kStride * column); }

constexpr bool has_four(Cells cells) {
    Cells fours = 0;
    for (const int step : kLineSteps) {
        const Cells pairs = cells & cells >> step;
        fours |= pairs & pairs >> 2 * step;
    }
    return fours != 0;
}

/// The cells, taken or not, that would complete a line of four for the owner of `stones`.
constexpr Cells completing_cells(Cells stones) {
    Cells cells = stones << 1 & stones << 2 & stones << 3;
    for (const int step : {kStride - 1, kStride, kStride + 1}) {
        const Cells two_before = stones << step & stones << 2 * step;
        const Cells two_after = stones >> step & stones >> 2 * step;
        cells |= two_before & (stones << 3 * step | stones >> step);
        cells |= two_after & (stones >> 3 * step | stones << step);
    }
    return cells & kAllCells;
}

/// The rules of Connect4. A move is a column from 0 to 6, written 1 to 7.
class Position {
public:
    static constexpr std::string_view kName = "connect4";
    static constexpr int kSymmetries = 2;

    using MoveList = SmallList<Move, kColumns>;
    using Packed = std::array<std::uint8_t, 16>;

    struct Delta {
        std::uint8_t cell;
        std::uint8_t side;
    };

    /// Reads the columns played so far, such as "4453", or a diagram as `text` writes it.
    static Position parse(std::string_view text, std::string_view variant,
                          std::vector<std::string>& notes);
    static Position training_start(Random& /*random*/, std::string_view /*variant*/) { return {}; }
    static Position unpack(const Packed& packed);

    /// The rows from the top, separated by '/': 'x' moved first, 'o' second, '.' is empty.
    std::string text() const;
    Packed pack() const { return std::bit_cast<Packed>(stones_); }
    Move parse_move(std::string_view text) const;
    static std::string format_move(Move move) { return std::to_string(move + 1); }
    Position transformed(int symmetry) const;
    static Move transformed_move(Move move, int symmetry) {
        return symmetry == 0 ? move : static_cast<Move>(kColumns - 1 - move);
    }

    Delta make(Move move) {
        const Delta delta{static_cast<std::uint8_t>(landing_cell(move)),
                          static_cast<std::uint8_t>(side())};
        stones_[delta.side] |= Cells{1} << delta.cell;
        return delta;
    }
    void undo(const Delta& delta) { stones_[delta.side] ^= Cells{1} << delta.cell; }

    void legal_moves(MoveList& moves) const {
        moves.clear();
        if (has_four(stones_[side() ^ 1])) return;
        for (Cells rest = playable(); rest; rest &= rest - 1) {
            moves.push_back(static_cast<Move>(std::countr_zero(rest) / kStride));
        }
    }

    Outcome outcome() const {
        return has_four(stones_[side() ^ 1]) ? Outcome::kLoss : Outcome::kDraw;
    }
    static bool is_dead_draw() { return false; }
    static bool is_drawn_by_move_count() { return false; }
    static int reversible_plies() { return 0; }

    /// The sum is different for every position, so keys never collide.
    Key key() const { return scramble(stones_[0] + occupied() + kBottomRow); }
    Key search_key() const { return key(); }

    int side() const { return std::popcount(occupied()) & 1; }
    Cells stones(int side) const { return stones_[side]; }
    Cells occupied() const { return stones_[0] | stones_[1]; }
    Cells playable() const { return (occupied() + kBottomRow) & kAllCells; }
    int landing_cell(Move move) const { return std::countr_zero(playable() & column_cells(move)); }
    /// The empty cells that would give `side` four in a row.
    Cells threats(int side) const { return completing_cells(stones_[side]) & ~occupied(); }
    /// The playable cells that would give it a new threat.
    Cells threatening_moves(int side) const {
        const Cells known = threats(side) | occupied();
        Cells moves = 0;
        for (Cells rest = playable(); rest; rest &= rest - 1) {
            const Cells cell = rest & -rest;
            if (completing_cells(stones_[side] | cell) & ~known) moves |= cell;
        }
        return moves;
    }

    bool operator==(const Position&) const = default;

private:
    void read_diagram(std::string_view text);
    void check_stones() const;

    std::array<Cells, 2> stones_{};
};

}  // namespace pyengines::connect4
