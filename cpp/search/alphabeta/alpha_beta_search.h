#pragma once

#include "search/alphabeta/lazy_smp.h"
#include "search/priors.h"
#include "search/search.h"

namespace pyengines::alphabeta {

/// Alpha-beta on a clock, beside the game's solver.
template <Game G>
class AlphaBetaSearch final : public Search<G> {
public:
    explicit AlphaBetaSearch(const SearchContext& context)
        : clock_(context.clock),
          memory_(context.memory),
          root_temperature_(context.player.parameters.root_temperature),
          threads_(context.player, context.threads, table_) {}

    void take_memory(std::size_t /*foreign_bytes*/) override {
        table_.reset(memory_);
        earlier_bytes_ = 0;
    }
    std::size_t written_bytes() const override { return std::max(earlier_bytes_, table_.bytes()); }
    void clear() override {
        earlier_bytes_ = written_bytes();
        table_.reset(memory_);
        threads_.clear();
    }

    void set_root(const TreeBoard<G>& board, const typename G::MoveList& moves,
                  const SearchLimits& limits) override {
        limits_ = &limits;
        best_win_ = {};
        is_won_ = false;
        chosen_ = kNoMove;
        TreeBoard<G> root = board;
        candidates_ = root_candidates(root, moves, threads_.evaluator(), root_temperature_);
        drawing_moves_.clear();
        for (const Move move : moves) {
            if (draws_at_once(root, move)) drawing_moves_.push_back(move);
        }
        table_.begin_search();
        threads_.set_root(board, this->moves(), limits);
    }

    void run(const TimeManager& time, RootSolver<G>& solver) override {
        double soft_limit = time.soft_limit(kSoftShare);
        const auto has_time = [&] { return !clock_.is_past_hard_limit(time.hard_limit()); };
        const auto go_on = [&] {
            // Only after pondering can an iteration that began in time run on so long.
            return run_solver(solver) && !clock_.is_past_soft_limit(kLongestIteration * soft_limit);
        };
        int proving_iterations = 0;
        const auto go_deeper = [&](const Iteration& iteration) {
            const Iteration::Line& best = iteration.lines.front();
            add_proof(best.moves.front(), best.proof);
            is_won_ = best.value.score >= Proof::kWinScore;
            proving_iterations = best.proof ? proving_iterations + 1 : 0;
            if (wants_one_move() && proving_iterations >= Tactics<G>::Pvs::kProvingIterations)
                return false;
            const bool is_forced = candidates_.size() == 1 && time.has_clock();
            soft_limit = is_forced ? 0 : time.soft_limit(kSoftShare * threads_.time_scale());
            return !has_answered_mate(iteration, solver) &&
                   !clock_.is_past_soft_limit(soft_limit) && has_time() && go_on();
        };
        threads_.run({has_time, go_on, go_deeper});

        // Alpha-beta can run out of depth before the solver has its answer.
        const bool is_exhausted =
            threads_.progress().depth < limits_->depth && threads_.nodes() < limits_->nodes;
        while (limits_->win_plies > 0 && is_exhausted && !has_wanted_win() && has_time() &&
               !clock_.is_past_soft_limit(soft_limit) && solver.run_slice(1)) {
        }
    }

    /// In a lost game, the game may prefer another of the moves that last about as long.
    void choose_move([[maybe_unused]] TreeBoard<G>& board,
                     const RootSolver<G>& /*solver*/) override {
        if constexpr (BreaksTies<G>) {
            const Iteration iteration = threads_.progress();
            const Proof longest = iteration.lines.front().proof;
            if (!longest.is_loss()) return;
            std::vector<Move> tied;
            for (const auto& line : iteration.lines) {
                const bool lasts = line.proof.plies() + kTiedPlies >= longest.plies();
                if (lasts && line.bound == ScoreBound::kExact && std::ssize(tied) < kMostTied) {
                    tied.push_back(line.moves.front());
                }
            }
            chosen_ = Tactics<G>::break_tie(board, tied, threads_.evaluator());
        }
    }

