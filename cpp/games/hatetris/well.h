#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <span>

#include "game/game.h"

namespace pyengines::hatetris {

/// Bit 0 is the left column.
using Row = std::uint16_t;

/// A well's size. The top `kSpawnRows` are above the bar.
struct Geometry {
    static constexpr int kSpawnRows = 4;
    static constexpr int kNarrowest = 4;
    static constexpr int kWidest = 14;
    static constexpr int kLowest = 6;
    static constexpr int kTallest = 30;

    /// Throws InputError outside the limits above.
    Geometry(int columns, int rows);

    Row full_row() const { return static_cast<Row>((1 << width) - 1); }
    /// The greatest height at which the game goes on.
    int bar() const { return height - kSpawnRows; }

    int width;
    int height;
};

/// How many rows of a box its cells reach up through.
constexpr int rows_used(std::uint64_t box) {
    return (static_cast<int>(std::bit_width(box)) + 15) / 16;
}

/// One cache line. It has no initialiser, so that lists of wells cost nothing; `Well{}` is empty.
struct Well {
    /// A piece's box may hang this far through the floor, over rows that stay empty.
    static constexpr int kFloor = 2;

    /// Takes rows from the top. Throws InputError unless play could go on, or have ended, there.
    static Well from_rows(const Geometry& geometry, std::span<const std::int64_t> top_first);
    std::vector<int> to_rows(const Geometry& geometry) const;

    /// Removes the full rows, and counts them.
    int clear_rows(const Geometry& geometry);

    /// Four rows as one number, the lowest in the low bits.
    std::uint64_t box(int bottom) const {
        static_assert(std::endian::native == std::endian::little);
        std::uint64_t cells;
        std::memcpy(&cells, &rows[bottom], sizeof cells);
        return cells;
    }

    int height() const {
        for (int bottom = static_cast<int>(rows.size()) - 4; bottom >= 0; bottom -= 4) {
            if (const std::uint64_t cells = box(bottom)) {
                return bottom + rows_used(cells) - kFloor;
            }
        }
        return 0;
    }

    Key key() const {
        Key sum = 0;
        for (int bottom = 0; bottom < static_cast<int>(rows.size()); bottom += 4) {
            if (const std::uint64_t cells = box(bottom))
                sum += scramble(cells + scramble(bottom + 1));
        }
        return sum;
    }

    bool operator==(const Well&) const = default;
    bool operator<(const Well& other) const { return rows < other.rows; }

    /// From the bottom, starting below the floor.
    std::array<Row, kFloor + Geometry::kTallest> rows;
};

}  // namespace pyengines::hatetris
