// The moves that a threat on the board leaves open.
#pragma once

#include "games/gomoku/lines.h"

namespace pyengines::gomoku {

/// If the opponent has an open three, or any other move that makes fours with no block: the
/// points, forbidden moves included, without which `side` loses in four plies. Nobody may have a
/// four.
std::optional<PointSet> answers_to_threes(const Lines& lines, int side);

/// The points that win at once, or else those that block a four, or else `answers_to_threes`.
std::optional<PointSet> forced_points(const Lines& lines, int side);

}  // namespace pyengines::gomoku
