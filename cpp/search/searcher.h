#pragma once

#include <condition_variable>
#include <mutex>
#include <system_error>

#include "base/memory.h"
#include "base/thread_pool.h"
#include "search/search.h"
#include "search/tablebase_verdicts.h"

namespace pyengines {

/// Runs one search at a time in the background. It owns what all searches share: the clock, the
/// memory and the game's solver.
/// `stop`, `ponder_hit`, `wait` and `report` may be called from any thread.
template <Game G>
class Searcher {
public:
    /// Null for a method that the game or the player cannot use. MCTS then stands in.
    using MakeSearch = std::unique_ptr<Search<G>> (*)(Method, const SearchContext&);

    Searcher(const Player& player, int threads, std::size_t bytes, MakeSearch make_search)
        : player_(player),
          memory_(std::max(bytes - RootSolver<G>::memory(player, bytes),
                           threads * kLeastBytesPerThread)),
          solver_(player, threads, bytes) {
        const SearchContext context{player, threads, memory_.span(), clock_};
        mcts_ = make_search(Method::kMcts, context);
        alpha_beta_ = make_search(Method::kAlphaBeta, context);
    }

    ~Searcher() { finish(); }
    Searcher(const Searcher&) = delete;
    Searcher& operator=(const Searcher&) = delete;

    void clear() {
        finish();
        if (search_ != nullptr) search_->clear();
        solver_.clear();
    }

    void start(const TreeBoard<G>& board, const SearchLimits& limits) {
        finish();
        const std::scoped_lock lock(mutex_);
        clock_.start(limits.infinite, limits.ponder);
        limits_ = limits;
        board_ = board;
        board_->mark_root();
        solver_.forget_findings();
        switch_to(limits.method == Method::kAlphaBeta && alpha_beta_ ? *alpha_beta_ : *mcts_);

        typename G::MoveList moves = root_moves();
        probe_tablebases(moves);
        has_root_ = !moves.empty();
        if (has_root_) search_->set_root(*board_, moves, limits_);
        if (thread_.start([this, root = *board_](int) mutable { think(root); }) == 0) {
            throw std::system_error(
                std::make_error_code(std::errc::resource_unavailable_try_again));
        }
        done_ = false;
    }

    void stop() {
        const std::scoped_lock lock(mutex_);
        clock_.stop();
        changed_.notify_all();
    }

    void ponder_hit() {
        const std::scoped_lock lock(mutex_);
        clock_.ponder_hit();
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
        const std::size_t lines = every_move ? SIZE_MAX : limits_.lines;
        const auto findings_lock = solver_.hold_findings();
        Report report = has_root_ ? search_->report(*board_, verdicts_.empty() ? lines : SIZE_MAX,
                                                    solver_.findings())
                                  : report_without_moves();
        if constexpr (HasTablebases<G>) apply_tablebases(report, lines);
        report.seconds = done_ ? seconds_ : clock_.seconds();
        return report;
    }

private:
    /// Changing from one search to the other forgets what the first had learned.
    void switch_to(Search<G>& search) {
        if (search_ == &search) return;
        if (search_ != nullptr) search_->clear();
        search.take_memory(search_ != nullptr ? search_->written_bytes() : 0);
        search_ = &search;
    }

    /// What is proven about them all is proven about the position, unless the limits name them.
    typename G::MoveList root_moves() {
        typename G::MoveList moves;
        if (!limits_.moves && limits_.lines == 1 && player_.candidates) {
            // A weaker level samples its move, and should not stray far from the stones.
            if (list_candidates(board_->position(), moves) || limits_.handicapped) return moves;
        }
        moves.clear();
        for (const Move move : board_->legal_moves()) {
            if (!limits_.moves || std::ranges::count(*limits_.moves, move) > 0) {
                moves.push_back(move);
            }
        }
        return moves;
    }

    /// A weaker level should not end its games perfectly, and the tables know nothing of the
    /// shortest win.
    void probe_tablebases([[maybe_unused]] typename G::MoveList& moves) {
        if constexpr (HasTablebases<G>) {
            const bool probes = !limits_.handicapped && limits_.win_plies == 0;
            notes_.clear();
            verdicts_ =
                probes ? Tactics<G>::probe_root(player_, *board_, moves) : TablebaseVerdicts();
            verdicts_.narrow(moves, limits_.lines);
            limits_.probes_tablebases = probes && !verdicts_.make_progress();
        }
    }

    void apply_tablebases(Report& report, std::size_t lines) {
        verdicts_.correct(report);
        report.lines.resize(std::min(report.lines.size(), lines));
        for (Line& line : report.lines) {
            if (!verdicts_.empty() && !line.proof)
                Tactics<G>::cut_at_mistake(player_, board_->position(), line.moves);
        }
        std::ranges::move(Tactics<G>::take_notes(player_), std::back_inserter(notes_));
        report.notes = notes_;
    }

    /// `root` is its own copy, since `report` plays moves on the other.
    void think(TreeBoard<G>& root) {
        if (has_root_) {
            solver_.start(root, *search_, limits_);
            search_->run(TimeManager(limits_.time), solver_);
        }
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return clock_.is_stopped() || clock_.is_on_the_clock(); });
        if (has_root_) search_->choose_move(*board_, solver_);
        seconds_ = clock_.seconds();
        done_ = true;
        changed_.notify_all();
    }

    void finish() {
        stop();
        thread_.wait();
    }

    Report report_without_moves() {
        const bool over = board_ && board_->legal_moves().empty();
        const Proof proof = over ? Proof::of(board_->position().outcome()) : Proof();
        return {.lines = {{{}, over ? proof.value() : kDrawn, proof, over}}};
    }

    Player player_;
    Pages memory_;
    SearchClock clock_;
    RootSolver<G> solver_;
    std::unique_ptr<Search<G>> mcts_;
    std::unique_ptr<Search<G>> alpha_beta_;
    SearchLimits limits_;
    ThreadPool thread_{1};

    std::mutex mutex_;  // guards what follows
    std::condition_variable changed_;
    /// The one that has the memory; none before the first search.
    Search<G>* search_ = nullptr;
    std::optional<TreeBoard<G>> board_;
    TablebaseVerdicts verdicts_;
    std::vector<std::string> notes_;
    double seconds_ = 0;
    bool has_root_ = false;
    bool done_ = true;
};

}  // namespace pyengines
