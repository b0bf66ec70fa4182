#pragma once

#include <cmath>
#include <utility>

#include "search/mcts/mcts.h"
#include "search/mcts/pv.h"
#include "search/search.h"

namespace pyengines {

/// Monte Carlo tree search (MCTS) on a clock, beside the game's solver.
template <Game G>
class MctsSearch final : public Search<G> {
public:
    explicit MctsSearch(const SearchContext& context)
        : clock_(context.clock),
          mcts_(on_the_clock(context.player), context.threads, context.memory) {}

    void take_memory(std::size_t foreign_bytes) override { mcts_.reclaim_memory(foreign_bytes); }
    std::size_t written_bytes() const override { return SIZE_MAX; }
    void clear() override { mcts_.clear(); }

    void set_root(const TreeBoard<G>& board, const typename G::MoveList& moves,
                  const SearchLimits& limits) override {
        limits_ = &limits;
        chosen_ = kNoChild;
        mcts_.set_root(board, moves);
        if (limits.time.remaining || limits.time.move_time) mcts_.root().let_scores_overtake();
    }

    void run(const TimeManager& time, RootSolver<G>& solver) override {
        const std::uint64_t limit = std::max<std::uint64_t>(1, limits_->nodes);
        solver.with_helpers([&] {
            mcts_.player().queue ? run_batches(limit, time, solver)
                                 : run_playouts(limit, time, solver);
            finish_solving(limit, time, solver);
        });
    }

    void choose_move(TreeBoard<G>& board, const RootSolver<G>& solver) override {
        Move preferred = best_win() ? kNoMove : solver.preferred();
        if constexpr (BreaksTies<G>) {
            const Player& player = mcts_.player();
            if (player.tactics && !player.queue && limits_->temperature <= 0) {
                preferred = Tactics<G>::break_tie(board, root().tied_moves(), mcts_.evaluator());
            }
        }
        Random random(limits_->seed ^ board.search_key());
        chosen_ = preferred != kNoMove
                      ? root().index_of(preferred)
                      : root().sample(limits_->temperature, limits_->prior_visits, random);
    }

    Report report(TreeBoard<G>& board, std::size_t lines,
                  std::span<const Finding> findings) override {
        const auto graph_lock = mcts_.hold_graph();
        std::vector<int> order = root().ranking();
        std::ranges::stable_partition(order, [&](int index) { return index == chosen_; });
        order.resize(std::min(order.size(), lines));
        Report report;
        for (const int index : order) {
            report.lines.push_back(with_verified_proof(
                root_line(mcts_.graph(), board, root(), index, findings), board));
        }
        report.nodes = mcts_.playouts();
        report.depth = std::max(1, static_cast<int>(std::bit_width(report.nodes)) - 1);
        report.seldepth = mcts_.seldepth();
        report.hashfull = mcts_.graph().hashfull();
        return report;
    }

    std::vector<Move> moves() const override {
        std::vector<Move> moves(root().size());
        for (int i = 0; i < root().size(); ++i) moves[i] = root().move(i);
        return moves;
    }
    std::vector<Move> ranking() const override {
        std::vector<Move> moves;
        for (const int index : root().ranking()) moves.push_back(root().move(index));
        return moves;
    }
    Proof best_win() const override { return root().best_win(); }
    /// Playouts are blind to narrow forced wins, which are likely once the position looks won.
    bool needs_solver() const override { return root().node().score.get() > 0.8F; }
    void add_proof(Move move, Proof proof) override {
        const int index = root().index_of(move);
        mcts_.root().set_proof(index, Proof::tighter(proof, root().edge(index).proof.get()));
    }

private:
    static constexpr int kPlayoutsPerSlice = RootSolver<G>::kPlayoutsPerSlice;
    /// TensorFlow makes a playout at least a hundred times dearer.
    static constexpr int kQueuedPlayoutsPerSlice = 2;
    /// The solver starts as if batches had already taken this many seconds.
    static constexpr double kSolversHeadStart = 0.025;
    /// Reading the clock after every playout would cost a few percent.
    static constexpr int kPlayoutsPerCheck = 16;

