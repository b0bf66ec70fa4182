#pragma once

#include <optional>
#include <string>

#include "games/chess/position.h"

namespace pyengines::chess::syzygy {

inline constexpr int kMostMen = 7;

/// How many men of each kind there are, which says which table holds a position.
class Material {
public:
    Material() = default;
    explicit Material(const Position& position) {
        for (Bitboard rest = position.occupied(); rest;) add(position.piece_on(pop_lowest(rest)));
    }
    /// Reads a table's name, in capitals, such as KRPVKR.
    static std::optional<Material> named(std::string_view name);
    /// With the stronger side first, as the files have it.
    std::string name() const;

    void add(Piece piece) { counts_ += std::uint64_t{1} << (4 * piece); }
    int count(Piece piece) const { return static_cast<int>(counts_ >> (4 * piece) & 15); }
    int men() const;
    bool has_pawns(int colour) const { return count(make_piece(colour, kPawn)) > 0; }
    bool has_pawns() const { return has_pawns(kWhite) || has_pawns(kBlack); }

    /// With the colours exchanged.
    Material flipped() const {
        Material other;
        other.counts_ = std::rotl(counts_, 32);
        return other;
    }
    /// The same for both ways round.
    std::uint64_t key() const { return std::min(counts_, flipped().counts_); }

    bool operator==(const Material&) const = default;

private:
    /// Four bits for each Piece.
    std::uint64_t counts_ = 0;
};

}  // namespace pyengines::chess::syzygy
