// Finds where a piece can land, for all its turns and columns at once.
#pragma once

#include "games/hatetris/pieces.h"
#include "games/hatetris/well.h"

namespace pyengines::hatetris {

/// Positions of a box at one height: 16 bits for each turn, and a bit for each `left`.
using Wave = std::uint64_t;

inline constexpr Wave kEachTurn = 0x0001'0001'0001'0001;

/// What locking a piece leads to.
struct Landing {
    Well well;
    Placement placement;
    std::uint8_t lines;
    bool lost;
};

/// Writes in place: copying a well that has just been changed would stall the processor.
inline void lock(const Geometry& geometry, const Well& well, Placement placement,
                 Landing& landing) {
    landing = {well, placement, 0, false};
    auto& rows = landing.well.rows;
    const Shape cells = placement.cells();
    const std::uint64_t box = well.box(placement.bottom) | cells;
    std::memcpy(&rows[placement.bottom], &box, sizeof box);
    const int top = placement.bottom + rows_used(cells);
    landing.lost = top - Well::kFloor > geometry.bar();
    // Adding one carries out of a full row.
    if ((box + kEachTurn) & kEachTurn << geometry.width && !landing.lost) {
        landing.lines = static_cast<std::uint8_t>(landing.well.clear_rows(geometry));
    }
}

inline Landing lock(const Geometry& geometry, const Well& well, Placement placement) {
    Landing landing;
    lock(geometry, well, placement, landing);
    return landing;
}

template <class Visit>
void for_each_placement(Piece piece, int bottom, Wave wave, Visit visit) {
    for (; wave; wave &= wave - 1) {
        const int bit = std::countr_zero(wave);
        visit(Placement{piece, static_cast<std::uint8_t>(bit / 16),
                        static_cast<std::uint8_t>(bit % 16), static_cast<std::uint8_t>(bottom)});
    }
}

/// A well whose game goes on, prepared for dropping pieces into.
class Surface {
public:
    Surface(const Geometry& geometry, const Well& well)
        : geometry_(geometry), well_(well), height_(well.height()) {
        unsigned gaps = 0;
        for (int index = height_ + Well::kFloor + 3; index >= 0; --index) {
            const Row row = index < Well::kFloor ? geometry.full_row() : well.rows[index];
            filled_[index] = row * (kEachTurn << kWall);
            gaps = gaps << 4 | (geometry.width - std::popcount(row));
            gaps_[index] = static_cast<std::uint16_t>(gaps);
        }
    }

    const Geometry& geometry() const { return geometry_; }
    const Well& well() const { return well_; }
    int height() const { return height_; }

    /// If so, every piece can land without raising the stack.
    bool is_roomy() const {
        const auto has_pit = [&](int depth, int width) {
            if (height_ < depth) return false;
            unsigned pit = geometry_.full_row();
            for (int row = 1; row <= depth; ++row) pit &= ~well_.rows[Well::kFloor + height_ - row];
            for (int column = 1; column < width; ++column) pit &= pit >> 1;
            return pit != 0;
        };
        return has_pit(2, 4) || has_pit(4, 2);
    }

    /// Calls `land(bottom, wave)` with the positions that lock at each height, from the top, for
    /// as long as that returns true. A piece never moves up, so one pass finds them all.
    template <Piece kPiece, class Land>
    void drop(Land land) const {
        const Wave inside = between_walls<kPiece>();
        Wave wave = inside;  // above the stack, a piece can get anywhere
        for (int bottom = height_ + Well::kFloor; wave; --bottom) {
            const Wave room = bottom > 0 ? inside & ~blocked<kPiece>(bottom - 1) : 0;
            if (!land(bottom, wave & ~room)) return;
            wave = spread(wave & room, room);
        }
    }

    /// For each turn, a bit for each row that the piece fills if it fits at that height: it does
    /// wherever it has as many cells as the row lacks.
    template <Piece kPiece>
    Wave filled_rows(int bottom) const {
        static constexpr Wave kCellCounts = [] {
            Wave counts = 0;
            for (int index = 0; index < 16; ++index) {
                const int cells =
                    std::popcount(kShapes[kPiece][index / 4] >> (16 * (index % 4)) & 15);
                counts |= static_cast<Wave>(cells > 0 ? cells : 15) << (4 * index);
            }
            return counts;
        }();
        constexpr Wave kLowBits = 0x7777 * kEachTurn;
        const Wave differences = gaps_[bottom] * kEachTurn ^ kCellCounts;
        return ~(((differences & kLowBits) + kLowBits) | differences | kLowBits);
    }

    /// Those of the wave's positions that fill a row.
    template <Piece kPiece>
    Wave filling(int bottom, Wave wave) const {
        const Wave rows = filled_rows<kPiece>(bottom);
        if (rows == 0) return 0;
        const Wave turns = ((rows >> 3) + 0x7fff * kEachTurn) >> 15;
        return wave & (turns & kEachTurn) * 0xffff;
    }

private:
    /// All the room that sideways moves and turns lead to.
    static Wave spread(Wave wave, Wave room) {
        do {
            wave |= std::rotl(wave, 16) & room;
            wave |= ((room + wave) ^ room) & room;  // a carry runs to the right
            Wave open = room;
            for (const int step : {1, 2, 4}) {
                wave |= wave >> step & open;
                open &= open >> step;
            }
        } while ((wave >> 1 | std::rotl(wave, 16)) & room & ~wave);
        return wave;
    }

    template <Piece kPiece>
    Wave between_walls() const {
        Wave wave = 0;
        for (int turns = 0; turns < 4; ++turns) {
            const unsigned columns = footprint(kShapes[kPiece][turns]);
            const int first = kWall - std::countr_zero(columns);
            const int last = kWall + geometry_.width - static_cast<int>(std::bit_width(columns));
            wave |= ((Wave{2} << last) - (Wave{1} << first)) << (16 * turns);
        }
        return wave;
    }

    template <Piece kPiece>
    Wave blocked(int bottom) const {
        // For each cell of the box, the turns that use it.
        static constexpr auto kUsers = [] {
            std::array<Wave, 16> users{};
            for (int index = 0; index < 16; ++index) {
                for (int turns = 0; turns < 4; ++turns) {
                    if (kShapes[kPiece][turns] & cell(index % 4, index / 4))
                        users[index] |= Wave{0xffff} << (16 * turns);
                }
            }
            return users;
        }();
        Wave wave = 0;
        for (int column = 0; column < 4; ++column) {
            Wave met = 0;
            for (int row = 0; row < 4; ++row)
                met |= filled_[bottom + row] & kUsers[4 * row + column];
            wave |= met >> column;
        }
        return wave;
    }

    Geometry geometry_;
    const Well& well_;
    int height_;
    /// Each row, once for each turn. Those below the floor are full.
    std::array<Wave, Well::kFloor + Geometry::kTallest> filled_;
    /// For a box at each height, the empty cells of its rows: four bits for each, from the lowest.
    std::array<std::uint16_t, Well::kFloor + Geometry::kTallest> gaps_;
};

}  // namespace pyengines::hatetris
