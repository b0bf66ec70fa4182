#include "games/hatetris/well.h"

#include <algorithm>

namespace pyengines::hatetris {

using std::to_string;

Geometry::Geometry(int columns, int rows) : width(columns), height(rows) {
    if (width < kNarrowest || width > kWidest || height < kLowest || height > kTallest) {
        throw InputError("a well must be from " + to_string(kNarrowest) + " to " +
                         to_string(kWidest) + " wide, and from " + to_string(kLowest) + " to " +
                         to_string(kTallest) + " high");
    }
}

Well Well::from_rows(const Geometry& geometry, std::span<const std::int64_t> top_first) {
    if (std::ssize(top_first) != geometry.height) {
        throw InputError("a well has " + to_string(geometry.height) + " rows, not " +
                         to_string(top_first.size()));
    }
    Well well{};
    // A piece that ends the game clears nothing, so only then can a row be full.
    const bool lost =
        std::ranges::count(top_first.first(Geometry::kSpawnRows), 0) < Geometry::kSpawnRows;
    const int most = geometry.full_row() - int{!lost};
    for (int index = 0; index < geometry.height; ++index) {
        if (top_first[index] < 0 || top_first[index] > most) {
            throw InputError("row " + to_string(index) + " must be from 0 to " + to_string(most) +
                             ", not " + to_string(top_first[index]));
        }
        well.rows[kFloor + geometry.height - 1 - index] = static_cast<Row>(top_first[index]);
    }
    return well;
}

std::vector<int> Well::to_rows(const Geometry& geometry) const {
    return {rows.rend() - kFloor - geometry.height, rows.rend() - kFloor};
}

int Well::clear_rows(const Geometry& geometry) {
    const auto end = std::remove(rows.begin(), rows.end(), geometry.full_row());
    std::fill(end, rows.end(), 0);
    return static_cast<int>(rows.end() - end);
}

}  // namespace pyengines::hatetris
