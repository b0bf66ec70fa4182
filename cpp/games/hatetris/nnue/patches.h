// The inputs of a HATETRIS net that sums patches.
#pragma once

#include <functional>

#include "games/hatetris/nnue/band.h"

namespace pyengines::hatetris {

/// A size of patch, which is laid at every column of some rows.
struct Rectangle {
    int width;
    int height;
    /// Above 0, the stack's top rows. Below 0, rows up from the third buried one. 0 for all rows
    /// from there to the top, which then share their inputs.
    int rows;
    /// A patch has at most 2 to this power inputs. If it has more patterns, they are hashed.
    int bits;
};

/// Each patch has one active input, chosen by the pattern that it holds. Below the floor, all is
/// filled. Three more inputs give the room above the stack, that above its buried rows, and the
/// number of its open rows.
class Patches {
public:
    static constexpr int kSeenBuried = 3;

    /// Rows from the bottom, with full ones below the floor and empty ones above the well.
    class Picture {
    public:
        Picture(const Geometry& geometry, const Well& well);
        /// Takes another well's rows.
        void show(const Well& well) {
            std::memcpy(&rows_[kMargin], &well.rows[Well::kFloor],
                        Geometry::kTallest * sizeof(Row));
        }
        const Row* row(int number) const { return &rows_[kMargin + number]; }

    private:
        static constexpr int kMargin = 2 * Geometry::kTallest;
        std::array<Row, 3 * std::size_t{kMargin}> rows_{};
    };

    /// Throws InputError if a rectangle does not fit, or if there would be too many inputs.
    Patches(const Geometry& geometry, const std::vector<Rectangle>& rectangles);

    /// The bottom rows of the patches that share their inputs between rows.
    static Band whole_band(const Stack& stack) {
        return {stack.buried - kSeenBuried, stack.height};
    }

    /// The rows whose inputs a child does not have from its parent, if it has more cells in the
    /// rows `filled`, and no other change.
    Band changed_band(const Stack& /*parent*/, const Stack& child, Band filled) const {
        const int first = std::max(whole_band(child).first, filled.first + 1 - band_reach_);
        return {first, std::max(first, filled.end)};
    }

    /// An input may be visited several times.
    template <class Visit>
    void for_each_in_band(const Picture& picture, const Stack& /*stack*/, int /*bar*/, Band band,
                          Visit visit) const {
        for (const Strip& strip : banded_) list(strip, picture, band, visit);
    }

    /// `bar` is that of the well in play; room beyond what the net's own well has counts for
    /// nothing.
    template <class Visit>
    void for_each_unbanded(const Picture& picture, const Stack& stack, int bar, Visit visit) const {
        const std::array<int, kCounts> counts{bar - stack.height, bar - stack.buried, stack.open()};
        for (int kind = 0; kind < kCounts; ++kind) {
            visit(kind * kInputsPerCount + std::clamp(counts[kind], 0, geometry_.bar()));
        }
        for (const Strip& strip : unbanded_) {
            const int rows = strip.size.rows;
            const int first =
                rows > 0 ? stack.height + 1 - strip.size.height - rows : stack.buried - kSeenBuried;
            list(strip, picture, {first, first + std::abs(rows)}, visit);
        }
    }

    const Geometry& geometry() const { return geometry_; }
    int inputs() const { return inputs_; }

private:
    /// One column of one rectangle.
    struct Strip {
        Rectangle size;
        int column;
        int first_input;
        /// A pattern times this has its input's number in its top bits.
        std::uint64_t multiplier;
    };

    /// The inputs that count rows come first.
    static constexpr int kCounts = 3;
    static constexpr int kInputsPerCount = 32;

    template <class Visit>
    void list(const Strip& strip, const Picture& picture, Band bottoms, Visit& visit) const {
        const auto [size, column, first_input, multiplier] = strip;
        const auto list_patterns = [&](auto cut, int height, int bits, int step, int input,
                                       std::uint64_t times, int width) {
            // Going up, each row enters the pattern in its low bits.
            std::uint64_t cells = 0;
            const Row* row = picture.row(bottoms.first);
            for (int taken = 1; taken < height; ++taken) cells = cells << width | cut(*row++);
            for (const Row* end = row + (bottoms.end - bottoms.first); row < end; input += step) {
                cells = cells << width | cut(*row++);
                visit(input + static_cast<int>(cells * times >> (64 - bits)));
            }
        };
        const int step = size.rows != 0 ? 1 << size.bits : 0;
        if (size.width == geometry_.width) {
            list_patterns(std::identity(), size.height, size.bits, step, first_input, multiplier,
                          size.width);
        } else {
            list_patterns([from = column,
                           mask = (1U << size.width) - 1](Row row) { return row >> from & mask; },
                          size.height, size.bits, step, first_input, multiplier, size.width);
        }
    }

    Geometry geometry_;
    /// The height of the tallest patch in a band.
    int band_reach_ = 1;
    std::vector<Strip> banded_;
    std::vector<Strip> unbanded_;
    int inputs_;
};

}  // namespace pyengines::hatetris
