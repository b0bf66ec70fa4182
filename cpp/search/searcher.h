#pragma once

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <utility>

#include "search/deep_search.h"
#include "search/lines.h"
#include "search/mcts.h"
#include "search/report.h"
#include "search/root_solver.h"

namespace pyengines {

/// Runs one search at a time in the background: playouts or alpha-beta, the game's solver, and
/// the clock.
/// `stop`, `ponder_hit`, `wait` and `report` may be called from any thread.
template <Game G>
class Searcher {
public:
    Searcher(const Player& player, int threads, std::size_t bytes)
        : mcts_(on_the_clock(player), threads, bytes - RootSolver<G>::memory(player, bytes)),
          deep_(mcts_.player(), threads),
          solver_(player, bytes) {
        clear();
    }

    ~Searcher() { finish(); }
    Searcher(const Searcher&) = delete;
    Searcher& operator=(const Searcher&) = delete;

    void clear() {
        finish();
        clear_memory();
        solver_.clear();
    }

    void start(const TreeBoard<G>& board, const SearchLimits& limits) {
        finish();
        const std::scoped_lock lock(mutex_);
        started_ = Clock::now();
        clock_started_ = started_;
        limits_ = limits;
        stopped_ = false;
        pondering_ = limits.ponder;
        board_ = board;
        board_->mark_root();
        findings_.clear();
        chosen_ = kNoChild;
        limits_.alpha_beta &= HasAlphaBeta<G> && !mcts_.player().queue;
        if (limits_.alpha_beta && has_played_out_) clear_memory();
        has_played_out_ = !limits_.alpha_beta;

        const typename G::MoveList moves = root_moves();
        has_root_ = !moves.empty();
        if (has_root_) {
            mcts_.set_root(*board_, moves, true);
            if (limits.time.remaining || limits.time.move_time) mcts_.root().let_scores_overtake();
            if constexpr (HasAlphaBeta<G>) {
                if (limits_.alpha_beta)
                    deep_.set_root(*board_, moves_of(mcts_.root()), limits.lines);
            }
        }
        thread_ = std::thread([this] { think(); });
        done_ = false;
    }

    void stop() {
        const std::scoped_lock lock(mutex_);
        stopped_ = true;
        changed_.notify_all();
    }

    void ponder_hit() {
        const std::scoped_lock lock(mutex_);
        if (pondering_) clock_started_ = Clock::now();
        pondering_ = false;
        changed_.notify_all();
    }

    /// Whether the search ended within `seconds`.
    bool wait(double seconds) {
        std::unique_lock lock(mutex_);
        return changed_.wait_for(lock, std::chrono::duration<double>(seconds),
                                 [&] { return done_; });
    }

    /// With `every_move`, a line for each root move rather than as many as the limits ask for.
    Report report(bool every_move = false) {
        const std::scoped_lock lock(mutex_);
        Report report;
        report.seconds = seconds_between(started_, done_ ? ended_ : Clock::now());
        if (!has_root_) {
            const bool over = board_ && board_->legal_moves().empty();
            const Proof proof = over ? Proof::of(board_->position().outcome()) : Proof();
            report.lines.push_back({{}, over ? proof.value() : kDrawn, proof, over});
            return report;
        }
        const std::size_t lines = every_move ? SIZE_MAX : limits_.lines;
        limits_.alpha_beta ? report_deep(report, lines) : report_playouts(report, lines);
        return report;
    }

private:
    using Clock = std::chrono::steady_clock;

    static constexpr int kPlayoutsPerSlice = 256;
    /// TensorFlow makes a playout at least a hundred times dearer.
    static constexpr int kQueuedPlayoutsPerSlice = 2;
    /// The solver starts as if batches had already taken this many seconds.
    static constexpr double kSolversHeadStart = 0.025;
    /// Alpha-beta's polls that take about as long as a slice of playouts.
    static constexpr float kPollsPerSlice = 4;
    static constexpr double kLongestIteration = 8;
    /// Reading the clock after every playout would cost a few percent.
    static constexpr int kPlayoutsPerCheck = 16;

    static double seconds_between(Clock::time_point from, Clock::time_point to) {
        return std::chrono::duration<double>(to - from).count();
    }

    Player on_the_clock(Player player) {
        player.is_late = [this] { return is_late(last_start_); };
        return player;
    }

    /// Alpha-beta's table lies where the graph's records would, so each has nearly all of it.
    void clear_memory() {
        mcts_.clear();
        if constexpr (HasAlphaBeta<G>) deep_.reset(mcts_.graph().records());
        has_played_out_ = false;
    }

