// Every placement of a piece, and the choice of the worst piece.
#pragma once

#include <tuple>

#include "games/hatetris/surface.h"

namespace pyengines::hatetris {

/// Each turn can lock in every column, on every other row at most.
using Landings = SmallList<Landing, 4 * Geometry::kWidest*(Geometry::kTallest / 2)>;

/// Each distinct well that the piece can lead to, the losing ones too. Returns their least height.
int find_landings(const Surface& surface, Piece piece, Landings& out);

/// The deal without loop prevention. `out` gets the piece's landings.
Piece mild_deal(const Surface& surface, Landings& out);

/// The deal with it. `visits(well)` counts the game's visits.
template <class Visits>
Piece deal(const Surface& surface, Visits visits, Landings& out) {
    const auto repeats = [&] {
        int most = 0;
        for (const Landing& landing : out) most = std::max(most, visits(landing.well));
        return most;
    };
    // Nearly always the mild choice allows no repeat, and then nothing can outrank it.
    Piece worst = mild_deal(surface, out);
    if (repeats() == 0) return worst;

    std::array<std::tuple<int, int, Piece>, kPieces> merits;
    for (int index = 0; index < kPieces; ++index) {
        const auto piece = static_cast<Piece>(index);
        const int height = find_landings(surface, piece, out);
        merits[index] = {repeats(), -height, piece};
    }
    worst = std::get<Piece>(std::ranges::min(merits));
    find_landings(surface, worst, out);
    return worst;
}

}  // namespace pyengines::hatetris
