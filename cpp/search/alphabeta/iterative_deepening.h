#pragma once

#include <algorithm>
#include <vector>

#include "search/alphabeta/iteration.h"
#include "search/alphabeta/pvs_base.h"
#include "search/alphabeta/thread_voting.h"
#include "search/priors.h"
#include "search/tactics.h"

namespace pyengines::alphabeta {

/// One thread's iterative deepening, with aspiration windows and MultiPV, over the game's `Pvs`.
template <Game G, class Pvs>
class IterativeDeepening {
public:
    explicit IterativeDeepening(Pvs& pvs) : pvs_(pvs) {}

    /// `moves` are legal and not empty, the likeliest first. The best `limits.lines` get exact
    /// scores. `go_on` is asked after each kNodesPerPoll nodes.
    void start(const TreeBoard<G>& board, std::span<const Move> moves, const SearchLimits& limits,
               std::function<bool()> go_on) {
        pvs_.set_root(board, limits, std::move(go_on));
        pvs_.new_search();
        const Value value = pvs_.evaluate();
        root_moves_.clear();
        for (const Move move : moves)
            root_moves_.push_back({{move}, Pvs::score(value), value.draw});
        lines_ = std::min(limits.lines, static_cast<int>(moves.size()));
        depth_ = best_move_stability_ = score_drop_ = 0;
    }

    /// Searches one ply deeper. Returns false if it was stopped, or can go no deeper.
    bool deepen() {
        const Move earlier_move = root_moves_.front().pv.front();
        const int earlier_score = root_moves_.front().score;
        depth_ == 0 ? score_every_move() : search_each_line();
        if (pvs_.is_stopped()) return false;
        const RootMove& best = root_moves_.front();
        best_move_stability_ = best.pv.front() == earlier_move ? best_move_stability_ + 1 : 0;
        score_drop_ = earlier_score - best.score;
        // Only exact scores show which moves are tied.
        if (BreaksTies<G> && is_loss(best.score)) {
            lines_ = std::max(lines_, std::min(kMostTied, static_cast<int>(root_moves_.size())));
        }
        return ++depth_ < kLastDepth;
    }

    /// The best move first. An iteration that was stopped counts as far as it got, so scores may
    /// be from two. A proof outranks any of them; otherwise a move that the search has put behind
    /// another is taken to be no better.
    Iteration progress() const {
        Iteration progress{.lines = {}, .depth = depth_, .seldepth = pvs_.seldepth()};
        int capped = kInfinite;
        for (RootMove& move : ranked()) {
            capped = std::min(capped, move.score);
            const ScoreBound bound = capped < move.score ? ScoreBound::kUpper : move.bound;
            const bool is_draw =
                pvs_.is_solving() && depth_ > 0 && capped == 0 && bound == ScoreBound::kExact;
            const Proof proof =
                is_draw ? Proof::draw(static_cast<int>(move.pv.size())) : proof_of(capped);
            const Value value = proof ? proof.value() : Value{Pvs::value_score(capped), move.draw};
            progress.lines.push_back({std::move(move.pv), value, proof, move.nodes, bound});
        }
        return progress;
    }

    /// The last whole iteration.
    int depth() const { return depth_; }
    Vote vote() const {
        const RootMove best = ranked().front();
        return {best.pv.front(), best.score, depth_};
    }

    /// The time that the position deserves, relative to a usual one's.
    double time_scale() const {
        if (depth_ <= kFirstAspirationDepth) return 1;
        const double best_moves_share =
            static_cast<double>(root_moves_.front().nodes) / static_cast<double>(pvs_.nodes());
        return (2 - 1.5 * best_moves_share) * (1.25 - 0.06 * std::min(best_move_stability_, 7)) *
               std::clamp(1 + score_drop_ / 100.0, 0.9, 1.5);
    }

private:
    /// Scores swing too much before this depth for a window to hold them.
    static constexpr int kFirstAspirationDepth = 4;
    /// So that extensions still have room.
    static constexpr int kLastDepth = kMaxPly - 20;

    struct RootMove {
        std::vector<Move> pv;
        /// The last score that was not just an upper bound, or a lower one since.
        int score = 0;
        float draw = 0;
        std::uint64_t nodes = 0;
        ScoreBound bound = ScoreBound::kExact;
    };

    std::vector<RootMove> ranked() const {
        std::vector<RootMove> ranked = root_moves_;
        std::ranges::stable_sort(std::span(ranked).subspan(lines_), std::greater(),
                                 &RootMove::score);
        std::ranges::stable_sort(ranked, std::greater(), [](const RootMove& move) {
            return is_decisive(move.score) ? move.score : 0;
        });
        return ranked;
    }

