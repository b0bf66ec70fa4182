#pragma once

#include "games/hatetris/surface.h"
#include "nnue/hatetris/judge.h"

namespace pyengines::hatetris {

/// A well that is about to clear lines looks worse than it is. This gives it the best merit along
/// the chains of S and Z placements that each clear a line, its own included.
Merit quiet_merit(const Judge& judge, const Geometry& geometry, const Well& well);

}  // namespace pyengines::hatetris
