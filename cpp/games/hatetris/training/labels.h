// The published recipe's training targets: one small beam for each well.
#pragma once

#include "games/hatetris/search/beam.h"

namespace pyengines::hatetris {

/// Each beam runs to twice the depth. Its label is -1 if it dies within the depth, its best value
/// at that depth if it lives to the end, and in proportion between. The threads share the wells.
std::vector<float> label_by_survival(const Geometry& geometry, std::span<const Well> wells,
                                     const BeamSettings& settings, int depth);

}  // namespace pyengines::hatetris
