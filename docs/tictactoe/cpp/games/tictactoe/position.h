// The rules. A move is a cell, numbered by rows from the top left, and written as in a3 or b2.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "game/game.h"

namespace pyengines::tictactoe {

class Position {
public:
    static constexpr std::string_view kName = "tictactoe";
    static constexpr int kCells = 9;
    /// Training would turn and mirror its examples by any others.
    static constexpr int kSymmetries = 1;

    using MoveList = SmallList<Move, kCells>;
    using Packed = std::array<std::uint8_t, kCells>;
    using Delta = Move;

    /// Takes rows from the top, such as x../.o./... Empty text is the start.
    static Position parse(std::string_view text, std::string_view /*variant*/,
                          std::vector<std::string>& /*notes*/) {
        if (text.empty()) return {};
        if (text.size() != kCells + 2 || text[3] != '/' || text[7] != '/') {
            throw InputError(quote(text) + " is not three rows, such as x../.o./...");
        }
        Packed letters;
        for (int cell = 0; cell < kCells; ++cell) letters[cell] = text[cell + cell / 3];
        return unpack(letters);
    }
    std::string text() const {
        const Packed letters = pack();
        return std::string(letters.begin(), letters.end()).insert(6, "/").insert(3, "/");
    }

    /// Shards store this, so it never changes.
    Packed pack() const {
        Packed letters;
        for (int cell = 0; cell < kCells; ++cell) {
            letters[cell] = has_stone(0, cell) ? 'x' : has_stone(1, cell) ? 'o' : '.';
        }
        return letters;
    }
    static Position unpack(const Packed& letters) {
        Position position;
        for (int cell = 0; cell < kCells; ++cell) {
            const std::size_t side = std::string_view("xo.").find(static_cast<char>(letters[cell]));
            if (side > 2) throw InputError("a cell must be x, o or a dot");
            if (side < 2) position.stones_[side] |= 1U << cell;
        }
        const int side = position.side();
        if (side < 0 || side > 1 || position.has_line(side)) {
            throw InputError("no game reaches these stones");
        }
        return position;
    }
    static Position training_start(Random& /*random*/, std::string_view /*variant*/) { return {}; }

    static std::string format_move(Move move) { return {"abc"[move % 3], "321"[move / 3]}; }
    Move parse_move(std::string_view text) const {
        MoveList moves;
        legal_moves(moves);
        for (const Move move : moves) {
            if (format_move(move) == text) return move;
        }
        throw InputError(quote(text) + " is not a legal move");
    }

    Delta make(Move move) {
        stones_[side()] |= 1U << move;
        return move;
    }
    void undo(Delta move) { stones_[side() ^ 1] ^= 1U << move; }
    /// None once the game is over.
    void legal_moves(MoveList& moves) const {
        moves.clear();
        if (has_line(side() ^ 1)) return;
        for (Move cell = 0; cell < kCells; ++cell) {
            if (!has_stone(0, cell) && !has_stone(1, cell)) moves.push_back(cell);
        }
    }
    Outcome outcome() const { return has_line(side() ^ 1) ? Outcome::kLoss : Outcome::kDraw; }

    int side() const { return std::popcount(stones_[0]) - std::popcount(stones_[1]); }
    bool has_stone(int side, int cell) const { return (stones_[side] >> cell & 1) != 0; }
    bool wins(Move move) const { return is_line(stones_[side()] | 1U << move); }
    Key key() const { return scramble(1 + (stones_[0] << kCells | stones_[1])); }
    Key search_key() const { return key(); }

    // No position can repeat, and only a full board is a draw.
    static int reversible_plies() { return 0; }
    static bool is_drawn_by_move_count() { return false; }
    static bool is_dead_draw() { return false; }

    Position transformed(int /*symmetry*/) const { return *this; }
    static Move transformed_move(Move move, int /*symmetry*/) { return move; }

    bool operator==(const Position&) const = default;

private:
    static bool is_line(unsigned stones) {
        // In octal, a digit is a row.
        constexpr std::array kLines{07U, 070U, 0700U, 0111U, 0222U, 0444U, 0421U, 0124U};
        return std::ranges::any_of(kLines, [&](unsigned line) { return (stones & line) == line; });
    }
    bool has_line(int side) const { return is_line(stones_[side]); }

    std::array<unsigned, 2> stones_{};
};

}  // namespace pyengines::tictactoe