    void report_playouts(Report& report, std::size_t lines) {
        const auto graph_lock = mcts_.hold_graph();
        std::vector<int> order = mcts_.root().ranking();
        std::ranges::stable_partition(order, [&](int index) { return index == chosen_; });
        order.resize(std::min(order.size(), lines));
        for (const int index : order) {
            report.lines.push_back(
                played_line(mcts_.graph(), *board_, mcts_.root(), index, findings_));
        }
        report.playouts = mcts_.playouts();
        report.depth = std::max(1, static_cast<int>(std::bit_width(report.playouts)) - 1);
        report.deepest = mcts_.deepest();
        report.usage = mcts_.graph().usage();
    }

    void report_deep([[maybe_unused]] Report& report, [[maybe_unused]] std::size_t lines) {
        if constexpr (HasAlphaBeta<G>) {
            const Deepening progress = deep_.progress();
            report.lines = deep_lines(progress, *board_, mcts_.root(), findings_);
            report.lines.resize(std::min(report.lines.size(), lines));
            report.playouts = deep_.nodes();
            report.depth = std::max(1, progress.depth);
            report.deepest = progress.deepest;
            report.usage = deep_.usage();
        }
    }

    /// What is proven about them all is proven about the position, unless the limits name them.
    typename G::MoveList root_moves() {
        typename G::MoveList moves;
        const bool wants_best = !limits_.moves && limits_.lines == 1;
        if (wants_best && mcts_.player().candidates) {
            // A weaker level samples its move, and should not stray far from the stones.
            if (list_candidates(board_->position(), moves) || limits_.handicapped) return moves;
        }
        moves.clear();
        for (const Move move : board_->legal_moves()) {
            if (!limits_.moves || std::ranges::count(*limits_.moves, move) > 0)
                moves.push_back(move);
        }
        return moves;
    }

    /// The index of the move to play.
    int choose() {
        const Root& root = mcts_.root();
        Move preferred = uses_solver() && !root.best_win() ? solver_.preferred() : kNoMove;
        if constexpr (HasTraps<G>) {
            if (mcts_.player().tactics && limits_.temperature <= 0) preferred = best_trap();
        }
        if (preferred != kNoMove) return root.index_of(preferred);
        Random random(limits_.seed ^ board_->search_key());
        return root.sample(limits_.temperature, limits_.prior_visits, random);
    }

    Move best_trap() {
        const std::vector<Move> moves = mcts_.root().equals();
        if (moves.size() < 2 || mcts_.player().queue) return kNoMove;
        const auto traps = Tactics<G>::traps(*board_, moves, mcts_.evaluator(), false);
        return traps.empty() ? kNoMove : traps.front().move;
    }

    void finish() {
        stop();
        if (thread_.joinable()) thread_.join();
    }

