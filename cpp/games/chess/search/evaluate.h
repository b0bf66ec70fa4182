// The static eval: the net's value, and what the net cannot tell. That is how near a won game is to
// mate, and how near any game is to the fifty-move rule.
#pragma once

#include "games/chess/position.h"
#include "nnue/evaluator.h"

namespace pyengines::chess {

inline bool is_king_and_pawn(const Position& position) {
    return count(position.occupied()) == 3 && position.pieces(kPawn) != 0;
}

/// Exact, for king and pawn against king. The first call solves that ending, in a few ms.
bool pawn_wins(const Position& position);

/// The evaluator's value of the position as it stands. Win chances level off at 1 long before
/// mate, so a won position gets a bonus for progress on top.
Value evaluate(TreeBoard<Position>& board, Evaluator<Position>& evaluator);

}  // namespace pyengines::chess
