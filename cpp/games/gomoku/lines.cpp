#include "games/gomoku/lines.h"

namespace pyengines::gomoku {

constinit const std::array<Lines::Walk, Lines::kLines> Lines::kWalks = []() noexcept {
    std::array<Walk, kLines> walks{};
    const auto walk = [](int origin, int step) noexcept {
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
      caro_(rules.is_caro() ? ~Bits{0} : 0),
      key_(scramble(~Key(static_cast<int>(rules.rule) << 16 | rules.size << 8 | rules.run))) {
    for (const int side : {kBlack, kWhite}) {
        if (rules.is_exact(side)) exact_ |= Bits{UINT32_MAX} << 32 * side;
    }
    // `first` is the line's point with the lowest offset.
    const auto open = [&](int direction, Point first, int length) {
        const auto [index, offset] = places(first)[direction];
        const Bits points = ((Bits{1} << length) - 1) << (kMargin + offset);
        lines_[index].empty = points | points << 32;
        lines_[index].cells = ~(((std::uint64_t{1} << 2 * length) - 1) << 2 * (kMargin + offset));
    };
    const int size = rules.size;
    for (int i = 0; i < size; ++i) {
        open(0, point_at(0, i), size);
        open(1, point_at(i, 0), size);
        open(2, point_at(0, i), size - i);
        open(2, point_at(i, 0), size - i);
        open(3, point_at(0, i), i + 1);
        open(3, point_at(i, size - 1), size - i);
    }
}

/// Every search spends much of its time here. With the run a constant and no branch, the loops
/// unroll, and the compiler works on two lines at once.
template <int Run>
void Lines::toggle_with_run(Point point, int side) {
    using Four = std::array<Bits, kDirections>;
    key_ ^= scramble(1 + 2 * Key{point} + side);
    const Places around = places(point);
    Four stones;
    Four empty;
    for (int direction = 0; direction < kDirections; ++direction) {
        const Place where = around[direction];
        Line& line = lines_[where.line];
        stones[direction] = line.stones ^= where.bit(side);
        empty[direction] = line.empty ^= where.bit(kBlack) | where.bit(kWhite);
        line.cells ^= std::uint64_t{1} << (2 * (kMargin + where.offset) + side);
    }

    Four fives;
    Four fours;
    for (int direction = 0; direction < kDirections; ++direction) {
        const Bits own = stones[direction];
        const Bits free = empty[direction];
        Bits none = with_good_ends(own, Run);
        Bits one = 0;
        Bits two = 0;
        for (int i = 0; i < Run; ++i) {
            two = (two & own >> i) | (one & free >> i);
            one = (one & own >> i) | (none & free >> i);
            none &= own >> i;
        }
        fives[direction] = spread(one, Run) & free;
        fours[direction] = spread(two, Run) & free;
    }

    for (int direction = 0; direction < kDirections; ++direction) {
        const int index = around[direction].line;
        lines_[index].fives = fives[direction];
        lines_[index].fours = fours[direction];
        for (const int owner : {kBlack, kWhite}) {
            with_fives_[owner].put(direction, index, half(fives[direction], owner) != 0);
            with_fours_[owner].put(direction, index, half(fours[direction], owner) != 0);
        }
    }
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

Point Lines::five(int side) const {
    Point first = kNoMove;
    for_each_five(side, [&](Point point) { first = std::min(first, point); });
    return first;
}

/// The points that block every four that it has been given.
class Lines::CommonBlocks {
public:
    CommonBlocks(const Lines& lines, int attacker) : lines_(lines), attacker_(attacker) {}

    void add(int line, Bits firsts, Bits stones, Bits empty) {
        for (Bits rest = Bits{half(firsts, attacker_)} << 32 * attacker_; rest; rest &= rest - 1) {
            const Bits first = rest & ~(rest - 1);
            const Bits ends = lines_.ends(first) & lines_.caro_;
            const Bits stops = lines_.covered(first) | (ends & std::rotl(stones, 32) ? ends : 0);
            Blocks kept;
            for_each_in(line, stops & empty, attacker_, [&](Point point) {
                if (is_first_ || blocks_.contains(point)) kept.push_back(point);
            });
            blocks_ = kept;
            is_first_ = false;
        }
    }
    const Blocks& get() const { return blocks_; }

private:
    const Lines& lines_;
    int attacker_;
    bool is_first_ = true;
    Blocks blocks_{};
};

Lines::Blocks Lines::blocks(int attacker) const {
    CommonBlocks common(*this, attacker);
    with_fives_[attacker].for_each([&](int index) {
        const Line& line = lines_[index];
        common.add(index, windows<1>(line.stones, line.empty)[1], line.stones, line.empty);
    });
    return common.get();
}

Lines::Blocks Lines::blocks_after(Point point, int attacker) const {
    CommonBlocks common(*this, attacker);
    for_each_four_after(point, attacker, [&](auto... line) { common.add(line...); });
    return common.get();
}

}  // namespace pyengines::gomoku
