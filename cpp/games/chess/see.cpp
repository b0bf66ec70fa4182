#include "games/chess/see.h"

namespace pyengines::chess {

bool see_ge(const Position& position, Move move, int pawns) {
    if (is_castling(move)) return pawns <= 0;
    const Square square = target(move);
    PieceType exposed = type_of(position.piece_on(origin(move)));
    // By how much the side that captured last is past its goal.
    int surplus = kPieceValue[position.captured_type(move)] - pawns;
    if (is_promotion(move)) {
        exposed = promoted_type(move);
        surplus += kPieceValue[exposed] - kPieceValue[kPawn];
    }
    if (surplus < 0 || surplus >= kPieceValue[exposed]) return surplus >= 0;

    Bitboard occupied = position.occupied() & ~bit(origin(move)) & ~bit(victim_square(move));
    Bitboard attackers = position.attackers(square, occupied) & occupied;
    int winner = position.side();
    while (const Bitboard own = attackers & position.pieces_of(winner ^ 1)) {
        PieceType type = kPawn;
        while (!(own & position.pieces(type))) type = static_cast<PieceType>(type + 1);
        if (type == kKing && own != attackers) break;
        winner ^= 1;
        surplus = kPieceValue[exposed] - surplus - 1;
        if (surplus >= kPieceValue[type]) break;
        exposed = type;
        occupied ^= bit(lowest(own & position.pieces(type)));
        attackers |= (bishop_attacks(square, occupied) & position.diagonal_sliders()) |
                     (rook_attacks(square, occupied) & position.straight_sliders());
        attackers &= occupied;
    }
    return winner == position.side();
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
