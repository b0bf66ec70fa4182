#pragma once

#include <memory>

#include "games/chess/search/evaluate.h"
#include "games/chess/search/move_picker.h"
#include "games/chess/search/tablebases.h"
#include "search/alphabeta/pvs_base.h"
#include "search/player.h"

namespace pyengines::chess {

/// One thread's principal variation search (PVS) to a fixed depth. Scores fail soft.
///
/// Nothing is pruned at a node until it has a move that is not mated, and no guess stands in for a
/// mate's score. So a mate is a proof, though a shorter one may have been skipped.
class Pvs : public alphabeta::PvsBase<Position> {
public:
    Pvs(alphabeta::TranspositionTable& table, Evaluator<Position>& evaluator, const Player& player)
        : PvsBase(table, evaluator),
          margins_(player.margins),
          tablebases_(player.own<Tablebases>()) {}

    static alphabeta::MarginsByName default_margins() { return Margins::defaults(); }

    void clear() { history_ = std::make_unique<HistoryTables>(); }
    void new_search();
    Value evaluate() { return chess::evaluate(board(), evaluator()); }
    int aspiration_window() const { return margins_.aspiration_window; }
    alphabeta::RootResult search_root_move(Move move, int move_count, int alpha, int beta,
                                           int depth);

private:
    /// Which bound a node's score is expected to be: none, a lower one, or an upper one.
    enum class NodeType : std::uint8_t { kPv, kCut, kAll };

    /// The search stack's entry: what a node shares with those above and below it.
    struct Frame {
        /// With its correction; none in check.
        int static_eval = alphabeta::kNoScore;
        int piece_to = kNoPieceTo;
        bool moved_quietly = false;
        /// The plies beyond the first by which the line's moves have been extended, up to this one.
        int multiple_extensions = 0;
        /// The plies taken off the move that is being searched.
        int reduction = 0;
        Move killer = kNoMove;
        /// Since its grandparent began.
        int cutoff_count = 0;
        alphabeta::Pv pv;
    };

    struct Node {
        NodeType type;
        int alpha;
        int beta;
        int depth;
        /// In a singular search, the move to leave out.
        Move excluded = kNoMove;

        int ply = 0;
        Key key = 0;
        alphabeta::TtEntry tt{};
        bool in_check = false;
        /// Whether the position is on a PV, or has been.
        bool tt_pv = false;
        bool improving = false;
        bool tt_move_is_noisy = false;
        /// Or nearly, as a line of checks may free its king for a move.
        bool is_boxed_in = false;
        /// If so, zugzwang and stalemate are unlikely, and moves may be pruned.
        bool has_free_pieces = false;
        /// The static eval before its correction.
        int raw_eval = alphabeta::kNoScore;
        /// The static eval, or the TT's score where that is a better estimate.
        int eval = alphabeta::kNoScore;

        int move_count = 0;
        int best = -alphabeta::kInfinite;
        /// The upper bound that a tablebase's loss puts on the score.
        int ceiling = alphabeta::kInfinite;
        Move best_move = kNoMove;

        bool is_pv() const { return type == NodeType::kPv; }
        NodeType child_type() const {
            return type == NodeType::kCut ? NodeType::kAll : NodeType::kCut;
        }
    };

    /// A move, and what is known before it is made.
    struct MoveInfo {
        Move move;
        bool quiet;
        int history;
        int reduction = 0;
        int extension = 0;
    };

    // In pvs.cpp.
    int search(NodeType type, int alpha, int beta, int depth, Move excluded = kNoMove);
    std::optional<int> enter_node(Node& node);
    std::optional<int> probe_tt(Node& node);
    std::optional<int> probe_tablebases(Node& node);
    void set_static_eval(Node& node);
    int search_moves(Node& node);
    int search_move(const Node& node, const MoveInfo& info);
    bool update_best(Node& node, Move move, int score);
    void update_histories(const Node& node, MoveHistory& history, std::span<const Move> failed);
    void update_correction_history(const Node& node, alphabeta::Bound bound);
    int qsearch(NodeType type, int alpha, int beta);
    void search_captures(Node& node, int static_eval);

    // In pruning.cpp.
    std::optional<int> prune_node(Node& node);
    std::optional<int> reverse_futility_prune(const Node& node) const;
    std::optional<int> razor(const Node& node);
    std::optional<int> null_move_prune(const Node& node);
    std::optional<int> probcut(const Node& node);
    bool prune_move(const Node& node, const MoveInfo& info, MoveHistory& history,
                    MovePicker& picker);
    bool late_move_prune(const Node& node) const;
    bool futility_prune(const Node& node, Move move, int lmr_depth);
    bool history_prune(const Node& node, const MoveInfo& info) const;
    bool see_prune(Move move, int margin);

    // In reductions.cpp.
    void hindsight_adjust_depth(Node& node);
    static void internal_iterative_reduction(Node& node);
    MoveInfo describe_move(const Node& node, MoveHistory& history, Move move, float logit);
    int late_move_reduction(const Node& node, const MoveInfo& info);
    std::optional<int> singular_extension(const Node& node, MoveInfo& info);

    /// A few frames lie before the root's and after the deepest, so that none needs a check.
    Frame& frame(int ply) { return frames_[ply + 4]; }
    /// A singular search runs while its node's own lists are in use.
    MoveLists& lists(const Node& node) { return lists_[node.ply][node.excluded != kNoMove]; }
    RecentMoves recent_moves(int ply) {
        return {frame(ply - 1).piece_to, frame(ply - 2).piece_to, frame(ply - 4).piece_to};
    }
    MoveHistory move_history(int ply) { return {*history_, position(), recent_moves(ply)}; }

    /// Fetching a TT entry takes longer than making its move, so this asks for it sooner.
    void prefetch(Move move) { table().prefetch(position().likely_search_key_after(move)); }
    void make(int ply, Move move) {
        frame(ply).piece_to = piece_to_index(position(), move);
        frame(ply).moved_quietly = !is_noisy(position(), move);
        board().make(move);
        table().prefetch(board().search_key());
    }
    void undo() { board().undo(); }

    void store_tt(const Node& node, Move move, int score, int depth, alphabeta::Bound bound) {
        table().store(
            node.key, node.ply,
            {move, static_cast<std::int16_t>(score), static_cast<std::int16_t>(node.raw_eval),
             static_cast<std::uint8_t>(depth), bound, node.tt_pv});
    }

    Margins margins_;
    Tablebases tablebases_;
    std::unique_ptr<HistoryTables> history_;
    std::array<Frame, alphabeta::kMaxPly + 8> frames_;
    std::array<std::array<MoveLists, 2>, alphabeta::kMaxPly> lists_;
    int root_depth_ = 0;
    /// While a null move is verified, none is tried before this ply.
    int nmp_min_ply_ = 0;
};

}  // namespace pyengines::chess
