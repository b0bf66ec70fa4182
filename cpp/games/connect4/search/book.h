#pragma once

#include <cstdint>
#include <vector>

namespace pyengines::connect4 {

/// What the solver worked out in advance, in ascending order. See book_entry.h.
using Book = std::vector<std::uint64_t>;

}  // namespace pyengines::connect4
