#pragma once

#include <cstdint>
#include <vector>

#include "base/memory.h"

namespace pyengines::nnue {

/// Numbers that start on a cache line, as the kernels need.
using AlignedVector = std::vector<std::int16_t, TableAllocator<std::int16_t>>;
using AlignedBytes = std::vector<std::int8_t, TableAllocator<std::int8_t>>;

}  // namespace pyengines::nnue
