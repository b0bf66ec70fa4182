#pragma once

#include "games/hatetris/nnue/evaluator.h"
#include "games/hatetris/surface.h"

namespace pyengines::hatetris {

/// A well that is about to clear lines looks worse than it is. This gives it the best eval along
/// the chains of S and Z placements that each clear a line, its own included.
Eval quiescence_eval(const Evaluator& evaluator, const Geometry& geometry, const Well& well);

}  // namespace pyengines::hatetris
