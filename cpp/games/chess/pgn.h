#pragma once

#include "game/movetext.h"
#include "games/chess/position.h"

namespace pyengines::chess {

/// The board's moves in SAN, numbered, in lines of at most 80 characters. Each ends in a space.
Movetext pgn_movetext(TreeBoard<Position> board);

}  // namespace pyengines::chess
