#pragma once

#include "games/hatetris/well.h"

namespace pyengines::hatetris {

/// A random well whose rows have one gap each, mostly widening upwards, over a few buried rows.
///
/// Long games keep such a shape, since every piece can clear a line in it. A net that starts only
/// from empty wells never builds one, and settles for burying a row every few lines.
Well random_funnel(const Geometry& geometry, Random& random);

}  // namespace pyengines::hatetris
