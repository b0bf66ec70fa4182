#pragma once

#include "games/chess/syzygy/byte_reader.h"
#include "games/chess/syzygy/material.h"

namespace pyengines::chess::syzygy {

/// A position as a table sees it, which may be with the colours exchanged.
struct Perspective {
    const Position& position;
    bool is_flipped;

    Bitboard squares_of(Piece piece) const;
    int side() const {
        return position.side() ^ int { is_flipped };
    }
};

/// Numbers the positions of one part of a table.
///
/// The men are listed in an order of the table's choosing, and fall into groups. The leading group
/// is one side's pawns, or else the first two or three men. The board is turned to bring it into a
/// standard corner, and its placement is one digit of the index. Each further group is of equal
/// men, and its digit counts the ways to choose their squares from those that are left.
class PositionIndex {
public:
    PositionIndex() = default;
    /// `header` has the places of the leading group's digit and the other pawns', and then the men.
    /// Each is the half of a byte that `side` picks. `file` is the leading pawn's.
    PositionIndex(Bytes header, int side, Material material, int file);

    static std::size_t header_size(Material material) {
        return material.men() + 1 + int{material.has_pawns(kWhite) && material.has_pawns(kBlack)};
    }

    /// With the colours as the table has them.
    Material material() const;
    std::uint64_t size() const { return size_; }

    /// From 0 for an edge to 3: of the leading pawn, which is the one nearest an edge.
    int leading_file(Perspective perspective) const;
    std::uint64_t of(Perspective perspective) const;

private:
    using Squares = SmallList<Square, kMostMen>;

    struct Group {
        int men;
        std::uint64_t place_value;
    };

    bool has_pawns() const { return type_of(men_[0]) == kPawn; }
    void find_groups(Material material);
    void set_place_values(int leading_place, int pawns_place, int file);
    std::uint64_t leading_pawns_digit(Squares& squares) const;
    std::uint64_t leading_pieces_digit(Squares& squares) const;

    SmallList<Piece, kMostMen> men_;
    SmallList<Group, kMostMen> groups_;
    std::uint64_t size_ = 1;
};

}  // namespace pyengines::chess::syzygy
