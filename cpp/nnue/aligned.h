#pragma once

#include <cstdint>
#include <vector>

#include "games/pages.h"

namespace pyengines::nnue {

/// 16-bit numbers that start on a cache line, as the kernels need.
using AlignedVector = std::vector<std::int16_t, TableAllocator<std::int16_t>>;

}  // namespace pyengines::nnue
