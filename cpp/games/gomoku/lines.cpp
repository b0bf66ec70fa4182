#include "games/gomoku/lines.h"

namespace pyengines::gomoku {
namespace {

void add_once(Lines::Fives& fives, Point point) {
    if (fives.empty() || (fives.size() == 1 && fives[0] != point)) fives.push_back(point);
}

}  // namespace

constinit const std::array<Lines::Walk, Lines::kLines> Lines::kWalks = [] {
    std::array<Walk, kLines> walks{};
    const auto walk = [](int origin, int step) {
        return Walk{static_cast<std::int16_t>(origin), static_cast<std::int16_t>(step)};
    };
    for (int i = 0; i < kLargestSize; ++i) {
        walks[i] = walk(kStride * i, 1);
        walks[kColumns + i] = walk(i, kStride);
    }
    for (int i = 0; i < 2 * kLargestSize - 1; ++i) {
        walks[kFalling + i] = walk(kStride * (kLargestSize - 1 - i), kStride + 1);
        walks[kRising + i] = walk(kStride * i, 1 - kStride);
    }
    return walks;
}();

Lines::Lines(Rules rules)
    : rules_(rules),
      key_(scramble(~Key(static_cast<int>(rules.rule) << 16 | rules.size << 8 | rules.run))) {
    for (const int side : {kBlack, kWhite}) {
        if (rules.is_exact(side)) exact_ |= Bits{UINT32_MAX} << 32 * side;
    }
    PointSet::square(0, rules.size - 1).for_each([&](Point point) {
        for (int direction = 0; direction < kDirections; ++direction) {
            const Place where = place(point, direction);
            lines_[where.line].empty |= where.bit(kBlack) | where.bit(kWhite);
            lines_[where.line].cells ^= std::uint64_t{3} << 2 * (kMargin + where.offset);
        }
    });
}

/// Every search spends much of its time here. With the run a constant, the loops unroll.
template <int Run>
void Lines::toggle_with_run(Point point, int side) {
    key_ ^= scramble(1 + 2 * Key{point} + side);
    const auto along = [&](int direction) {
        const Place where = place(point, direction);
        Line& line = lines_[where.line];
        const Bits stones = line.stones ^= where.bit(side);
        const Bits empty = line.empty ^= where.bit(kBlack) | where.bit(kWhite);
        line.cells ^= std::uint64_t{1} << (2 * (kMargin + where.offset) + side);

        Bits none = ~((stones << 1 | stones >> Run) & exact_);
        Bits one = 0;
        Bits two = 0;
        for (int i = 0; i < Run; ++i) {
            two = (two & stones >> i) | (one & empty >> i);
            one = (one & stones >> i) | (none & empty >> i);
            none &= stones >> i;
        }
        if ((one | two | line.fives | line.fours) == 0) return;
        line.fives = spread(one, Run) & empty;
        line.fours = spread(two, Run) & empty;
        for (const int owner : {kBlack, kWhite}) {
            with_fives_[owner].put(direction, where.line, half(line.fives, owner) != 0);
            with_fours_[owner].put(direction, where.line, half(line.fours, owner) != 0);
        }
    };
    along(0);
    along(1);
    along(2);
    along(3);
}

void Lines::toggle(Point point, int side) {
    switch (rules_.run) {
        case 5: toggle_with_run<5>(point, side); break;
        case 3: toggle_with_run<3>(point, side); break;
        case 4: toggle_with_run<4>(point, side); break;
        default: toggle_with_run<6>(point, side);
    }
}

PointSet Lines::empty_points() const {
    PointSet points;
    for (int y = 0; y < kLargestSize; ++y)
        points.add_row(y, half(lines_[y].empty, kBlack) >> kMargin);
    return points;
}

bool Lines::has_won(int side) const {
    return std::ranges::any_of(lines_, [&](const Line& line) {
        return line.stones != 0 && half(windows<0>(line.stones, line.empty)[0], side) != 0;
    });
}

Lines::Fives Lines::fives(int side) const {
    Fives found;
    for_each_five(side, [&](Point point) { add_once(found, point); });
    return found;
}

Lines::Fives Lines::fives_after(Point point, int side) const {
    Fives found;
    for_each_five_after(point, side, [&](Point end) { add_once(found, end); });
    return found;
}

}  // namespace pyengines::gomoku
