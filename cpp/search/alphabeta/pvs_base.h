#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "game/tree_board.h"
#include "search/alphabeta/score.h"

namespace pyengines::alphabeta {

inline constexpr int kNodesPerPoll = 512;

/// For tuning: a game's numbers by name.
using MarginsByName = std::map<std::string, int>;

/// A principal variation (PV).
using Pv = SmallList<Move, kMaxPly + 1>;

/// What a search found about one root move.
struct RootResult {
    int score;
    /// Whole only if the score is within the window.
    std::span<const Move> replies;
};

/// What every game's principal variation search (PVS) has: one thread's board, its count of nodes,
/// and its way of stopping. The game's own class, which `Tactics::Pvs` names, adds these:
///
///     Pvs(table, evaluator, const MarginsByName& changes)
///     static MarginsByName default_margins()
///     void clear()                  forgets its histories; it comes before the first search
///     void new_search()             after `set_root`
///     Value evaluate()              of the board's position, without a search
///     int aspiration_window()       how far to either side of its last score an iteration looks
///     RootResult search_root_move(move, move_count, alpha, beta, depth)
///                                   `move_count` is from 1 in each window. Scores fail soft.
template <Game G>
class PvsBase {
public:
    /// `go_on` is asked after each kNodesPerPoll nodes. Once it says no, scores mean nothing.
    void set_root(const TreeBoard<G>& board, std::function<bool()> go_on) {
        board_ = board;
        board_->mark_root();
        go_on_ = std::move(go_on);
        seldepth_ = 0;
        nodes_ = 0;
        stopped_ = false;
    }

    TreeBoard<G>& board() { return *board_; }
    bool is_stopped() const { return stopped_; }
    std::uint64_t nodes() const { return nodes_; }
    int seldepth() const { return seldepth_; }

protected:
    const G& position() { return board_->position(); }

    void reach_pv_ply(int ply) { seldepth_ = std::max(seldepth_, ply); }

    /// Counts a node. Returns whether it scores 0, as it is drawn or the search has stopped.
    bool visit_node() {
        if (!stopped_ && ++nodes_ % kNodesPerPoll == 0) stopped_ = !go_on_();
        return stopped_ || board_->is_path_draw() || position().is_dead_draw();
    }

    /// Mate distance pruning: no mate comes sooner than one that is already known. That one's own
    /// line still has to be played out.
    static std::optional<int> mate_distance_prune(int ply, int alpha, int beta) {
        if (const int soonest = kMate - ply - 1; alpha >= soonest) return soonest;
        if (const int soonest = ply - kMate; beta <= soonest) return soonest;
        return std::nullopt;
    }

    static void update_pv(Pv& pv, Move move, const Pv& replies) {
        pv.clear();
        pv.push_back(move);
        for (const Move reply : replies) pv.push_back(reply);
    }

private:
    std::optional<TreeBoard<G>> board_;
    std::function<bool()> go_on_;
    int seldepth_ = 0;
    std::uint64_t nodes_ = 0;
    bool stopped_ = false;
};

}  // namespace pyengines::alphabeta
