#include "games/gomoku/search/pvs.h"

#include "games/gomoku/search/tactics.h"

namespace pyengines::gomoku {
namespace {

using namespace alphabeta;

/// The TT holds depths in half plies.
int tt_depth(int depth) { return std::clamp((depth + kPly / 2 - 1) / (kPly / 2), 0, UINT8_MAX); }

/// Of a root move that is no candidate. The net has not learned to rank those.
constexpr int kFarDeficit = 20 * MovePicker::kLogitOne;

/// With no more empty points than this, nothing is pruned or reduced.
constexpr int kSolvedPoints = 10;

int win_in(int plies) { return kMate - plies; }

}  // namespace

int Pvs::score(Value value) {
    constexpr float kSurest = 0.9995F;
    const float lead = std::clamp(value.score, -kSurest, kSurest);
    return static_cast<int>(kPerLogOdds * portable_log((1 + lead) / (1 - lead)));
}

float Pvs::value_score(int score) {
    if (is_decisive(score)) return value_score_of(score);
    const float odds = portable_exp(static_cast<float>(score) / kPerLogOdds);
    return (odds - 1) / (odds + 1);
}

Value Pvs::evaluate() {
    const Value value = Tactics<Position>::value(board(), {}, evaluator());
    board().settle();
    return value;
}

void Pvs::new_search() {
    is_solving_ = position().clusters().empty_points().size() <= kSolvedPoints;
    root_deficits_.fill(kFarDeficit);
    MovePicker picker(board(), board().candidates(), evaluator(), *history_, margins_);
    while (const auto pick = picker.next()) root_deficits_[pick->move] = pick->deficit;
}

RootResult Pvs::search_root_move(Move move, int move_count, int alpha, int beta, int depth) {
    pvs_[1].clear();
    if (position().lines().makes_five(move, position().side())) return {win_in(1), {}};
    // Deeper than any iteration, so that the TT answers only with what was solved.
    Node root{alpha, beta, (is_solving_ ? 2 * kMaxPly : depth) * kPly, false, 0};
    root.move_count = move_count - 1;
    const int reduction = late_move_reduction(root, root_deficits_[move]);
    root.move_count = move_count;
    const int score = search_move(root, move, root.depth - kPly, reduction);
    return {score, pvs_[1]};
}

int Pvs::search(int alpha, int beta, int depth, bool is_cut) {
    Node node{alpha, beta, depth, is_cut, board().depth()};
    const Lines& lines = position().lines();
    const int side = position().side();
    pvs_[node.ply].clear();
    if (node.is_pv) reach_pv_ply(node.ply);
    if (visit_node() || position().clusters().empty_points().empty()) return 0;
    if (lines.can_make_five(side)) {
        pvs_[node.ply].push_back(lines.five(side));
        return win_in(node.ply + 1);
    }
    if (node.ply >= kMaxPly) return 0;
    if (const auto score = mate_distance_prune(node.ply, alpha, beta)) return *score;
    if (lines.can_make_five(side ^ 1)) return search_blocks(node);

    if (const auto score = probe_tt(node)) return *score;
    if (const auto score = search_fours(node)) return *score;
    set_static_eval(node);
    if (node.depth <= 0) return node.eval;
    if (const auto score = static_prune(node)) return *score;
    return search_moves(node);
}

int Pvs::search_blocks(Node& node) {
    const Lines& lines = position().lines();
    const Lines::Blocks blocks = playable_blocks(lines, position().side());
    if (blocks.empty()) {
        if (node.is_pv) {
            std::vector<Move> line;
            append_last_moves(lines, position().side() ^ 1, line);
            set_pv(node.ply, line);
        }
        return -win_in(node.ply + 2);
    }
    for (const Point block : blocks) {
        if (!try_move(node, block, node.depth)) break;
    }
    return node.best;
}

/// A proof holds at any depth. On the PV it is played out instead, however little depth is left.
std::optional<int> Pvs::probe_tt(Node& node) {
    node.tt = table().probe(board().search_key(), node.ply);
    const TtEntry& tt = node.tt;
    const bool is_proof = is_decisive(tt.score) && tt.decides(0);
    if (node.is_pv && is_proof) node.depth = std::max(node.depth, kPly);
    if (node.is_pv || !tt.decides(node.beta)) return std::nullopt;
    if (is_proof || tt.depth >= tt_depth(node.depth)) return tt.score;
    return std::nullopt;
}

/// A position with a static eval in the TT has no VCF that this search would find.
std::optional<int> Pvs::search_fours(const Node& node) {
    const int side = position().side();
    if (node.tt.raw_eval != kNoScore || !position().lines().can_make_four(side))
        return std::nullopt;
    VcfSearch fours(position().lines_for_trials(), side);
    const int plies = fours.search(VcfSearch::kLongest, margins_.vcf_fours);
    count_nodes(fours.moves_made());
    if (plies == 0) return std::nullopt;
    if (node.is_pv) {
        std::vector<Move> line;
        fours.append_line(line);
        set_pv(node.ply, line);
    }
    return win_in(node.ply + plies);
}

void Pvs::set_static_eval(Node& node) {
    const bool is_new = node.tt.raw_eval == kNoScore;
    node.raw_eval = is_new ? score(evaluator().value(board())) : node.tt.raw_eval;
    if (is_new) store(node, kNoScore, kNoBound, 0);
    node.eval = node.raw_eval + corrections().correction(margins_.correction_weight);
}

int Pvs::search_moves(Node& node) {
    PointList moves;
    const LeftOut left_out = player_.list_moves(position(), moves);
    if (moves.empty()) return static_cast<int>(position().outcome()) * win_in(node.ply);
    node.is_threatened =
        !left_out.may_be_better && moves.size() < position().clusters().empty_points().size();
    if (!moves.contains(node.tt.move)) node.tt.move = kNoMove;
    internal_iterative_reduction(node);

    search_candidates(node, moves);
    if (needs_every_move(node) && node.best < node.beta) search_left_out(node, moves, left_out);
    if (is_stopped()) return 0;
    update_histories(node);
    store(node, node.best, bound_of(node.best, node.beta, node.best_move), node.depth);
    return node.best;
}

void Pvs::search_candidates(Node& node, const PointList& moves) {
    const int depth = node.depth - (node.is_threatened ? margins_.answer_cost : kPly);
    // The policy costs more than a node, and the TT's move often makes it needless.
    const Move first = node.tt.move;
    if (first != kNoMove && !try_move(node, first, depth)) return;
    MovePicker picker(board(), moves, evaluator(), *history_, margins_);
    while (const auto pick = picker.next()) {
        if (pick->move == first) continue;
        const int reduction = late_move_reduction(node, pick->deficit);
        if (!needs_every_move(node)) {
            if (late_move_prune(node, reduction)) return;
            if (is_past_share(node, pick->move, moves.size())) continue;
        }
        if (!try_move(node, pick->move, depth, reduction)) return;
    }
}

/// If every candidate loses, the other moves decide whether the position does, and how soon.
void Pvs::search_left_out(Node& node, const PointList& searched, LeftOut left_out) {
    if (!left_out.may_be_better) {
        const int longest = -win_in(node.ply + left_out.loss_plies);
        if (node.best >= longest) return;
        if (!node.is_pv) {
            node.best = longest;
            return;
        }
    }
    for (const Point move : board().legal_moves()) {
        if (searched.contains(move)) continue;
        if (!try_move(node, move, node.depth - kPly) || !needs_every_move(node)) return;
    }
}

/// Returns whether the node needs more moves.
bool Pvs::try_move(Node& node, Move move, int depth, int reduction) {
    ++node.move_count;
    const int score = search_move(node, move, depth, reduction);
    if (is_stopped()) return false;
    node.best = std::max(node.best, score);
    if (score > node.alpha) {
        node.alpha = score;
        node.best_move = move;
        if (node.is_pv) update_pv(pvs_[node.ply], move, pvs_[node.ply + 1]);
    }
    if (node.tried.size() < node.tried.kCapacity) node.tried.push_back(move);
    return score < node.beta;
}

/// Every move but the first is expected to fail low. It has to beat alpha in null windows of
/// growing depth, since a shallow search often does so by the net's error alone.
int Pvs::search_move(const Node& node, Move move, int depth, int reduction) {
    const int alpha = node.alpha;
    int score = alpha + 1;
    const auto probe = [&](int less, bool is_cut) {
        if (score > alpha) score = -search(-alpha - 1, -alpha, depth - less, is_cut);
    };
    board().make(move);
    table().prefetch(board().search_key());
    if (reduction > 0 && depth > 0) {
        probe(reduction, true);
        probe(reduction * margins_.lmr_second_search / 100, true);
    }
    if (!node.is_pv) {
        probe(reduction * margins_.lmr_third_search / 100, !node.is_cut);
    } else {
        if (node.move_count > 1) probe(0, true);
        if (score > alpha) score = -search(-node.beta, -alpha, depth, false);
    }
    board().undo();
    return score;
}

void Pvs::store(const Node& node, int score, Bound bound, int depth) {
    table().store(board().search_key(), node.ply,
                  {.move = node.best_move,
                   .score = static_cast<std::int16_t>(score),
                   .raw_eval = static_cast<std::int16_t>(node.raw_eval),
                   .depth = static_cast<std::uint8_t>(tt_depth(depth)),
                   .bound = bound});
}

/// As much of it as the plies to the search's last allow.
void Pvs::set_pv(int ply, const std::vector<Move>& line) {
    for (const Move move : line) {
        if (ply + pvs_[ply].size() < kMaxPly) pvs_[ply].push_back(move);
    }
}

}  // namespace pyengines::gomoku
