// Measures of a well's stack, shared by the net, its labels and the heuristic.
#pragma once

#include "games/hatetris/well.h"

namespace pyengines::hatetris {

/// How many runs of empty cells a row has.
inline int gaps_in(Row row, const Geometry& geometry) {
    const unsigned empty = geometry.full_row() & ~row;
    return std::popcount(empty & ~(empty << 1));
}

struct Stack {
    Stack() = default;
    Stack(const Geometry& geometry, const Well& well) : height(well.height()), buried(height) {
        // A bit stands for a pair of cells: its own and the next to the right.
        const unsigned pairs = geometry.full_row() >> 1;
        for (unsigned air = pairs; buried > 0; --buried) {
            const unsigned row = well.rows[Well::kFloor + buried - 1];
            const unsigned room = pairs & ~(row | row >> 1);
            air &= room;
            if (air == 0) break;
            const bool one_run = (((room | (room - 1)) + 1) & room) == 0;
            if (one_run) air = room;
            for (unsigned before = one_run ? air : 0; air != before;) {
                before = air;
                air |= (air << 1 | air >> 1) & room;
            }
        }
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
