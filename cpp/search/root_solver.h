#pragma once

#include <functional>
#include <mutex>
#include <span>

#include "search/report.h"
#include "search/solver_kinds.h"

namespace pyengines {

/// Runs the game's solver on the root, in slices that a search grants between its own work, and
/// passes each proof on to that search. Another thread may only hold and read its findings.
template <Game G>
class RootSolver {
public:
    /// A slice with a share of 1 takes about as long as so many playouts.
    static constexpr int kPlayoutsPerSlice = 256;

    /// The solver's part of `Hash`.
    static std::size_t memory(const Player& player, std::size_t hash_bytes) {
        return SolverKind<G>::memory(player, hash_bytes);
    }

    RootSolver(const Player& player, int threads, std::size_t hash_bytes)
        : solver_(player, threads, hash_bytes),
          has_tactics_(player.tactics),
          is_batched_(player.queue != nullptr) {
        clear();
    }

    void clear() { solver_.clear(); }

    void forget_findings() {
        const std::scoped_lock lock(mutex_);
        findings_.clear();
    }

    /// Runs the first slice too.
    void start(TreeBoard<G>& board, SearchRoot& root, const SearchLimits& limits) {
        root_ = &root;
        is_on_ =
            limits.win_plies > 0 || (has_tactics_ && !(HasExactSolver<G> && limits.handicapped));
        if (!is_on_) return;
        solver_.start(board, root, {limits.lines > 1 || limits.infinite, limits.win_plies});
        run_slice(HasExactSolver<G> ? 1 : 0);
    }

    /// An exact solver makes better use of the other threads than a search does, unless that needs
    /// them to fill batches.
    bool takes_helpers() const {
        return HasExactSolver<G> && is_on_ && !is_batched_ && !solver_.finished();
    }
    /// Calls `search`, and meanwhile has them solve if it takes them.
    void with_helpers(const std::function<void()>& search) {
        if constexpr (HasExactSolver<G>) {
            if (takes_helpers()) return solver_.with_helpers(search);
        }
        search();
    }

    /// The work that it should get, relative to the search's.
    float share() const { return solver_.share(*root_); }

    /// Returns whether it has more to do.
    bool run_slice(float share) {
        if (!is_on_) return false;
        solver_.work(*root_, share * kPlayoutsPerSlice);
        if (std::vector<Finding> found = solver_.findings(); found != findings_) {
            const std::scoped_lock lock(mutex_);
            findings_ = std::move(found);
            for (const auto& [proof, moves] : findings_) root_->add_proof(moves.front(), proof);
        }
        return !solver_.finished();
    }

    /// Whether there is no shorter win to find.
    bool has_finished() const { return HasSolver<G> && solver_.finished(); }
    /// Whether it knows all that a search could find.
    bool has_solved() const { return HasExactSolver<G> && is_on_ && solver_.finished(); }
    /// The move to play among those with the same result, or kNoMove.
    Move preferred() const { return is_on_ ? solver_.preferred() : kNoMove; }

    /// While this is held, the findings and the proofs that they gave the root stay as they are.
    std::unique_lock<std::mutex> hold_findings() const { return std::unique_lock(mutex_); }
    std::span<const Finding> findings() const { return findings_; }

private:
    SolverKind<G> solver_;
    bool has_tactics_;
    bool is_batched_;
    bool is_on_ = false;
    SearchRoot* root_ = nullptr;
    mutable std::mutex mutex_;
    std::vector<Finding> findings_;
};

}  // namespace pyengines
