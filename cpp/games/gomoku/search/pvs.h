#pragma once

#include <memory>

#include "games/gomoku/search/move_picker.h"
#include "games/gomoku/search/settings.h"
#include "search/alphabeta/pvs_base.h"
#include "search/player.h"

namespace pyengines::gomoku {

/// Gomoku's principal variation search (PVS). A move is reduced by how unlikely the policy finds
/// it, a block costs no depth, and the quiescence search is a VCF.
///
/// A win is a proof: a side is lost only once each of its legal moves is, however few are searched
/// until then.
class Pvs : public alphabeta::PvsBase<Position> {
public:
    static constexpr int kProvingIterations = 4;

    Pvs(alphabeta::TranspositionTable& table, Evaluator<Position>& evaluator, const Player& player)
        : PvsBase(table, evaluator),
          player_(player),
          margins_(player.margins),
          move_shares_(player.own<Settings>().move_shares) {}

    static alphabeta::MarginsByName default_margins() { return Margins::defaults(); }
    /// Log odds all the way, which tell one nearly won position from another.
    static int score(Value value);
    static float value_score(int score);

    bool is_solving() const { return is_solving_; }

    void clear() { history_ = std::make_unique<History>(); }
    void new_search();
    Value evaluate();
    int aspiration_window() const { return margins_.aspiration_window; }
    alphabeta::RootResult search_root_move(Move move, int move_count, int alpha, int beta,
                                           int depth);

private:
    struct Node {
        int alpha;
        int beta;
        int depth;
        /// Whether it is expected to fail high.
        bool is_cut;
        int ply;
        bool is_pv = beta - alpha > 1;
        alphabeta::TtEntry tt{};
        int raw_eval = 0;
        int eval = 0;
        /// Whether every move loses but those that answer a threat.
        bool is_threatened = false;
        int best = -alphabeta::kInfinite;
        Move best_move = kNoMove;
        int move_count = 0;
        /// The first moves that were searched.
        SmallList<Point, 16> tried{};
    };

    // pvs.cpp
    int search(int alpha, int beta, int depth, bool is_cut);
    int search_blocks(Node& node);
    std::optional<int> probe_tt(Node& node);
    std::optional<int> search_fours(const Node& node);
    void set_static_eval(Node& node);
    int search_moves(Node& node);
    void search_candidates(Node& node, const PointList& moves);
    void search_left_out(Node& node, const PointList& searched, LeftOut left_out);
    /// Whether its score is about to be taken for a proof.
    bool needs_every_move(const Node& node) const {
        return is_solving_ || alphabeta::is_loss(node.best);
    }
    bool try_move(Node& node, Move move, int depth, int reduction = 0);
    int search_move(const Node& node, Move move, int depth, int reduction);
    void store(const Node& node, int score, alphabeta::Bound bound, int depth);
    void set_pv(int ply, const std::vector<Move>& line);

    // pruning.cpp
    std::optional<int> static_prune(const Node& node) const;
    void internal_iterative_reduction(Node& node) const;
    int late_move_reduction(const Node& node, int deficit) const;
    bool late_move_prune(const Node& node, int reduction) const;
    bool is_past_share(const Node& node, Move move, int moves) const;
    History::Corrections::Entries corrections();
    void update_histories(const Node& node);

    Player player_;
    Margins margins_;
    std::array<float, 2> move_shares_;
    std::unique_ptr<History> history_;
    bool is_solving_ = false;
    /// Each root move's `Pick::deficit`.
    std::array<int, kPointCodes> root_deficits_{};
    std::array<alphabeta::Pv, alphabeta::kMaxPly + 2> pvs_;
};

}  // namespace pyengines::gomoku
