// What can be told about a move without making it: whether it checks, and what it wins.
#pragma once

#include "games/chess/position.h"

namespace pyengines::chess {

/// In pawns, indexed by PieceType.
inline constexpr std::array<int, 7> kPieceValue{1, 3, 3, 5, 9, 0, 0};

inline int material(const Position& position, int colour) {
    int total = 0;
    for (const PieceType type : {kPawn, kKnight, kBishop, kRook, kQueen}) {
        total += kPieceValue[type] * count(position.pieces(colour, type));
    }
    return total;
}

/// A capture, or a promotion to a queen.
inline bool is_noisy(const Position& position, Move move) {
    return position.captured_type(move) != kNoType ||
           (is_promotion(move) && promoted_type(move) == kQueen);
}

/// Static exchange evaluation (SEE): whether `move` wins at least so many pawns once both sides
/// have finished capturing on its square. Pins are ignored.
bool see_ge(const Position& position, Move move, int pawns);

/// Tells which of a position's legal moves give check.
class CheckFinder {
public:
    explicit CheckFinder(const Position& position);

    bool gives_check(Move move) const {
        if (!is_normal(move)) return special_move_checks(move);
        const Square from = origin(move);
        const Bitboard to = bit(target(move));
        return (checking_squares_[type_of(position_.piece_on(from))] & to) ||
               ((unmaskers_ & bit(from)) && !(line_through(king_, from) & to));
    }

private:
    bool special_move_checks(Move move) const;

    const Position& position_;
    Square king_;
    Bitboard unmaskers_;
    std::array<Bitboard, 6> checking_squares_{};
};

}  // namespace pyengines::chess