    void think() {
        if (has_root_) search();
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return stopped_ || !(limits_.infinite || pondering_); });
        if (has_root_ && !limits_.alpha_beta) chosen_ = choose();
        ended_ = Clock::now();
        done_ = true;
        changed_.notify_all();
    }

    void search() {
        const TimeManager time(limits_.time);
        const std::uint64_t limit = std::max<std::uint64_t>(1, limits_.playouts);
        start_solver();
        if constexpr (HasAlphaBeta<G>) {
            if (limits_.alpha_beta) return run_deep(limit, time);
        }
        mcts_.player().queue ? run_batches(limit, time) : run_playouts(limit, time);

        // Playouts stop at the first proof. The solver may still find a better move.
        const bool more = HasExactSolver<G> || mcts_.root().node().proof.get().is_win();
        for (std::uint64_t spent = mcts_.playouts();
             more && spent < limit && !must_end(time) && solve(1);) {
            spent += kPlayoutsPerSlice;
        }
    }

    void run_playouts(std::uint64_t limit, const TimeManager& time) {
        std::uint64_t next_check = 1;
        std::uint64_t last = 0;
        std::uint64_t next_slice = 0;
        mcts_.run(limit, limits_.lines, [&] {
            const std::uint64_t playouts = mcts_.playouts();
            // A graph that is too small for the path may let no playout end.
            if (playouts < next_check && playouts != std::exchange(last, playouts)) return true;
            next_check = playouts + kPlayoutsPerCheck;
            if (playouts >= next_slice) {
                next_slice = playouts + kPlayoutsPerSlice;
                solve(solver_.share(mcts_.root()));
            }
            return !must_end(time) && !is_solved();
        });
    }

    void run_deep(std::uint64_t limit, const TimeManager& time) {
        Root& root = mcts_.root();
        double last_start = time.last_iteration(1);
        const auto go_on = [&] {
            const bool solver_goes_on = solve(solver_.share(root) / kPollsPerSlice);
            if (!solver_goes_on && !findings_.empty() && limits_.lines == 1) return false;
            // Only after pondering can an iteration that began in time run on so long.
            return deep_.nodes() < limit && !is_late(time.deadline()) &&
                   !has_thought(kLongestIteration * last_start);
        };
        deep_.run(go_on, [&](const Deepening& progress) {
            const Deepening::Line& best = progress.lines.front();
            root.node().score.set(best.value.score);
            if (best.proof.is_win()) root.settle(root.index_of(best.moves.front()), best.proof);
            last_start =
                root.size() == 1 && time.has_clock() ? 0 : time.last_iteration(deep_.doubt());
            return progress.depth < limits_.depth && !has_thought(last_start) && go_on();
        });
    }

    /// A batch is slow, and only its rollouts can be cut short. So none starts that might pass the
    /// deadline, and on a clock the solver's share is one of time rather than of playouts.
    void run_batches(std::uint64_t limit, const TimeManager& time) {
        const Player& player = mcts_.player();
        const double margin = player.rollout_queue && player.rollout_mix > 0 ? 0.2 : 1.5;
        double batch_seconds = kSolversHeadStart;
        double solver_seconds = 0;
        std::uint64_t next_slice = 0;
        const auto let_solver_catch_up = [&] {
            const float share = solver_.share(mcts_.root());
            const auto is_behind = [&] {
                return std::isinf(time.deadline()) ? next_slice < mcts_.playouts()
                                                   : solver_seconds < share * batch_seconds;
            };
            for (bool more = true; more && is_behind() && !must_end(time);) {
                const auto slice_started = Clock::now();
                more = solve(share);
                solver_seconds += seconds_between(slice_started, Clock::now());
                next_slice += kQueuedPlayoutsPerSlice;
            }
        };

        last_start_ = time.deadline();
        let_solver_catch_up();
        if (is_solved()) return;
        auto batch_started = Clock::now();
        mcts_.run(limit, limits_.lines, [&] {
            const double seconds = seconds_between(batch_started, Clock::now());
            batch_seconds += seconds;
            last_start_ = std::min<double>(last_start_, time.deadline() - margin * seconds);
            let_solver_catch_up();
            batch_started = Clock::now();
            return !must_end(time) && !is_late(last_start_) && !is_solved();
        });
    }

    bool is_on_the_clock() const { return !pondering_ && !limits_.infinite; }

    bool is_late(double deadline) const {
        return stopped_ ||
               (is_on_the_clock() && seconds_between(clock_started_, Clock::now()) >= deadline);
    }

    /// Pondering counts towards the thought that a move deserves, but not against the clock.
    bool has_thought(double seconds) const {
        return is_on_the_clock() && seconds_between(started_, Clock::now()) >= seconds;
    }

    bool must_end(const TimeManager& time) {
        return is_late(time.deadline()) || (limits_.win_plies > 0 && mate_search_is_over()) ||
               (is_on_the_clock() && has_thought(time.target(mcts_.root())));
    }

    bool mate_search_is_over() {
        return mcts_.root().best_win() >= Proof::win(limits_.win_plies) ||
               (HasSolver<G> && solver_.finished());
    }

    bool is_solved() const { return HasExactSolver<G> && uses_solver() && solver_.finished(); }

    bool uses_solver() const {
        return limits_.win_plies > 0 ||
               (mcts_.player().tactics && !(HasExactSolver<G> && limits_.handicapped));
    }

    void start_solver() {
        if (!uses_solver()) return;
        std::unique_lock lock(mutex_);
        solver_.start(
            *board_, mcts_.root(),
            {limits_.lines > 1 || limits_.infinite, limits_.win_plies, limits_.alpha_beta});
        lock.unlock();
        solve(HasExactSolver<G> ? 1 : 0);
    }

    /// One slice of the solver. Returns whether it has more to do.
    bool solve(float share) {
        if (!uses_solver()) return false;
        Root& root = mcts_.root();
        solver_.work(root, share * kPlayoutsPerSlice);
        if (std::vector<Finding> found = solver_.findings(); found != findings_) {
            const std::scoped_lock lock(mutex_);
            for (const auto& [proof, moves] : found) {
                const int index = root.index_of(moves.front());
                root.settle(index, Proof::tighter(proof, root.link(index).proof.get()));
            }
            findings_ = std::move(found);
        }
        return !solver_.finished();
    }

    Mcts<G> mcts_;
    DeepSearch<G> deep_;
    RootSolver<G> solver_;
    /// Whether the graph has records.
    bool has_played_out_ = false;
    SearchLimits limits_;
    std::thread thread_;
    std::atomic<bool> stopped_ = false;
    std::atomic<bool> pondering_ = false;
    Clock::time_point started_;
    std::atomic<Clock::time_point> clock_started_;
    /// The latest time on the clock at which to ask a queue anything.
    std::atomic<double> last_start_ = 0;

    std::mutex mutex_;  // guards what follows
    std::condition_variable changed_;
    std::optional<TreeBoard<G>> board_;
    std::vector<Finding> findings_;
    Clock::time_point ended_;
    int chosen_ = kNoChild;
    bool has_root_ = false;
    bool done_ = true;
};

}  // namespace pyengines
