#pragma once

#include <utility>

#include "search/player.h"
#include "search/root.h"
#include "tactics/finding.h"
#include "tactics/tactics.h"

namespace pyengines {

/// What a search asks of the game's solver.
struct SolverTask {
    /// Whether every root move is to be solved, rather than only the best.
    bool every_move = false;
    /// If above 0, only a win within this many plies matters.
    int win_plies = 0;
};

/// Runs a game's solver in slices between playouts. This is for the games that have none.
template <Game G>
class RootSolver {
public:
    static std::size_t memory(const Player& /*player*/, std::size_t /*hash_bytes*/) { return 0; }
    RootSolver(const Player& /*player*/, std::size_t /*hash_bytes*/) {}

    void clear() {}
    void start(TreeBoard<G>& /*board*/, const Root& /*root*/, SolverTask /*task*/) {}
    void work(const Root& /*root*/, float /*playouts*/) {}
    static float share(const Root& /*root*/) { return 0; }
    static bool finished() { return true; }
    static std::vector<Finding> findings() { return {}; }
    static Move preferred() { return kNoMove; }
};

template <Game G>
    requires HasSolver<G>
class RootSolver<G> {
public:
    /// The solver's part of the search's memory.
    static std::size_t memory(const Player& player, std::size_t hash_bytes) {
        return HasExactSolver<G> && player.tactics ? std::bit_floor(hash_bytes / 2) : 0;
    }

    RootSolver(const Player& player, std::size_t hash_bytes)
        : solver_(make_solver(player, hash_bytes)), parameters_(player.parameters) {}

    void clear() { solver_.clear(); }

    void start(TreeBoard<G>& board, const Root& root, SolverTask task) {
        std::vector<Move> moves(root.size());
        for (int i = 0; i < root.size(); ++i) moves[i] = root.move(i);
        if constexpr (HasExactSolver<G>) {
            solver_.start(board.position(), moves, task.every_move);
        } else {
            solver_.start(board, moves);
            if (task.win_plies > 0) solver_.limit_plies(task.win_plies);
        }
        task_ = task;
        credit_ = 0;
    }

    /// The work that it should get, relative to the playouts'.
    float share(const Root& root) const {
        if (HasExactSolver<G> || task_.win_plies > 0) return 4;
        return root.node().score.get() > 0.8F ? 0.5F : parameters_.solver_share;
    }

    /// Does about as much work as so many playouts.
    void work(const Root& root, float playouts) {
        if constexpr (HasExactSolver<G>) {
            std::vector<Move> ranking;
            for (const int index : root.ranking()) ranking.push_back(root.move(index));
            solver_.advance(nodes(playouts), ranking);
        } else {
            if (const Proof known = root.best_win()) solver_.limit_plies(known.plies());
            // Each slice first walks back to where the last one stopped, so short ones get nowhere.
            credit_ += playouts;
            if (credit_ >= kShortestSlice) solver_.advance(nodes(std::exchange(credit_, 0)));
        }
    }

    bool finished() const { return solver_.finished(); }

    std::vector<Finding> findings() const {
        if constexpr (HasExactSolver<G>) {
            return solver_.findings();
        } else {
            const std::vector<Move>& line = solver_.line();
            if (line.empty()) return {};
            return {{Proof::win(solver_.plies()), line}};
        }
    }

    /// The move to play among those with the same result, or kNoMove.
    Move preferred() const {
        if constexpr (HasExactSolver<G>) return solver_.preferred();
        return kNoMove;
    }

private:
    using Solver = typename Tactics<G>::Solver;

    static constexpr float kShortestSlice = 128;

    static Solver make_solver(const Player& player, std::size_t hash_bytes) {
        if constexpr (HasExactSolver<G>) {
            return Solver(memory(player, hash_bytes), player.book);
        } else {
            return Solver();
        }
    }

    static int nodes(float playouts) {
        return static_cast<int>(playouts * Solver::kNodesPerPlayout);
    }

    Solver solver_;
    SearchParameters parameters_;
    SolverTask task_;
    float credit_ = 0;
};

}  // namespace pyengines
