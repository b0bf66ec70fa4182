// Measures of a well's stack, shared by the net, its labels and the heuristic.
#pragma once

#include "games/hatetris/well.h"

namespace pyengines::hatetris {

/// How many runs of empty cells a row has.
inline int gaps_in(Row row, const Geometry& geometry) {
    const unsigned empty = geometry.full_row() & ~row;
    return std::popcount(empty & ~(empty << 1));
}

/// Where in a row something two cells wide can get to, from `above` in the row above it. A bit
/// stands for a pair of cells: its own and the next to the right.
inline unsigned air_in(unsigned row, unsigned above, const Geometry& geometry) {
    const unsigned room = geometry.full_row() >> 1 & ~(row | row >> 1);
    unsigned air = above & room;
    if ((((room | (room - 1)) + 1) & room) == 0) return air ? room : 0;  // it is one run
    for (unsigned before = 0; air != before;) {
        before = air;
        air |= (air << 1 | air >> 1) & room;
    }
    return air;
}

struct Stack {
    /// For each row, and for the one above the well.
    using Air = std::array<Row, Geometry::kTallest + 1>;

    Stack() = default;
    Stack(const Geometry& geometry, const Well& well) {
        Air air;
        *this = Stack(geometry, well, air);
    }

    Stack(const Geometry& geometry, const Well& well, Air& air)
        : height(well.height()), buried(height) {
        air.fill(0);
        std::fill(air.begin() + height, air.end(), geometry.full_row());
        for (; buried > 0; --buried) {
            air[buried - 1] = static_cast<Row>(
                air_in(well.rows[Well::kFloor + buried - 1], air[buried], geometry));
            if (air[buried - 1] == 0) break;
        }
    }

    /// That of a `child` which has more cells in the rows from `first` to `end`, and no other
    /// change. Below those, the air soon becomes the parent's.
    Stack with_cells(const Geometry& geometry, const Air& air, const Well& child, int first,
                     int end) const {
        Stack stack = *this;
        stack.height = std::max(height, end);
        if (end <= buried) return stack;
        unsigned flow = air[end];
        for (int row = end - 1; row >= 0; --row) {
            flow = air_in(child.rows[Well::kFloor + row], flow, geometry);
            if (flow == 0) stack.buried = row + 1;
            if (flow == 0 || (row <= first && flow == air[row])) break;
        }
        return stack;
    }

    /// The rows that are not buried.
    int open() const { return height - buried; }

    /// Gaps in the open rows, beyond the first of each. One piece can fill only one of a row's.
    int extra_gaps(const Geometry& geometry, const Well& well) const {
        int extra = 0;
        for (int row = buried; row < height; ++row) {
            extra += gaps_in(well.rows[Well::kFloor + row], geometry) - 1;
        }
        return extra;
    }

    int height;
    /// The rows below the last that something two cells wide can get to. A narrower shaft takes
    /// only an I, which the enemy withholds.
    int buried;
};

}  // namespace pyengines::hatetris
