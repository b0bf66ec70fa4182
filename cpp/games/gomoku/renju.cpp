#include "games/gomoku/renju.h"

namespace pyengines::gomoku {
namespace {

using Bits = Lines::Bits;

/// A black stone that is only supposed, with those that were supposed before it.
struct TrialStone {
    Point point;
    const TrialStone* earlier = nullptr;
};

/// What a stone makes on one line.
struct LinePattern {
    int line = 0;
    int run = 0;
    int fours = 0;
    /// The points that would turn its three into a straight four.
    Bits straightening = 0;
};

/// The first points of the stretches of that length that hold `bit`.
Bits starts_covering(Bits bit, int length) {
    return 2 * bit - std::max<Bits>(1, bit >> (length - 1));
}

LinePattern pattern_along(const Lines& lines, const TrialStone& stone, int direction) {
    const Lines::Place where = Lines::places(stone.point)[direction];
    Bits stones = Lines::half(lines.line(where.line).stones, kBlack);
    for (const TrialStone* each = &stone; each != nullptr; each = each->earlier) {
        const Lines::Place other = Lines::places(each->point)[direction];
        if (other.line == where.line) stones |= other.bit(kBlack);
    }
    const Bits empty = Lines::half(lines.line(where.line).empty, kBlack) & ~stones;
    const Bits bit = where.bit(kBlack);
    const int index = std::countr_zero(bit);
    const auto lacking = lines.windows<2>(stones, empty);

    const Bits fours = lacking[1] & starts_covering(bit, 5);
    const Bits threes = lines.open_pairs(lacking[2], empty) & starts_covering(bit, 4);
    const bool straight = lines.open_pairs(fours, empty) != 0;
    return {where.line, std::countr_one(stones >> index) + std::countl_one(stones << (64 - index)),
            straight ? 1 : std::popcount(lines.covered(fours) & empty),
            lines.shared(threes) & empty};
}

struct Verdict {
    bool five = false;
    Forbidden forbidden = Forbidden::kNone;
};

Verdict classify(const Lines& lines, const TrialStone& stone, bool every_three_is_real) {
    std::array<LinePattern, Lines::kDirections> made;
    int longest = 0;
    int fours = 0;
    int threes = 0;
    for (int direction = 0; direction < Lines::kDirections; ++direction) {
        const LinePattern& along = made[direction] = pattern_along(lines, stone, direction);
        if (along.run == 5) return {.five = true};
        longest = std::max(longest, along.run);
        fours += along.fours;
        threes += int{along.straightening != 0};
    }
    if (longest > 5) return {.forbidden = Forbidden::kOverline};
    if (fours > 1) return {.forbidden = Forbidden::kDoubleFour};

    for (const LinePattern& along : made) {
        if (every_three_is_real || threes < 2 || along.straightening == 0) continue;
        bool real = false;
        Lines::for_each_in(along.line, along.straightening, kBlack, [&](Point point) {
            if (real) return;
            const Verdict next = classify(lines, {point, &stone}, false);
            real = !next.five && next.forbidden == Forbidden::kNone;
        });
        threes -= int{!real};
    }
    return {.forbidden = threes > 1 ? Forbidden::kDoubleThree : Forbidden::kNone};
}

/// A forbidden move needs two black stones nearby on each of two lines, or four on one.
bool is_crowded(const Lines& lines, Point point) {
    int pairs = 0;
    for (const Lines::Place where : Lines::places(point)) {
        pairs += std::popcount(lines.line(where.line).stones >> where.offset & 0x1ff) / 2;
    }
    return pairs > 1;
}

}  // namespace

Forbidden forbidden_at(const Lines& lines, Point point) {
    return is_crowded(lines, point) ? classify(lines, {point}, false).forbidden : Forbidden::kNone;
}

bool looks_forbidden(const Lines& lines, Point point) {
    return is_crowded(lines, point) && classify(lines, {point}, true).forbidden != Forbidden::kNone;
}

void list_playable(const Lines& lines, const PointSet& points, int side, PointList& out) {
    if (!lines.rules().has_forbidden_moves(side)) {
        points.list(out);
        return;
    }
    out.clear();
    points.for_each([&](Point point) {
        if (forbidden_at(lines, point) == Forbidden::kNone) out.push_back(point);
    });
}

}  // namespace pyengines::gomoku
