#pragma once

#include "game/tree_board.h"
#include "games/gomoku/search/vct.h"

namespace pyengines::gomoku {

/// Runs the threat search on the root with ever more threats, in slices, and then looks for a
/// shorter win than the one it has.
class Solver {
public:
    static constexpr bool kIsExact = false;
    /// About as much work as one playout.
    static constexpr int kNodesPerPlayout = 16;

    /// For a search's root, which cannot wait for much.
    Solver() = default;
    /// For a puzzle: it goes on until it has tried every line in `scope`.
    explicit Solver(VctSearch::Scope scope)
        : search_(1 << 20, scope), widest_{kMostPoints, kMostPoints} {}

    void start(TreeBoard<Position>& board, const std::vector<Move>& first_moves);
    void clear() {}
    /// From now on, ignores wins that take longer.
    void limit_plies(int plies) { limits_.plies = std::min(limits_.plies, plies); }
    void advance(int nodes);

    /// The best win so far, which the line may stop short of; empty if there is none.
    const std::vector<Move>& line() const { return line_; }
    int plies() const { return plies_; }
    bool finished() const {
        return is_exhausted_ ||
               limits_.threats > std::min(widest_.threats, (limits_.plies + 1) / 2);
    }

private:
    VctSearch search_{1 << 16};
    VctSearch::Limits widest_{.threats = 12, .plies = 61};
    VctSearch::Limits limits_{};
    bool is_exhausted_ = false;
    PointSet firsts_;
    std::vector<Move> line_;
    int plies_ = 0;
};

}  // namespace pyengines::gomoku
