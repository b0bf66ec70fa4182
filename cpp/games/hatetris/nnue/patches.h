// The inputs of a HATETRIS net.
#pragma once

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
    int describe(const Well& well, const Stack& stack, int bar, Inputs& out) const {
        return describe(Picture(geometry_, well), stack, bar, whole_band(stack), out);
    }
    /// The same, with only that part of the whole band.
    int describe(const Picture& picture, const Stack& stack, int bar, Band band, Inputs& out) const;
    /// A band alone.
    int describe(const Picture& picture, Band band, Inputs& out) const;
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

    static std::uint16_t* list(const Strip& strip, const Picture& picture, Band bottoms,
                               std::uint16_t* out);

    Geometry geometry_;
    int band_reach_ = 1;
    std::vector<Strip> strips_;
    int inputs_;
};

}  // namespace pyengines::hatetris