    const Root& root() const { return mcts_.root(); }

    Player on_the_clock(Player player) {
        player.is_late = [this] { return clock_.is_past_hard_limit(start_deadline_); };
        return player;
    }

    void run_playouts(std::uint64_t limit, const TimeManager& time, RootSolver<G>& solver) {
        start_deadline_ = time.hard_limit();
        std::uint64_t next_check = 1;
        std::uint64_t last = 0;
        std::uint64_t next_slice = 0;
        const auto go_on = [&] {
            const std::uint64_t playouts = mcts_.playouts();
            // A graph that is too small for the path may let no playout end.
            if (playouts < next_check && playouts != std::exchange(last, playouts)) return true;
            next_check = playouts + kPlayoutsPerCheck;
            if (playouts >= next_slice) {
                next_slice = playouts + kPlayoutsPerSlice;
                solver.run_slice(solver.share());
            }
            return !must_end(time, solver) && !solver.has_solved();
        };
        mcts_.run(limit, limits_->lines, go_on, solver.takes_helpers());
    }

    /// A batch is slow, and can seldom be cut short. So none starts that might pass the deadline,
    /// and on a clock the solver's share is one of time rather than of playouts.
    void run_batches(std::uint64_t limit, const TimeManager& time, RootSolver<G>& solver) {
        const double margin = BatchEvaluatorOf<G>::heeds_the_clock(mcts_.player()) ? 0.2 : 1.5;
        double batch_seconds = kSolversHeadStart;
        double solver_seconds = 0;
        std::uint64_t next_slice = 0;
        const auto let_solver_catch_up = [&] {
            const float share = solver.share();
            const auto is_behind = [&] {
                return std::isinf(time.hard_limit()) ? next_slice < mcts_.playouts()
                                                     : solver_seconds < share * batch_seconds;
            };
            for (bool more = true; more && is_behind() && !must_end(time, solver);) {
                const auto slice_started = SearchClock::now();
                more = solver.run_slice(share);
                solver_seconds += SearchClock::seconds_since(slice_started);
                next_slice += kQueuedPlayoutsPerSlice;
            }
        };

        start_deadline_ = time.hard_limit();
        let_solver_catch_up();
        if (solver.has_solved()) return;
        auto batch_started = SearchClock::now();
        mcts_.run(limit, limits_->lines, [&] {
            const double seconds = SearchClock::seconds_since(batch_started);
            batch_seconds += seconds;
            start_deadline_ =
                std::min<double>(start_deadline_, time.hard_limit() - margin * seconds);
            let_solver_catch_up();
            batch_started = SearchClock::now();
            return !must_end(time, solver) && !clock_.is_past_hard_limit(start_deadline_) &&
                   !solver.has_solved();
        });
    }

    /// Playouts stop at the first proof. The solver may still find a better move.
    void finish_solving(std::uint64_t limit, const TimeManager& time, RootSolver<G>& solver) {
        const bool more = HasExactSolver<G> || root().node().proof.get().is_win();
        for (std::uint64_t spent = mcts_.playouts();
             more && spent < limit && !must_end(time, solver) && solver.run_slice(1);) {
            spent += kPlayoutsPerSlice;
        }
    }

    bool must_end(const TimeManager& time, const RootSolver<G>& solver) const {
        if (clock_.is_past_hard_limit(time.hard_limit())) return true;
        if (const int plies = limits_->win_plies;
            plies > 0 && (best_win() >= Proof::win(plies) || solver.has_finished())) {
            return true;
        }
        return time.has_clock() && clock_.is_past_soft_limit(time.soft_limit(root().time_scale()));
    }

    const SearchClock& clock_;
    /// The latest time on the clock at which to start playouts, or to ask a queue anything.
    std::atomic<double> start_deadline_ = 0;
    Mcts<G> mcts_;
    const SearchLimits* limits_ = nullptr;
    int chosen_ = kNoChild;
};

}  // namespace pyengines
