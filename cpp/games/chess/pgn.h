#pragma once

#include "game/movetext.h"
#include "games/chess/position.h"

namespace pyengines::chess {

/// A legal move in Standard Algebraic Notation.
std::string san(const Position& position, Move move);
/// The legal move that `san` writes so, but for any sign of check; or kNoMove.
Move move_of_san(const Position& position, std::string_view text);

/// The board's moves in SAN, numbered, in lines of at most 80 characters. Each ends in a space.
Movetext pgn_movetext(TreeBoard<Position> board);

}  // namespace pyengines::chess
