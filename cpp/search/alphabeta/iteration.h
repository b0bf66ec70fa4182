#pragma once

#include <vector>

#include "search/report.h"

namespace pyengines::alphabeta {

/// How far iterative deepening has got.
struct Iteration {
    /// For the player who makes its first move.
    struct Line {
        std::vector<Move> moves;
        Value value;
        Proof proof;
        std::uint64_t nodes = 0;
        ScoreBound bound = ScoreBound::kExact;
    };

    /// One for each root move, the best first.
    std::vector<Line> lines;
    /// The last whole iteration, and the plies of its longest principal line.
    int depth = 0;
    int seldepth = 0;
};

}  // namespace pyengines::alphabeta
