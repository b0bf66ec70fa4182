// The inputs of a HATETRIS net.
#pragma once

#include <functional>

#include "games/hatetris/stack.h"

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
    static constexpr int kVersion = 3;
    static constexpr int kMostActive = 1024;
    using Inputs = std::array<std::uint16_t, kMostActive>;

    /// Patches of the rectangles that share inputs between rows, by their bottom rows.
    struct Band {
        int first;
        int end;
    };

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

    static constexpr int kSeenBuried = 3;
    static Band whole_band(const Stack& stack) {
        return {stack.buried - kSeenBuried, stack.height};
    }

    /// Throws InputError if a rectangle does not fit, or if there would be too many inputs.
    Patches(const Geometry& geometry, const std::vector<Rectangle>& rectangles);

    /// Returns how many inputs are active. One may be listed several times. `bar` is that of the
    /// well in play; room beyond what the net's own well has counts for nothing.
    int describe(const Well& well, const Stack& stack, int bar, Inputs& out) const;

    /// Visits the same inputs, with only that part of the whole band.
    template <class Visit>
    void for_each_input(const Picture& picture, const Stack& stack, int bar, Band band,
                        Visit visit) const {
        const std::array<int, kCounts> counts{bar - stack.height, bar - stack.buried, stack.open()};
        for (int kind = 0; kind < kCounts; ++kind) {
            visit(kind * kInputsPerCount + std::clamp(counts[kind], 0, geometry_.bar()));
        }
        for (const Strip& strip : strips_) {
            const int rows = strip.size.rows;
            const int first =
                rows > 0 ? stack.height + 1 - strip.size.height - rows : stack.buried - kSeenBuried;
            list(strip, picture, rows == 0 ? band : Band{first, first + std::abs(rows)}, visit);
        }
    }

    /// Visits those of a band alone.
    template <class Visit>
    void for_each_input(const Picture& picture, Band band, Visit visit) const {
        for (const Strip& strip : strips_) {
            if (strip.size.rows == 0) list(strip, picture, band, visit);
        }
    }

    /// The height of the tallest patch in a band.
    int band_reach() const { return band_reach_; }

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
    int band_reach_ = 1;
    std::vector<Strip> strips_;
    int inputs_;
};

}  // namespace pyengines::hatetris
