// What the search skips: whole nodes, and then single moves.
#include "games/chess/search/pvs.h"

namespace pyengines::chess {

using namespace alphabeta;

/// The score, if the node's moves need no search.
std::optional<int> Pvs::prune_node(Node& node) {
    if (node.is_pv() || node.in_check || is_decisive(node.beta)) return std::nullopt;
    if (const auto score = reverse_futility_prune(node)) return score;
    if (const auto score = razor(node)) return score;
    if (const auto score = null_move_prune(node)) return score;
    return probcut(node);
}

/// Reverse futility pruning (RFP): a lead this large is unlikely to be lost in the plies left.
std::optional<int> Pvs::reverse_futility_prune(const Node& node) const {
    const int margin =
        margins_.rfp_margin * node.depth - (node.improving ? margins_.rfp_improving : 0);
    if (node.depth > 9 || node.eval - std::max(15, margin) < node.beta) return std::nullopt;
    return (node.eval + node.beta) / 2;
}

/// Razoring: far below alpha, only a capture is likely to help.
std::optional<int> Pvs::razor(const Node& node) {
    if (node.depth > 4 || node.eval + margins_.razoring_margin * node.depth >= node.alpha) {
        return std::nullopt;
    }
    const int score = qsearch(node.type, node.alpha, node.beta);
    return score <= node.alpha ? std::optional(score) : std::nullopt;
}

/// Null-move pruning (NMP): a position that holds beta after a null move will hold it with a real
/// one, except in zugzwang. Deep cutoffs get a verification search.
std::optional<int> Pvs::null_move_prune(const Node& node) {
    Frame& here = frame(node.ply);
    if (node.depth < 3 || !node.has_free_pieces || node.eval < node.beta ||
        here.static_eval < node.beta + margins_.nmp_margin * (6 - node.depth) ||
        board().recent_move(0) == kNoMove || node.ply < nmp_min_ply_ ||
        (node.tt.bound == kUpper && node.tt.score < node.beta)) {
        return std::nullopt;
    }
    const int depth = node.depth - 4 - node.depth / 3 -
                      std::min(3, (node.eval - node.beta) / margins_.nmp_eval_divisor);
    here.piece_to = kNoPieceTo;
    here.moved_quietly = false;
    board().push_null();
    table().prefetch(board().search_key());
    const int score = -search(node.child_type(), -node.beta, -node.alpha, depth);
    board().pop_null();
    if (is_stopped()) return 0;
    if (score < node.beta) return std::nullopt;

    if (node.depth >= 12 && nmp_min_ply_ == 0) {
        nmp_min_ply_ = node.ply + 3 * depth / 4 + 1;
        const bool verified = search(NodeType::kAll, node.alpha, node.beta, depth) >= node.beta;
        nmp_min_ply_ = 0;
        if (!verified) return std::nullopt;
    }
    return is_win(score) ? node.beta : score;
}

/// ProbCut: a capture that beats beta by far in a shallow search would beat it in a deep one.
std::optional<int> Pvs::probcut(const Node& node) {
    const int high = node.beta + margins_.probcut_margin - (node.improving ? 50 : 0);
    const TtEntry& tt = node.tt;
    const bool is_ruled_out = tt.bound != kNoBound && tt.depth >= node.depth - 3 && tt.score < high;
    if (node.depth < 5 || is_ruled_out) return std::nullopt;

    const int pawns = std::max(0, (high - frame(node.ply).static_eval + 50) / 100);
    Position::MoveList& captures = lists(node).generated;
    position().captures(captures);
    for (const Move move : captures) {
        if (!see_ge(position(), move, pawns)) continue;
        make(node.ply, move);
        int score = -qsearch(NodeType::kAll, -high, 1 - high);
        if (score >= high) score = -search(node.child_type(), -high, 1 - high, node.depth - 4);
        undo();
        if (is_stopped()) return 0;
        if (score >= high) {
            store_tt(node, move, score, node.depth - 3, kLower);
            return score;
        }
    }
    return std::nullopt;
}

/// Whether to skip the move. It may also have the picker skip the quiet moves after it.
bool Pvs::prune_move(const Node& node, const MoveInfo& info, MoveHistory& history,
                     MovePicker& picker) {
    if (is_loss(node.best) || !node.has_free_pieces) return false;
    if (late_move_prune(node)) picker.skip_quiet_moves();
    const Move move = info.move;
    if (!info.quiet) {
        return picker.gave_bad_noisy() && see_prune(move, margins_.see_noisy_margin * node.depth);
    }

    const int lmr_depth = std::max(0, node.depth - 1 - info.reduction / kPly + int{node.tt_pv});
    if (futility_prune(node, move, lmr_depth)) {
        picker.skip_quiet_moves();
        return true;
    }
    if (history_prune(node, info)) return true;
    const bool is_exposed = (history.threats() & (bit(origin(move)) | bit(target(move)))) != 0;
    return is_exposed && see_prune(move, margins_.see_quiet_margin * lmr_depth * lmr_depth);
}

/// Late-move pruning (LMP): after so many moves, no quiet one is likely to be best.
bool Pvs::late_move_prune(const Node& node) const {
    const int hundredths = margins_.lmp_base + 100 * node.depth * node.depth;
    return node.move_count >= hundredths / (node.improving ? 100 : 200);
}

/// Futility pruning: far below alpha, a quiet move that gives no check will not reach it. It may
/// still lead to a quicker win.
bool Pvs::futility_prune(const Node& node, Move move, int lmr_depth) {
    const int margin = margins_.futility_base + margins_.futility_per_ply * lmr_depth;
    return lmr_depth < 8 && !is_win(node.alpha) &&
           frame(node.ply).static_eval + margin <= node.alpha &&
           !CheckFinder(position()).gives_check(move);
}

/// History pruning: the move has failed too often elsewhere.
bool Pvs::history_prune(const Node& node, const MoveInfo& info) const {
    return node.depth <= 5 && info.history < -margins_.history_pruning_margin * node.depth;
}

/// SEE pruning: the move loses more than `margin`, in hundredths of a pawn, by exchange.
bool Pvs::see_prune(Move move, int margin) { return !see_ge(position(), move, -margin / 100); }

}  // namespace pyengines::chess
