#pragma once

#include <vector>

#include "search/proof.h"

namespace pyengines {

/// What a solver has proven about a root move, for the player who makes it.
struct Finding {
    Proof proof;
    /// Starts with the move, and may stop short of the game's end.
    std::vector<Move> line;

    bool operator==(const Finding&) const = default;
};

}  // namespace pyengines
