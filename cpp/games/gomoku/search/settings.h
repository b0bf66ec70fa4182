#pragma once

#include <array>

namespace pyengines::gomoku {

/// What only a Gomoku player has; see `Player::own`.
struct Settings {
    /// Of the candidates, the share that is searched: the root's side's, and its opponent's.
    std::array<float, 2> move_shares{1, 1};
};

}  // namespace pyengines::gomoku
