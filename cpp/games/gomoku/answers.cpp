#include "games/gomoku/answers.h"

#include "games/gomoku/renju.h"

namespace pyengines::gomoku {

std::optional<PointSet> answers_to_threes(const Lines& lines, int side) {
    std::optional<PointSet> to_all;
    PointSet to_any;
    lines.for_each_four(side ^ 1, [&](Point point) {
        if (!lines.blocks_after(point, side ^ 1).empty()) return;
        if (!may_surely_play(lines, point, side ^ 1)) return;
        PointSet answers;
        lines.for_each_spoiler(point, side ^ 1, [&](Point spoiler) { answers.add(spoiler); });
        // One stone and then a block can stop two fives, or more in caro.
        if (answers.size() > 2 && !lines.rules().is_caro()) answers = {};
        answers.add(point);
        to_all = to_all ? *to_all & answers : answers;
        to_any.add(point);
    });
    if (!to_all) return std::nullopt;
    // Where no stone stops every threat, one that stops any is the best try.
    PointSet answers = to_all->empty() ? to_any : *to_all;
    lines.for_each_four(side, [&](Point point) { answers.add(point); });
    return answers;
}

std::optional<PointSet> forced_points(const Lines& lines, int side) {
    for (const int owner : {side, side ^ 1}) {
        if (!lines.can_make_five(owner)) continue;
        PointSet points;
        lines.for_each_five(owner, [&](Point point) { points.add(point); });
        if (owner == side) return points;
        for (const Point block : lines.blocks(owner)) points.add(block);
        return points;
    }
    return answers_to_threes(lines, side);
}

}  // namespace pyengines::gomoku