    void score_every_move() {
        for (RootMove& move : root_moves_) {
            const auto result = pvs_.search_root_move(move.pv.front(), 1, -kInfinite, kInfinite, 1);
            if (pvs_.is_stopped()) return;
            take_result(move, result, ScoreBound::kExact);
        }
        std::ranges::stable_sort(root_moves_, std::greater(), &RootMove::score);
    }

    void search_each_line() {
        for (int index = 0; index < lines_; ++index) {
            aspiration_search(index);
            if (pvs_.is_stopped()) return;
            std::ranges::stable_sort(std::span(root_moves_).first(index + 1), std::greater(),
                                     &RootMove::score);
        }
        // The moves that were hardest to refute are the likeliest to take over.
        std::ranges::stable_sort(std::span(root_moves_).subspan(lines_), std::greater(),
                                 &RootMove::nodes);
    }

    /// Brings the best of the moves from `index` on to that place, in aspiration windows that
    /// widen until one holds its score.
    void aspiration_search(int index) {
        const int expected = root_moves_[index].score;
        int window = depth_ + 1 < kFirstAspirationDepth
                         ? 2 * kInfinite
                         : pvs_.aspiration_window() + expected * expected / 12'000;
        int alpha = std::max(-kInfinite, expected - window);
        int beta = std::min(kInfinite, expected + window);
        // A move that has failed high is seldom refuted by the last plies.
        for (int fail_highs = 0;; window += window / 2) {
            const int score = search_root(index, alpha, beta, std::max(1, depth_ + 1 - fail_highs));
            if (pvs_.is_stopped() || (alpha < score && score < beta)) return;
            if (score <= alpha) {
                beta = (alpha + beta) / 2 + 1;
                alpha = std::max(-kInfinite, score - window);
                fail_highs = 0;
            } else {
                beta = std::min(kInfinite, score + window);
                fail_highs = is_decisive(score) ? 0 : std::min(fail_highs + 1, 3);
            }
        }
    }

    int search_root(int index, int alpha, int beta, int depth) {
        const auto first = root_moves_.begin() + index;
        int best = -kInfinite;
        for (auto move = first; move != root_moves_.end() && best < beta; ++move) {
            const std::uint64_t nodes_before = pvs_.nodes();
            const RootResult result = pvs_.search_root_move(
                move->pv.front(), 1 + static_cast<int>(move - first), alpha, beta, depth);
            if (pvs_.is_stopped()) break;
            move->nodes += pvs_.nodes() - nodes_before;
            best = std::max(best, result.score);
            if (result.score > alpha) {
                alpha = result.score;
                take_result(*move, result,
                            result.score < beta ? ScoreBound::kExact : ScoreBound::kLower);
                std::rotate(first, move, move + 1);
            } else if ((move != first || is_loss(result.score)) && result.score < move->score) {
                move->score = result.score;
                move->bound = ScoreBound::kUpper;
            }
        }
        return best;
    }

    /// A score says nothing of the chance of a draw, so that is the evaluator's at the PV's end.
    void take_result(RootMove& move, const RootResult& result, ScoreBound bound) {
        move.score = result.score;
        move.bound = bound;
        // A fail high leaves no line, and the move's last one is better than none, unless it has to
        // show a win.
        if (bound == ScoreBound::kExact || is_decisive(result.score)) {
            move.pv.resize(1);
            move.pv.insert(move.pv.end(), result.replies.begin(), result.replies.end());
        }

        TreeBoard<G>& board = pvs_.board();
        for (const Move each : move.pv) board.make(each);
        if (depth_ > 0) extend_pv(move.pv);
        const bool is_over = board.is_path_draw() || board.legal_moves().empty();
        move.draw = is_over ? 1 : pvs_.evaluate().draw;
        while (board.depth() > 0) board.undo();
    }

    /// Follows the TT from the line's end, where the board is, to the iteration's depth. A GUI
    /// needs at least a reply to ponder on.
    void extend_pv(std::vector<Move>& pv) {
        TreeBoard<G>& board = pvs_.board();
        while (std::ssize(pv) <= depth_ && !board.is_path_draw() &&
               !board.position().is_dead_draw()) {
            const auto legal = board.legal_moves();
            Move next = pvs_.table().probe(board.search_key(), 0).move;
            if (!legal.contains(next)) {
                if (pv.size() > 1 || legal.empty()) return;
                next = root_candidates(board, legal, pvs_.evaluator(), 1).front().move;
            }
            board.make(pv.emplace_back(next));
        }
    }

    Pvs& pvs_;
    std::vector<RootMove> root_moves_;
    int lines_ = 1;
    int depth_ = 0;
    /// The iterations since the best move changed, and what its score lost in the last.
    int best_move_stability_ = 0;
    int score_drop_ = 0;
};

}  // namespace pyengines::alphabeta
