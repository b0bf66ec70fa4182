#include "games/chess/see.h"

#include <algorithm>

namespace pyengines::chess {

int see(const Position& position, Move move) {
    if (is_castling(move)) return 0;
    const Square square = target(move);
    PieceType exposed = type_of(position.piece_on(origin(move)));
    std::array<int, 33>
        gain;  // gain[n]: the balance for whoever makes capture n, if it is the last
    gain[0] = kPieceValue[position.captured_type(move)];
    if (is_promotion(move)) {
        exposed = promoted_type(move);
        gain[0] += kPieceValue[exposed] - kPieceValue[kPawn];
    }

    Bitboard occupied = position.occupied() & ~bit(origin(move)) & ~bit(victim_square(move));
    Bitboard attackers = position.attackers(square, occupied) & occupied;
    int captures = 0;
    for (int side = position.side() ^ 1; attackers & position.pieces_of(side); side ^= 1) {
        PieceType type = kPawn;
        while (!(attackers & position.pieces(side, type))) type = static_cast<PieceType>(type + 1);
        if (type == kKing && (attackers & position.pieces_of(side ^ 1))) break;
        ++captures;
        gain[captures] = kPieceValue[exposed] - gain[captures - 1];
        exposed = type;
        occupied ^= bit(lowest(attackers & position.pieces(side, type)));
        attackers |= (bishop_attacks(square, occupied) & position.diagonal_sliders()) |
                     (rook_attacks(square, occupied) & position.straight_sliders());
        attackers &= occupied;
    }
    for (; captures > 0; --captures) {
        gain[captures - 1] = std::min(gain[captures - 1], -gain[captures]);
    }
    return gain[0];
}

CheckFinder::CheckFinder(const Position& position)
    : position_(position),
      king_(position.king(position.side() ^ 1)),
      unmaskers_(position.shields(position.side() ^ 1)) {
    checking_squares_[kPawn] = pawn_attacks(bit(king_), position.side() ^ 1);
    checking_squares_[kKnight] = knight_attacks(king_);
    checking_squares_[kBishop] = bishop_attacks(king_, position.occupied());
    checking_squares_[kRook] = rook_attacks(king_, position.occupied());
    checking_squares_[kQueen] = checking_squares_[kBishop] | checking_squares_[kRook];
}

bool CheckFinder::special_move_checks(Move move) const {
    Position after = position_;
    after.make(move);
    return after.in_check();
}

}  // namespace pyengines::chess
