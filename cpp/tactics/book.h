#pragma once

#include <cstdint>
#include <vector>

namespace pyengines {

/// What a game's solver worked out in advance, in ascending order. Each game packs its own entries.
using Book = std::vector<std::uint64_t>;

}  // namespace pyengines
