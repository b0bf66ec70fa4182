#pragma once

#include <functional>
#include <optional>

#include "game/tree_board.h"
#include "nnue/evaluator.h"
#include "search/alphabeta/margins.h"
#include "search/alphabeta/transposition_table.h"
#include "search/report.h"

namespace pyengines::alphabeta {

inline constexpr int kNodesPerPoll = 512;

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
///     Pvs(table, evaluator, player)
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
    /// A search for one line ends after so many iterations that have proven its result.
    static constexpr int kProvingIterations = kMaxPly;

    /// The scale of its static evals, and the inverse.
    static int score(Value value) { return score_of(value); }
    static float value_score(int score) { return value_score_of(score); }
    /// Whether it follows every line from this root to the game's end, so that 0 is a proven draw.
    static bool is_solving() { return false; }

    PvsBase(TranspositionTable& table, Evaluator<G>& evaluator)
        : table_(table), evaluator_(evaluator) {}

    /// It stops at the limit of nodes, or when `go_on`, which it asks after each kNodesPerPoll
    /// nodes, says no. After that, scores mean nothing.
    void set_root(const TreeBoard<G>& board, const SearchLimits& limits,
                  std::function<bool()> go_on) {
        board_ = board;
        board_->mark_root();
        go_on_ = std::move(go_on);
        most_nodes_ = std::max<std::uint64_t>(1, limits.nodes);
        probes_tablebases_ = limits.probes_tablebases;
        next_poll_ = std::min<std::uint64_t>(kNodesPerPoll, most_nodes_);
        seldepth_ = 0;
        nodes_ = tablebase_hits_ = 0;
        stopped_ = false;
    }

    TreeBoard<G>& board() { return *board_; }
    TranspositionTable& table() const { return table_; }
    Evaluator<G>& evaluator() const { return evaluator_; }
    bool is_stopped() const { return stopped_; }
    std::uint64_t nodes() const { return nodes_; }
    std::uint64_t tablebase_hits() const { return tablebase_hits_; }
    int seldepth() const { return seldepth_; }

protected:
    /// Moves must be taken back by `undo`.
    const G& position() const { return board_->made_position(); }

    void reach_pv_ply(int ply) { seldepth_ = std::max(seldepth_, ply); }
    bool probes_tablebases() const { return probes_tablebases_; }
    /// Those of a search that `visit_node` does not see.
    void count_nodes(int nodes) { nodes_ += nodes; }
    void count_tablebase_hit() { ++tablebase_hits_; }

    /// Counts a node. Returns whether it scores 0, as it is drawn or the search has stopped.
    bool visit_node() {
        if (!stopped_ && ++nodes_ >= next_poll_) poll();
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
    void poll() {
        stopped_ = !go_on_() || nodes_ >= most_nodes_;
        next_poll_ = std::min(nodes_ + kNodesPerPoll, most_nodes_);
    }

    TranspositionTable& table_;
    Evaluator<G>& evaluator_;
    std::optional<TreeBoard<G>> board_;
    std::function<bool()> go_on_;
    int seldepth_ = 0;
    std::uint64_t nodes_ = 0;
    std::uint64_t most_nodes_ = 0;
    std::uint64_t next_poll_ = 0;
    std::uint64_t tablebase_hits_ = 0;
    bool probes_tablebases_ = false;
    bool stopped_ = false;
};

}  // namespace pyengines::alphabeta
