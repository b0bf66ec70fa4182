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

/// `visits(well)` counts the game's visits.
template <class Visits>
int most_visits(const Landings& landings, Visits visits) {
    int most = 0;
    for (const Landing& landing : landings) most = std::max(most, visits(landing.well));
    return most;
}

/// The deal with loop prevention, found by ranking all the pieces.
template <class Visits>
Piece deal_against_repeats(const Surface& surface, Visits visits, Landings& out) {
    std::array<std::tuple<int, int, Piece>, kPieces> evals;
    for (int index = 0; index < kPieces; ++index) {
        const auto piece = static_cast<Piece>(index);
        const int height = find_landings(surface, piece, out);
        evals[index] = {most_visits(out, visits), -height, piece};
    }
    const Piece worst = std::get<Piece>(std::ranges::min(evals));
    find_landings(surface, worst, out);
    return worst;
}

/// The same deal, sooner: nothing outranks a mild choice that allows no repeat.
template <class Visits>
Piece deal(const Surface& surface, Visits visits, Landings& out) {
    const Piece mild = mild_deal(surface, out);
    return most_visits(out, visits) == 0 ? mild : deal_against_repeats(surface, visits, out);
}

}  // namespace pyengines::hatetris
