#pragma once

#include "games/gomoku/position.h"
#include "search/alphabeta/history.h"

namespace pyengines::gomoku {

/// What one thread has learned in this game.
struct History {
    /// By each side's four points, and by the last two moves.
    using Corrections = alphabeta::CorrectionHistory<3>;

    /// By side and point.
    std::array<std::array<alphabeta::HistoryScore, kPointCodes>, 2> moves;
    Corrections corrections;
};

}  // namespace pyengines::gomoku
