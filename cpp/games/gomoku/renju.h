// Renju's forbidden points.
#pragma once

#include "games/gomoku/lines.h"

namespace pyengines::gomoku {

enum class Forbidden : std::uint8_t { kNone, kOverline, kDoubleFour, kDoubleThree };

/// What a black stone on that empty point would be, under renju's rules.
Forbidden forbidden_at(const Lines& lines, Point point);

/// Whether that would be a forbidden move if every three were real. If not, no white stone can make
/// it one.
bool looks_forbidden(const Lines& lines, Point point);

/// For an empty point.
inline bool may_play(const Lines& lines, Point point, int side) {
    return !lines.rules().has_forbidden_moves(side) ||
           forbidden_at(lines, point) == Forbidden::kNone;
}

/// Whether `may_play` holds wherever else the opponent puts a stone first.
inline bool may_surely_play(const Lines& lines, Point point, int side) {
    return !lines.rules().has_forbidden_moves(side) || !looks_forbidden(lines, point);
}

/// The blocks to the opponent's fours that `side` may play.
inline Lines::Blocks playable_blocks(const Lines& lines, int side) {
    Lines::Blocks playable{};
    for (const Point block : lines.blocks(side ^ 1)) {
        if (may_play(lines, block, side)) playable.push_back(block);
    }
    return playable;
}

/// Those of the empty `points` that `side` may play.
void list_playable(const Lines& lines, const PointSet& points, int side, PointList& out);

}  // namespace pyengines::gomoku
