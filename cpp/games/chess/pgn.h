#pragma once

#include "game/tree_board.h"
#include "games/chess/position.h"

namespace pyengines::chess {

/// The board's moves in SAN, numbered, in lines of at most 80 characters. Each ends in a space.
std::string pgn_movetext(const TreeBoard<Position>& board);

}  // namespace pyengines::chess
