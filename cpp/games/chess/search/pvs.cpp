// The search's outline. What it skips is in pruning.cpp, and what it searches less or more deeply
// in reductions.cpp.
#include "games/chess/search/pvs.h"

namespace pyengines::chess {

using namespace alphabeta;

void Pvs::new_search() {
    for (Frame& each : frames_) std::construct_at(&each);
    nmp_min_ply_ = 0;
}

RootResult Pvs::search_root_move(Move move, int move_count, int alpha, int beta, int depth) {
    root_depth_ = depth;
    Node node{.type = NodeType::kPv, .alpha = alpha, .beta = beta, .depth = depth};
    node.key = board().search_key();
    node.tt = table().probe(node.key, 0);
    node.in_check = position().in_check();
    node.tt_pv = true;
    node.move_count = move_count;
    node.best = alpha;
    set_static_eval(node);
    if (move_count == 1) frame(1).cutoff_count = 0;
    MoveHistory history = move_history(0);
    const int score = search_move(node, describe_move(node, history, move, 0));
    return {score, frame(1).pv};
}

int Pvs::search(NodeType type, int alpha, int beta, int depth, Move excluded) {
    if (depth <= 0) return qsearch(type, alpha, beta);
    Node node{type, alpha, beta, std::min(depth, kMaxPly), excluded};
    if (const auto score = enter_node(node)) return *score;
    if (const auto score = probe_tt(node)) return *score;
    if (const auto score = probe_tablebases(node)) return *score;
    set_static_eval(node);
    if (excluded == kNoMove) {
        hindsight_adjust_depth(node);
        if (const auto score = prune_node(node)) return *score;
        internal_iterative_reduction(node);
    }
    return search_moves(node);
}

/// The score, if the rules give it.
inline std::optional<int> Pvs::enter_node(Node& node) {
    node.ply = board().depth();
    if (node.is_pv()) {
        frame(node.ply).pv.clear();
        reach_pv_ply(node.ply);
    }
    if (visit_node()) return 0;
    if (node.ply >= kMaxPly) return score_of(evaluate());
    node.in_check = position().in_check();
    return mate_distance_prune(node.ply, node.alpha, node.beta);
}

/// The score, if the transposition table (TT) gives a cutoff.
inline std::optional<int> Pvs::probe_tt(Node& node) {
    node.key = board().search_key();
    if (node.excluded == kNoMove) node.tt = table().probe(node.key, node.ply);
    const TtEntry& tt = node.tt;
    node.tt_pv = node.is_pv() || tt.tt_pv;
    if (node.is_pv() || !tt.decides(node.beta)) return std::nullopt;
    const bool surprises = node.type == NodeType::kAll && tt.score >= node.beta;
    if (node.depth > 0 && tt.depth < node.depth + int{surprises}) return std::nullopt;
    return tt.score;
}

/// Only after a capture or a pawn's move, since the tables count the fifty moves from their
/// position. A win or a loss is just a bound, as a mate is beyond it.
inline std::optional<int> Pvs::probe_tablebases(Node& node) {
    if (!probes_tablebases() || position().reversible_plies() > 0 ||
        !tablebases_.covers(position())) {
        return std::nullopt;
    }
    const auto wdl = tablebases_.tables->wdl(position());
    if (!wdl) return std::nullopt;
    count_tablebase_hit();
    const int score = static_cast<int>(tablebases_.outcome(*wdl)) * (kTablebaseWin - node.ply);
    const Bound bound = score == 0 ? kExact : score > 0 ? kLower : kUpper;
    if (score == 0 || (score > 0 ? score >= node.beta : score <= node.alpha)) {
        store_tt(node, kNoMove, score, std::min(node.depth + 6, kMaxPly), bound);
        return score;
    }
    if (score > 0) {
        node.best = score;
        node.alpha = std::max(node.alpha, score);
    } else {
        node.ceiling = score;
    }
    return std::nullopt;
}

void Pvs::set_static_eval(Node& node) {
    int& static_eval = frame(node.ply).static_eval;
    if (node.in_check) {
        static_eval = kNoScore;
    } else if (node.excluded == kNoMove) {
        node.raw_eval = node.tt.raw_eval;
        if (node.raw_eval == kNoScore) {
            node.raw_eval = score_of(evaluate());
            store_tt(node, kNoMove, kNoScore, 0, kNoBound);
        }
        // Other positions' errors say nothing of a known draw, which is exactly 0, nor of an ending
        // so small that one square decides it.
        static_eval = node.raw_eval;
        if (static_eval != 0 && count(position().occupied()) > 4) {
            static_eval += history_->correction_entries(position(), recent_moves(node.ply))
                               .correction(margins_.correction_weight);
        }
    }
    const bool tt_knows_better = !is_decisive(node.tt.score) && node.tt.decides(static_eval);
    node.eval = tt_knows_better ? node.tt.score : static_eval;
    if (node.depth == 0) return;

    int earlier = frame(node.ply - 2).static_eval;
    if (earlier == kNoScore) earlier = frame(node.ply - 4).static_eval;
    node.improving = !node.in_check && (earlier == kNoScore || static_eval > earlier);
    node.is_boxed_in = is_boxed_in(position(), 1);
    node.has_free_pieces = has_pieces(position()) && !node.is_boxed_in;
    node.tt_move_is_noisy = node.tt.move != kNoMove && is_noisy(position(), node.tt.move);
    frame(node.ply).multiple_extensions = frame(node.ply - 1).multiple_extensions;
    frame(node.ply + 1).killer = kNoMove;
    frame(node.ply + 2).cutoff_count = 0;
}

int Pvs::search_moves(Node& node) {
    if (node.tt.move != kNoMove) prefetch(node.tt.move);
    MoveHistory history = move_history(node.ply);
    MovePicker picker({board(), table(), margins_}, lists(node), history,
                      node.depth >= kPolicyDepth ? &evaluator() : nullptr, node.tt.move,
                      frame(node.ply).killer);

    SmallList<Move, 48> failed;
    for (Move move = picker.next(); move != kNoMove; move = picker.next()) {
        if (move == node.excluded) continue;
        ++node.move_count;
        MoveInfo info = describe_move(node, history, move, picker.logit());
        if (prune_move(node, info, history, picker)) continue;
        if (const auto score = singular_extension(node, info)) return *score;
        const int score = search_move(node, info);
        if (is_stopped()) return 0;
        if (update_best(node, move, score)) break;
        if (move != node.best_move && failed.size() < failed.kCapacity) failed.push_back(move);
    }
    if (node.move_count == 0 && node.excluded != kNoMove) return node.alpha;
    if (node.move_count == 0) return node.in_check ? node.ply - kMate : 0;
    update_histories(node, history, failed);
    if (node.excluded == kNoMove) {
        const Bound bound = bound_of(node.best, node.beta, node.best_move);
        store_tt(node, node.best_move, node.best, node.depth, bound);
        update_correction_history(node, bound);
    }
    return node.best;
}

/// Every move but a PV node's first is expected to fail low, and gets a null window first. A late
/// one is also reduced, and searched again if it beats alpha.
int Pvs::search_move(const Node& node, const MoveInfo& info) {
    const auto null_window = [&](NodeType type, int depth) {
        return -search(type, -node.alpha - 1, -node.alpha, depth);
    };
    frame(node.ply).multiple_extensions =
        frame(node.ply - 1).multiple_extensions + std::max(0, info.extension - 1);
    make(node.ply, info.move);
    // Any check of a desperado may be the one that draws, and the king's walk from them is long.
    const bool is_desperado =
        node.is_boxed_in && node.alpha < 0 && position().in_check() && node.ply < 2 * root_depth_;
    int depth = node.depth - 1 + (is_desperado ? 1 : info.extension);
    int score = 0;
    if (!is_desperado && node.depth >= 2 && node.move_count > 1 + int{node.ply == 0}) {
        const int reduced =
            std::clamp(depth - late_move_reduction(node, info), 1, depth + int{node.is_pv()});
        frame(node.ply).reduction = depth - reduced;
        score = null_window(NodeType::kCut, reduced);
        frame(node.ply).reduction = 0;
        if (score > node.alpha && reduced < depth) {
            depth += int{score > node.best + margins_.lmr_deeper_margin + 2 * depth} -
                     int{score < node.best + depth};
            if (reduced < depth) score = null_window(node.child_type(), depth);
        }
    } else if (!node.is_pv() || node.move_count > 1) {
        score = null_window(node.child_type(), depth);
    }
    if (node.is_pv() && (node.move_count == 1 || score > node.alpha)) {
        // The line of a mate in the TT is followed to its end, however little depth is left.
        const bool follows_mate = info.move == node.tt.move && node.tt.depth > 0 &&
                                  node.tt.bound != kNoBound && is_mate(node.tt.score);
        score = -search(NodeType::kPv, -node.beta, -node.alpha, std::max(depth, int{follows_mate}));
    }
    undo();
    return score;
}

/// Returns whether the move causes a beta cutoff.
bool Pvs::update_best(Node& node, Move move, int score) {
    score = std::min(score, node.ceiling);
    node.best = std::max(node.best, score);
    if (score <= node.alpha) return false;
    node.alpha = score;
    node.best_move = move;
    if (node.is_pv()) update_pv(frame(node.ply).pv, move, frame(node.ply + 1).pv);
    return score >= node.beta;
}

void Pvs::update_histories(const Node& node, MoveHistory& history, std::span<const Move> failed) {
    const auto scaled = [&](int per_ply, int depth) {
        return std::min(margins_.history_max_bonus, per_ply * depth - 100);
    };
    Frame& here = frame(node.ply);
    if (node.best >= node.beta) {
        ++here.cutoff_count;
        const int depth =
            node.depth + int{node.best > node.beta + 60} + int{here.static_eval < node.beta};
        const bool quiet = !is_noisy(position(), node.best_move);
        if (quiet) here.killer = node.best_move;
        history.add(node.best_move, scaled(margins_.history_bonus, depth));
        for (const Move move : failed) {
            if (quiet || is_noisy(position(), move)) {
                history.add(move, -scaled(margins_.history_malus, depth));
            }
        }
    } else if (node.best_move == kNoMove && frame(node.ply - 1).moved_quietly) {
        // A fail low: nothing answers the opponent's last move.
        const auto [last, before, unused] = recent_moves(node.ply);
        const int bonus = scaled(margins_.history_bonus, node.depth) / 2;
        if (before != kNoPieceTo) history_->continuation[before][last].add(bonus);
    }
}

void Pvs::update_correction_history(const Node& node, Bound bound) {
    // What a capture gains is no error of the static eval's.
    const bool captures = node.best_move != kNoMove && is_noisy(position(), node.best_move);
    if (node.in_check || captures) return;
    const int error = node.best - frame(node.ply).static_eval;
    if (bound & (error > 0 ? kLower : kUpper)) {
        history_->correction_entries(position(), recent_moves(node.ply)).update(error, node.depth);
    }
}

/// Quiescence search. MCTS's leaves have their own in tactics.cpp, which has no TT or history to
/// use, needs the chance of a draw, and must stop within a few nodes.
int Pvs::qsearch(NodeType type, int alpha, int beta) {
    Node node{type, alpha, beta, 0};
    if (const auto score = enter_node(node)) return *score;
    if (const auto score = probe_tt(node)) return *score;
    node.tt_pv = node.tt.tt_pv;
    set_static_eval(node);
    node.best = node.in_check ? node.ply - kMate : node.eval;  // stand pat
    if (node.best >= beta) return is_decisive(beta) ? node.best : (node.best + beta) / 2;
    node.alpha = std::max(alpha, node.best);
    search_captures(node, frame(node.ply).static_eval);
    if (is_stopped()) return 0;
    store_tt(node, node.best_move, node.best, 0, node.best >= beta ? kLower : kUpper);
    return node.best;
}

/// In check, quiet moves too, until one is not mated.
void Pvs::search_captures(Node& node, int static_eval) {
    Position::MoveList& moves = lists(node).generated;
    node.in_check ? position().legal_moves(moves) : position().captures(moves);
    MoveHistory history = move_history(node.ply);
    OrderedMoves& ordered = lists(node).noisy;
    ordered.clear();
    for (const Move move : moves) {
        prefetch(move);
        const int rank = is_noisy(position(), move) ? 32'768 + noisy_rank(position(), history, move)
                                                    : 16'384 + history.of_quiet(move) / 4;
        ordered.add(move, move == node.tt.move ? UINT16_MAX : rank);
    }
    // A king with no pieces has few moves, and a fortress may hang on one of them.
    const bool tries_every_evasion = node.in_check && !has_pieces(position());
    while (!ordered.empty()) {
        const Move move = ordered.pop_best();
        if (!is_loss(node.best) && !tries_every_evasion) {
            if (!is_noisy(position(), move)) break;
            // Late-move pruning, except of recaptures; then futility pruning and SEE pruning.
            if (node.move_count >= 2 && target(move) != target(board().recent_move(0))) continue;
            const int futility = static_eval + margins_.qsearch_futility_margin;
            if (futility <= node.alpha && !see_ge(position(), move, 1)) {
                node.best = std::max(node.best, futility);
                continue;
            }
            if (!see_ge(position(), move, 0)) continue;
        }
        ++node.move_count;
        make(node.ply, move);
        const int score = -qsearch(node.type, -node.beta, -node.alpha);
        undo();
        if (is_stopped() || update_best(node, move, score)) break;
    }
}

}  // namespace pyengines::chess
