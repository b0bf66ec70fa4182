// One interface over the two kinds of solver that a game may have, or none.
#pragma once

#include <utility>

#include "search/finding.h"
#include "search/player.h"
#include "search/search_root.h"
#include "search/tactics.h"

namespace pyengines {

/// What a search asks of the game's solver.
struct SolverTask {
    /// Whether every root move is to be solved, rather than only the best.
    bool every_move = false;
    /// If above 0, only a win within this many plies matters.
    int win_plies = 0;
};

/// The share of a solver that matters more than the search does.
constexpr float kLeadingShare = 4;

/// For the games that have none.
template <Game G>
class SolverKind {
public:
    /// The solver's part of the search's memory.
    static std::size_t memory(const Player& /*player*/, std::size_t /*hash_bytes*/) { return 0; }
    SolverKind(const Player& /*player*/, int /*threads*/, std::size_t /*hash_bytes*/) {}

    void clear() {}
    void start(TreeBoard<G>& /*board*/, const SearchRoot& /*root*/, SolverTask /*task*/) {}
    /// Does about as much work as so many playouts.
    void work(const SearchRoot& /*root*/, float /*playouts*/) {}
    /// The work that it should get, relative to the search's.
    static float share(const SearchRoot& /*root*/) { return 0; }
    static bool finished() { return true; }
    static std::vector<Finding> findings() { return {}; }
    /// The move to play among those with the same result, or kNoMove.
    static Move preferred() { return kNoMove; }
};

/// For a solver that looks for the shortest win.
template <Game G>
    requires(HasSolver<G> && !HasExactSolver<G>)
class SolverKind<G> {
public:
    static std::size_t memory(const Player& /*player*/, std::size_t /*hash_bytes*/) { return 0; }
    SolverKind(const Player& player, int /*threads*/, std::size_t /*hash_bytes*/)
        : usual_share_(player.parameters.solver_share) {}

    void clear() { solver_.clear(); }

    void start(TreeBoard<G>& board, const SearchRoot& root, SolverTask task) {
        solver_.start(board, root.moves());
        task_ = task;
        if (task.win_plies > 0) solver_.limit_plies(task.win_plies);
        credit_ = 0;
    }

    void work(const SearchRoot& root, float playouts) {
        if (const Proof known = root.best_win()) solver_.limit_plies(known.plies());
        // Each slice first walks back to where the last one stopped, so short ones get nowhere.
        credit_ += playouts;
        if (credit_ < kShortestSlice) return;
        solver_.advance(static_cast<int>(std::exchange(credit_, 0) * Solver::kNodesPerPlayout));
    }

    float share(const SearchRoot& root) const {
        if (task_.win_plies > 0) return kLeadingShare;
        return root.needs_solver() ? 0.5F : usual_share_;
    }

    bool finished() const { return solver_.finished(); }

    std::vector<Finding> findings() const {
        if (solver_.line().empty()) return {};
        return {{Proof::win(solver_.plies()), solver_.line()}};
    }

    static Move preferred() { return kNoMove; }

private:
    using Solver = typename Tactics<G>::Solver;

    static constexpr float kShortestSlice = 128;

    Solver solver_;
    float usual_share_;
    SolverTask task_;
    float credit_ = 0;
};

/// For a solver that finds any position's result.
template <Game G>
    requires HasExactSolver<G>
class SolverKind<G> {
public:
    static std::size_t memory(const Player& player, std::size_t hash_bytes) {
        return player.tactics ? std::bit_floor(hash_bytes / 2) : 0;
    }

    SolverKind(const Player& player, int threads, std::size_t hash_bytes)
        : solver_(Tactics<G>::make_solver(memory(player, hash_bytes), player, threads)) {}

    void clear() { solver_.clear(); }

    void start(TreeBoard<G>& board, const SearchRoot& root, SolverTask task) {
        solver_.start(board.position(), root.moves(), task.every_move);
    }

    void work(const SearchRoot& root, float playouts) {
        solver_.advance(static_cast<int>(playouts * Solver::kNodesPerPlayout), root.ranking());
    }

    void with_helpers(const std::function<void()>& work) { solver_.with_helpers(work); }

    static float share(const SearchRoot& /*root*/) { return kLeadingShare; }
    bool finished() const { return solver_.finished(); }
    std::vector<Finding> findings() const { return solver_.findings(); }
    Move preferred() const { return solver_.preferred(); }

private:
    using Solver = typename Tactics<G>::Solver;

    Solver solver_;
};

}  // namespace pyengines
