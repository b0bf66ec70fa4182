#include "games/hatetris/training/buried_rows.h"

#include <algorithm>

#include "games/hatetris/stack.h"

namespace pyengines::hatetris {
namespace {

/// A long line needs nearly all the room that it had.
constexpr int kMostRowsAdded = 2;

}  // namespace

Well swap_buried_rows(const Geometry& geometry, const Well& well, const Well& donor,
                      Random& random) {
    const Stack stack(geometry, well);
    const int taken = random.below(stack.buried + 1);
    const int given =
        random.below(std::min(Stack(geometry, donor).buried, taken + kMostRowsAdded) + 1);
    if (stack.height - taken + given > geometry.bar()) return well;

    Well swapped{};
    Row* const above = std::copy_n(&donor.rows[Well::kFloor], given, &swapped.rows[Well::kFloor]);
    std::copy_n(&well.rows[Well::kFloor + taken], stack.height - taken, above);
    return swapped;
}

}  // namespace pyengines::hatetris
