// Pieces and the encoding of moves.
#pragma once

#include "game/game.h"
#include "games/chess/bitboard.h"

namespace pyengines::chess {

inline constexpr int kWhite = 0;
inline constexpr int kBlack = 1;

enum PieceType : std::uint8_t { kPawn, kKnight, kBishop, kRook, kQueen, kKing, kNoType };

/// The type in the low three bits, the colour above them.
enum Piece : std::uint8_t { kWhitePawn = kPawn, kNoPiece = kNoType };

constexpr Piece make_piece(int colour, PieceType type) {
    return static_cast<Piece>(colour << 3 | type);
}
constexpr PieceType type_of(Piece piece) { return static_cast<PieceType>(piece & 7); }
constexpr int colour_of(Piece piece) { return piece >> 3; }

/// The top four bits of a move. Castling is stored as the king taking its own rook.
enum MoveKind : std::uint8_t { kNormal = 0, kCastling = 1, kEnPassant = 2, kPromotion = 4 };

constexpr Move make_move(Square from, Square to, int kind = kNormal) {
    return static_cast<Move>(from | to << 6 | kind << 12);
}
constexpr Move make_promotion(Square from, Square to, PieceType type) {
    return make_move(from, to, kPromotion | (type - kKnight));
}
constexpr Square origin(Move move) { return move & 63; }
constexpr Square target(Move move) { return move >> 6 & 63; }
constexpr bool is_normal(Move move) { return move >> 12 == kNormal; }
constexpr bool is_castling(Move move) { return move >> 12 == kCastling; }
constexpr bool is_en_passant(Move move) { return move >> 12 == kEnPassant; }
constexpr bool is_promotion(Move move) { return move >> 12 >= kPromotion; }
constexpr PieceType promoted_type(Move move) {
    return static_cast<PieceType>(kKnight + (move >> 12 & 3));
}

constexpr Square castled_king(Move move) {
    return (origin(move) & 56) | (target(move) > origin(move) ? 6 : 2);
}
constexpr Square castled_rook(Move move) {
    return (origin(move) & 56) | (target(move) > origin(move) ? 5 : 3);
}

/// Where the piece that a move captures stands.
constexpr Square victim_square(Move move) {
    return is_en_passant(move) ? target(move) ^ 8 : target(move);
}

/// Attacks of anything but a pawn.
inline Bitboard piece_attacks(PieceType type, Square from, Bitboard occupied) {
    switch (type) {
        case kKnight: return knight_attacks(from);
        case kBishop: return bishop_attacks(from, occupied);
        case kRook: return rook_attacks(from, occupied);
        case kQueen: return bishop_attacks(from, occupied) | rook_attacks(from, occupied);
        default: return king_attacks(from);
    }
}

}  // namespace pyengines::chess
