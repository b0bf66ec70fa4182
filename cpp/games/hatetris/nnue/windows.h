// The inputs of a HATETRIS net that looks at each row through a window.
#pragma once

#include "games/hatetris/nnue/band.h"
#include "nnue/kernels.h"

namespace pyengines::hatetris {

/// Inputs come in bags, each of which is activated before they are summed. So a bag can respond to
/// a shape several rows tall, though an input holds only two rows.
///
/// Each row has a bag for the six rows around it. Two more describe the bottom of the shaft, and
/// one the top of the stack. Most pairs of rows are seen from an edge of the shaft, so that what is
/// learned in one column holds in the others.
class Windows {
public:
    /// With 128 units, they fit in 8 MiB.
    static constexpr int kInputs = 60 * 1024;
    /// A lid is often cleared again, so what lies beneath it matters.
    static constexpr int kSeenBuried = 6;

    /// A well's empty cells.
    class Picture {
    public:
        Picture(const Geometry& geometry, const Well& well) : full_row_(geometry.full_row()) {
            std::fill(rows_.begin() + kBelow, rows_.end(), full_row_ << kWall);
            show(well);
        }

        /// Takes another well's rows.
        void show(const Well& well) {
            for (int row = 0; row < Geometry::kTallest; ++row)
                rows_[kBelow + row] = (full_row_ ^ well.rows[Well::kFloor + row]) << kWall;
        }

        /// Offsets for `pair`, which align it with the left or the right edge of an open row's
        /// gaps. Gaps one cell wide do not count.
        int left_window(int row) const { return std::countr_zero(wide_gaps(row)) - 2; }
        int right_window(int row) const { return std::bit_width(wide_gaps(row)) - 6; }

        /// That row and the one above it.
        std::uint64_t pair(int row) const { return both(row) >> kWall; }

        /// Nine columns of them, and for each whether it has an empty cell elsewhere.
        std::uint64_t pair(int row, int window) const {
            constexpr std::uint64_t kEach = 1 + (std::uint64_t{1} << 32);
            constexpr std::uint64_t kFlags = kEach << 31;
            const std::uint64_t cells = both(row);
            const std::uint64_t seen = cells & (511 * kEach) << window;
            return seen >> window | (((cells ^ seen) + (kFlags - kEach)) & kFlags);
        }

    private:
        static constexpr int kWall = 8;
        static constexpr int kBelow = 8;

        std::uint64_t both(int row) const {
            return rows_[kBelow + row] | std::uint64_t{rows_[kBelow + row + 1]} << 32;
        }
        unsigned wide_gaps(int row) const { return rows_[kBelow + row] & rows_[kBelow + row] >> 1; }

        unsigned full_row_;
        std::array<std::uint32_t, kBelow + Geometry::kTallest + 8> rows_{};
    };

    explicit Windows(const Geometry& geometry) : geometry_(geometry) {}

    static Band whole_band(const Stack& stack) {
        return {std::max(-1, stack.buried - kSeenBuried),
                std::max(stack.height, stack.buried + kShaftRow + 1)};
    }

    /// The rows whose inputs a child does not have from its parent, if it has more cells in the
    /// rows `filled`, and no other change.
    static Band changed_band(const Stack& parent, const Stack& child, Band filled) {
        const auto [lowest, highest] = whole_band(child);
        const bool has_same_bottom = child.buried == parent.buried && filled.first > child.buried;
        return {has_same_bottom ? std::max(lowest, filled.first - 3) : lowest,
                std::min(highest, std::max(filled.end + 2, child.buried + kPlacedRows))};
    }

    /// Visits the bags of those rows, one input after another. `bar` is that of the well in play;
    /// room beyond what the net's own well has counts for nothing.
    template <class Visit>
    void for_each_in_band(const Picture& picture, const Stack& stack, int bar, Band band,
                          Visit visit) const {
        for (int row = band.first; row < band.end; ++row) {
            const int open_row = std::max(row, stack.buried);
            const int left = picture.left_window(open_row);
            const int place = std::clamp(row - stack.buried, -kPlacedRows, kPlacedRows);
            visit(counted(kPlacedRows + place, bar - row));
            visit(hashed(0, picture.pair(row - 2, left)));
            visit(hashed(1, picture.pair(row, picture.right_window(open_row))));
            visit(hashed(2, picture.pair(row + 1)));
            visit(hashed(3, picture.pair(row + 2, left)));
            if (row == stack.buried + kShaftRow) for_each_in_shaft(picture, stack, bar, visit);
        }
    }

    /// Visits the bag that is in no band.
    template <class Visit>
    void for_each_unbanded(const Picture& picture, const Stack& stack, int bar, Visit visit) const {
        visit(counted(kTopCounts + stack.open(), bar - stack.height));
        for (int down = 0; down < 4; ++down)
            visit(hashed(12 + down, picture.pair(stack.height - 2 - down)));
    }

    const Geometry& geometry() const { return geometry_; }
    static int inputs() { return kInputs; }

private:
    static_assert(nnue::kInputsPerBag == 5);
    /// A row's offset from the lowest open one is an input, clamped to this.
    static constexpr int kPlacedRows = 4;
    /// The shaft's bags reach as high as the window of this open row, and so are listed with it.
    static constexpr int kShaftRow = 2;

    /// The first inputs are not hashed. Each kind of them has one for every amount of room.
    static constexpr int kShaftCounts = 2 * kPlacedRows + 1;
    static constexpr int kTopCounts = kShaftCounts + 2;
    static constexpr int kRooms = 32;
    static constexpr int kCounted = (kTopCounts + Geometry::kTallest + 1) * kRooms;

    int counted(int kind, int room) const {
        return kind * kRooms + std::clamp(room, 0, geometry_.bar() + 1);
    }

    /// Fibonacci hashing. A pair leaves free the bits that its kind goes into.
    static int hashed(std::uint64_t kind, std::uint64_t pair) {
        const std::uint64_t fraction = (pair | kind << 16) * kGoldenRatio >> 32;
        return kCounted + static_cast<int>(fraction * (kInputs - kCounted) >> 32);
    }

    /// Pairs of rows from the third buried one to the sixth open one. The second bag starts a row
    /// higher than the first.
    template <class Visit>
    void for_each_in_shaft(const Picture& picture, const Stack& stack, int bar,
                           Visit& visit) const {
        const int left = picture.left_window(stack.buried);
        for (int bag = 0; bag < 2; ++bag) {
            visit(counted(kShaftCounts + bag, bar - stack.buried));
            for (int up = bag; up < 8; up += 2)
                visit(hashed(4 + up, picture.pair(stack.buried - 3 + up, left)));
        }
    }

    Geometry geometry_;
};

}  // namespace pyengines::hatetris
