// The static eval: the net's value, and what the net cannot tell. That is how near a won game is to
// mate, and how near any game is to the fifty-move rule.
#pragma once

#include "games/chess/position.h"
#include "nnue/evaluator.h"

namespace pyengines::chess {

inline bool is_king_and_pawn(const Position& position) {
    return count(position.occupied()) == 3 && position.pieces(kPawn) != 0;
}

/// Whether the mover has non-pawn material.
inline bool has_pieces(const Position& position) {
    return several(position.pieces_of(position.side()) & ~position.pieces(kPawn));
}

/// Whether the mover has only rooks and queens to move, so that losing them would be stalemate.
/// With `spare_steps`, its king may have so many moves too.
inline bool is_boxed_in(const Position& position, int spare_steps = 0) {
    const int us = position.side();
    const Bitboard pawns = position.pieces(us, kPawn);
    const Bitboard minors = position.pieces(us, kKnight) | position.pieces(us, kBishop);
    if (minors | (advance(pawns, us) & ~position.occupied())) return false;
    const Bitboard steps = king_attacks(position.king(us)) & ~position.pieces_of(us);
    return !(pawn_attacks(pawns, us) & position.pieces_of(us ^ 1)) && !position.in_check() &&
           count(steps & ~position.threats()) <= spare_steps;
}

/// Exact, for king and pawn against king. The first call solves that ending, in a few ms.
bool pawn_wins(const Position& position);

/// The evaluator's value of the position as it stands. Win chances level off at 1 long before
/// mate, so a won position gets a bonus for progress on top.
Value evaluate(TreeBoard<Position>& board, Evaluator<Position>& evaluator);

}  // namespace pyengines::chess
