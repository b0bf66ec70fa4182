#pragma once

#include <condition_variable>
#include <mutex>

#include "base/thread_pool.h"
#include "games/connect4/search/null_window_search.h"

namespace pyengines::connect4 {

/// Finds exact scores by searches with a null window.
///
/// Work is done on an allowance of nodes. When that runs out, a method returns false and leaves the
/// bounds that it has so far. The same call goes on from there.
class Prover {
public:
    Prover(std::size_t bytes, std::shared_ptr<const Book> book, int threads = 1);

    void clear();
    /// Only the calling thread's nodes count.
    void allow(std::uint64_t nodes) { node_limit_ = lead_.nodes() + nodes; }
    std::uint64_t nodes() const { return lead_.nodes(); }

    /// Calls `work`. Until that returns, the other threads join in each long test that it starts,
    /// and go on while the test is paused.
    void with_helpers(const std::function<void()>& work);

    /// What is known without a search. The other methods narrow this.
    Bounds recall(const SolverPosition& state) const;
    /// Until the bounds tell whether the score reaches `target`.
    bool test(const SolverPosition& state, int target, Bounds& bounds);
    /// Until they tell who wins.
    bool decide(const SolverPosition& state, Bounds& bounds);
    /// Until they meet.
    bool solve(const SolverPosition& state, Bounds& bounds);

    void note_results(std::uint64_t nodes) { lead_.note_results(nodes); }
    Book take_notes() { return lead_.take_notes(); }

private:
    struct Task {
        NullWindowSearch::Node root;
        int target;
    };

    /// With no task, the helpers end.
    void post(std::optional<Task> task);
    void help(std::uint64_t seen);

    KnownBounds known_;
    std::unique_ptr<BusyTable> busy_;
    NullWindowSearch lead_;
    std::uint64_t node_limit_ = std::numeric_limits<std::uint64_t>::max();
    bool is_test_posted_ = false;

    ThreadPool helpers_;
    std::mutex mutex_;
    std::condition_variable posted_;
    std::optional<Task> task_;
    Relaxed<std::uint64_t> posts_;
};

}  // namespace pyengines::connect4
