#pragma once

#include "games/hatetris/well.h"

namespace pyengines::hatetris {

/// The well with some of its lowest buried rows replaced by some of the donor's, which may be more
/// or fewer. It is unchanged if that would leave no room to play.
///
/// A line of play seldom touches those rows, so it serves in every game that reaches its open ones.
Well swap_buried_rows(const Geometry& geometry, const Well& well, const Well& donor,
                      Random& random);

}  // namespace pyengines::hatetris
