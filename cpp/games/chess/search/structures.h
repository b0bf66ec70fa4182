#pragma once

#include "games/chess/position.h"

namespace pyengines::chess {

/// Parts of a position that change slowly: where the pawns stand, and each side's other pieces.
inline std::array<Key, 3> structures_of(const Position& position) {
    const Bitboard pawns = position.pieces(kPawn);
    return {scramble(pawns) ^ (pawns & position.pieces_of(kWhite)),
            position.pieces_of(kWhite) & ~pawns, position.pieces_of(kBlack) & ~pawns};
}

}  // namespace pyengines::chess
