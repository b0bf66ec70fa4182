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
        TreeBoard<G> root = board;
        candidates_ = root_candidates(root, moves, threads_.evaluator(), root_temperature_);
        drawing_moves_.clear();
        for (const Move move : moves) {
            if (draws_at_once(root, move)) drawing_moves_.push_back(move);
        }
        table_.begin_search();
        threads_.set_root(board, this->moves(), limits.lines);
    }

    void run(const TimeManager& time, RootSolver<G>& solver) override {
        double soft_limit = time.soft_limit(kSoftShare);
        const auto go_on = [&] {
            const bool solver_goes_on = solver.run_slice(solver.share() / kPollsPerSlice);
            if (!solver_goes_on && limits_->lines == 1 && !solver.findings().empty()) return false;
            // Only after pondering can an iteration that began in time run on so long.
            return threads_.nodes() < std::max<std::uint64_t>(1, limits_->nodes) &&
                   !clock_.is_past_hard_limit(time.hard_limit()) &&
                   !clock_.is_past_soft_limit(kLongestIteration * soft_limit);
        };
        threads_.run(go_on, [&](const Iteration& iteration) {
            const Iteration::Line& best = iteration.lines.front();
            add_proof(best.moves.front(), best.proof);
            const bool is_forced = candidates_.size() == 1 && time.has_clock();
            soft_limit = is_forced ? 0 : time.soft_limit(kSoftShare * threads_.time_scale());
            return iteration.depth < limits_->depth && !clock_.is_past_soft_limit(soft_limit) &&
                   go_on();
        });
    }

    /// A solver's win comes first, unless alpha-beta has played out a quicker one.
    Report report(TreeBoard<G>& board, std::size_t most_lines,
                  std::span<const Finding> findings) override {
        const Iteration iteration = threads_.progress();
        std::vector<Line> lines;
        for (const auto& [moves, value, proof, nodes] : iteration.lines) {
            const bool draws = std::ranges::count(drawing_moves_, moves.front()) > 0;
            const float prior =
                std::ranges::find(candidates_, moves.front(), &Candidate::move)->prior();
            lines.push_back(with_verified_proof(
                {moves, draws ? kDrawn : value, proof, proof || draws, nodes, prior}, board));
        }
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
                .hashfull = table_.hashfull()};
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
    bool needs_solver() const override { return bool{best_win_}; }
    void add_proof(Move /*move*/, Proof proof) override {
        if (proof.is_win()) best_win_ = std::max(best_win_, proof);
    }

private:
    /// Of a move's usual time: no iteration starts after it.
    static constexpr double kSoftShare = 0.8;
    /// In soft limits.
    static constexpr double kLongestIteration = 8;
    /// The polls that take about as long as one of the solver's slices.
    static constexpr float kPollsPerSlice = 4;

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
};

}  // namespace pyengines::alphabeta
