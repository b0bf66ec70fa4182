#include "games/hatetris/training/funnel.h"

#include <algorithm>

namespace pyengines::hatetris {
namespace {

struct Gap {
    int width() const { return right - left; }

    int left;
    int right;
};

/// One through which the gap below can still be reached.
Gap gap_above(Gap below, int columns, Random& random) {
    constexpr std::array kOutwards{-2, -1, 0, 0, 0, 0, 1, 1, 2};
    const auto step = [&] { return kOutwards[random.below(kOutwards.size())]; };
    for (;;) {
        const Gap gap{std::max(0, below.left - step()), std::min(columns, below.right + step())};
        const int shared = std::min(gap.right, below.right) - std::max(gap.left, below.left);
        if (gap.width() >= 2 && gap.width() < columns && shared >= std::min(2, below.width())) {
            return gap;
        }
    }
}

}  // namespace

Well random_funnel(const Geometry& geometry, Random& random) {
    Well well{};
    int height = 0;
    const auto add_row = [&](Gap gap) {
        const int empty = (1 << gap.right) - (1 << gap.left);
        well.rows[Well::kFloor + height++] = static_cast<Row>(geometry.full_row() ^ empty);
    };
    const auto any_gap = [&](int width) {
        const int left = random.below(geometry.width - width + 1);
        return Gap{left, left + width};
    };

    const int buried = random.below(2) ? random.below(geometry.bar() / 2) : 0;
    while (height < buried) add_row(any_gap(1));
    const int top = buried + 1 + random.below(std::max(1, geometry.bar() - 2 - buried));
    for (Gap gap = any_gap(1 + random.below(3)); height < top;) {
        add_row(gap);
        gap = gap_above(gap, geometry.width, random);
    }
    return well;
}

}  // namespace pyengines::hatetris