    /// A solver's win comes first, unless alpha-beta has played out a quicker one.
    Report report(TreeBoard<G>& board, std::size_t most_lines,
                  std::span<const Finding> findings) override {
        const Iteration iteration = threads_.progress();
        std::vector<Line> lines;
        for (const auto& [moves, value, proof, nodes, bound] : iteration.lines) {
            const bool draws = std::ranges::count(drawing_moves_, moves.front()) > 0;
            const float prior =
                std::ranges::find(candidates_, moves.front(), &Candidate::move)->prior();
            const bool proven = draws || proof || std::abs(value.score) >= Proof::kWinScore;
            lines.push_back(with_verified_proof({moves, draws ? kDrawn : value, proof, proven,
                                                 nodes, prior, proven ? ScoreBound::kExact : bound},
                                                board));
        }
        std::ranges::stable_partition(
            lines, [&](const Line& line) { return line.moves.front() == chosen_; });
        for (const auto& [proof, moves] : findings) {
            if (proof < lines.front().proof) continue;
            const auto own = std::ranges::find(lines, moves.front(),
                                               [](const Line& line) { return line.moves.front(); });
            *own = {moves, proof.value(), proof, true, own->visits, own->prior};
            std::rotate(lines.begin(), own, own + 1);
        }
        lines.resize(std::min(lines.size(), most_lines));
        return {.lines = std::move(lines),
                .nodes = threads_.nodes(),
                .depth = std::max(1, iteration.depth),
                .seldepth = iteration.seldepth,
                .hashfull = table_.hashfull(),
                .tablebase_hits = threads_.tablebase_hits()};
    }

    std::vector<Move> moves() const override {
        std::vector<Move> moves(candidates_.size());
        std::ranges::transform(candidates_, moves.begin(), &Candidate::move);
        return moves;
    }
    std::vector<Move> ranking() const override {
        std::vector<Move> moves;
        for (const auto& line : threads_.progress().lines) moves.push_back(line.moves.front());
        return moves;
    }
    Proof best_win() const override { return best_win_; }
    /// It finds wins by itself, and needs help only to shorten them.
    bool needs_solver() const override { return is_won_ || best_win_; }
    void add_proof(Move /*move*/, Proof proof) override {
        if (proof.is_win()) best_win_ = std::max(best_win_, proof);
    }

private:
    /// Of a move's usual time: no iteration starts after it.
    static constexpr double kSoftShare = 0.68;
    /// In soft limits.
    static constexpr double kLongestIteration = 8;
    /// The polls that take about as long as one of the solver's slices.
    static constexpr float kPollsPerSlice = 4;
    /// Of the solver's usual share. Alpha-beta is less blind to forced wins than MCTS is.
    static constexpr float kSolversPart = 0.25F;
    /// Once a win is ruled out, the plies beyond it to search for a move and a score.
    static constexpr int kDepthWithoutWin = 10;

    bool wants_one_move() const {
        return limits_->lines == 1 && limits_->win_plies == 0 && !limits_->infinite;
    }

    bool has_wanted_win() const {
        return limits_->win_plies > 0 && best_win_ >= Proof::win(limits_->win_plies);
    }

    /// Whether a search for a win within so many plies is over.
    bool has_answered_mate(const Iteration& iteration, const RootSolver<G>& solver) const {
        const int depth = kDepthWithoutWin + std::min(limits_->win_plies, kDepthWithoutWin);
        return has_wanted_win() ||
               (limits_->win_plies > 0 && solver.has_finished() && iteration.depth >= depth);
    }

    /// Gives it its share of one poll's time. Returns whether the search still has a purpose.
    bool run_solver(RootSolver<G>& solver) {
        const float part = needs_solver() || limits_->win_plies > 0 ? 1 : kSolversPart;
        const bool goes_on = solver.run_slice(part * solver.share() / kPollsPerSlice);
        if (limits_->lines > 1 || solver.findings().empty()) return true;
        return goes_on && !has_wanted_win();
    }

    const SearchClock& clock_;
    std::span<std::byte> memory_;
    /// The most that the TT has held before it was last emptied.
    std::size_t earlier_bytes_ = 0;
    float root_temperature_;
    TranspositionTable table_;
    LazySmp<G> threads_;
    const SearchLimits* limits_ = nullptr;
    std::vector<Candidate> candidates_;
    std::vector<Move> drawing_moves_;
    Proof best_win_;
    bool is_won_ = false;
    Move chosen_ = kNoMove;
};

}  // namespace pyengines::alphabeta
