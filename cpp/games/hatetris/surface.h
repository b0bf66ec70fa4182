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
    if (landing.lost || !((box + kEachTurn) & kEachTurn << geometry.width)) return;
    const auto end = std::remove(rows.begin() + placement.bottom, rows.end(), geometry.full_row());
    landing.lines = static_cast<std::uint8_t>(rows.end() - end);
    std::fill(end, rows.end(), 0);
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
        : geometry_(geometry), well_(well), height_(well.height()) {}

    const Geometry& geometry() const { return geometry_; }
    const Well& well() const { return well_; }
    int height() const { return height_; }

    /// Calls `land(bottom, wave)` for each height at which the piece can lock, from the top, for
    /// as long as that returns true. A piece never moves up, so one pass finds them all.
    template <Piece kPiece, class Land>
    void drop(Land land) const {
        const Wave inside = between_walls<kPiece>();
        Wave wave = inside;  // above the stack, a piece can get anywhere
        for (int bottom = height_ + Well::kFloor; wave; --bottom) {
            const Wave room = bottom > 0 ? inside & ~blocked<kPiece>(bottom - 1) : 0;
            if (wave & ~room && !land(bottom, wave & ~room)) return;
            wave &= room;
            for (Wave before = 0; wave != before;) {
                before = wave;
                wave |= (wave << 1 | wave >> 1 | std::rotl(wave, 16)) & room;
            }
        }
    }

    /// The positions at which the piece would fill a row's only gap.
    template <Piece kPiece>
    Wave filling(int bottom) const {
        static constexpr auto kFills = fills(kPiece);
        Wave wave = 0;
        for (int row = 0; row < 4; ++row) {
            const unsigned gap = well_.rows[bottom + row] ^ geometry_.full_row();
            const int first = std::countr_zero(gap);
            wave |= kFills[row][std::min(gap >> first, 16U)] << first >> 1;
        }
        return wave;
    }

private:
    using Fills = std::array<std::array<Wave, 17>, 4>;

    /// For a row of the box and a gap in the first columns: where each turn fills it, plus one.
    static constexpr Fills fills(Piece piece) {
        Fills table{};
        for (int turns = 0; turns < 4; ++turns) {
            for (int row = 0; row < 4; ++row) {
                const unsigned cells = kShapes[piece][turns] >> (16 * row) & 15;
                if (cells == 0) continue;
                const int first = std::countr_zero(cells);
                table[row][cells >> first] |= Wave{1} << (16 * turns + kWall + 1 - first);
            }
        }
        return table;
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
        for (int row = 0; row < 4; ++row) {
            const Wave filled = bottom + row < Well::kFloor
                                    ? ~Wave{0}
                                    : well_.rows[bottom + row] * (kEachTurn << kWall);
            for (int column = 0; column < 4; ++column) {
                wave |= filled >> column & kUsers[4 * row + column];
            }
        }
        return wave;
    }

    Geometry geometry_;
    const Well& well_;
    int height_;
};

}  // namespace pyengines::hatetris
