#pragma once

#include <mutex>
#include <utility>

#include "base/relaxed.h"
#include "base/thread_pool.h"
#include "search/alphabeta/iterative_deepening.h"
#include "search/player.h"

namespace pyengines::alphabeta {

/// Lazy SMP: every thread searches the whole tree, and they help each other only through the
/// transposition table. The main thread reports, and at the end they all vote on the move.
template <Game G>
class LazySmp {
public:
    /// A search goes on while these say yes.
    struct Hooks {
        /// Every thread asks it each few hundred nodes, since the main one may lack a core.
        std::function<bool()> has_time;
        /// The main thread asks it as often.
        std::function<bool()> go_on;
        /// The main thread asks it after each iteration.
        std::function<bool(const Iteration&)> go_deeper;
    };

    LazySmp(const Player& player, int threads, TranspositionTable& table)
        : table_(table), helpers_(threads - 1) {
        for (int i = 0; i < threads; ++i) {
            threads_.push_back(std::make_unique<Thread>(player, table));
        }
        clear();
    }

    /// Forgets each thread's histories.
    void clear() {
        for (auto& thread : threads_) thread->pvs.clear();
    }

    /// `moves` are legal and not empty, the likeliest first.
    void set_root(const TreeBoard<G>& board, std::vector<Move> moves, const SearchLimits& limits) {
        board_ = board;
        moves_ = std::move(moves);
        limits_ = limits;
        finished_ = false;
        nodes_.set(0);
        tablebase_hits_.set(0);
        grown_for_.set(0);
        for (auto& thread : threads_) thread->has_started = false;
        start(main_thread());
        publish(main_thread());
    }

    void run(Hooks hooks) {
        hooks_ = std::move(hooks);
        helpers_.run_beside([this] { lead(); }, [this](int index) { help(*threads_[index]); });
        publish(elected());
    }

    /// The main thread's, for use while it does not search.
    Evaluator<G>& evaluator() { return *main_thread().evaluator; }
    double time_scale() { return main_thread().deepening.time_scale(); }

    // Any thread may call these.
    Iteration progress() const {
        const std::scoped_lock lock(mutex_);
        return progress_;
    }
    std::uint64_t nodes() const { return nodes_.get(); }
    std::uint64_t tablebase_hits() const { return tablebase_hits_.get(); }

private:
    using Pvs = typename Tactics<G>::Pvs;

    struct Thread {
        Thread(const Player& player, TranspositionTable& table)
            : evaluator(player.make_evaluator<G>()),
              pvs(table, *evaluator, player),
              deepening(pvs) {}

        std::unique_ptr<Evaluator<G>> evaluator;
        Pvs pvs;
        IterativeDeepening<G, Pvs> deepening;
        bool has_started = false;
        /// What it has added to the totals.
        std::uint64_t counted_nodes = 0;
        std::uint64_t counted_hits = 0;
    };

    /// The table's size is on a cache line that every probe reads, so it seldom changes.
    static constexpr std::uint64_t kNodesPerGrowth = 8192;

    Thread& main_thread() { return *threads_.front(); }

    void start(Thread& thread) {
        thread.has_started = true;
        thread.counted_nodes = thread.counted_hits = 0;
        thread.deepening.start(*board_, moves_, limits_, [this, &thread] { return poll(thread); });
    }

    bool may_deepen(const Thread& thread) const {
        return !finished_ && thread.deepening.depth() < limits_.depth;
    }

    void lead() {
        Thread& thread = main_thread();
        while (thread.deepening.deepen()) {
            publish(thread);
            if (!hooks_.go_deeper(progress_) || !may_deepen(thread)) break;
        }
        finished_ = true;
        count(thread);
    }

    void help(Thread& thread) {
        if (finished_) return;
        start(thread);
        while (thread.deepening.deepen() && may_deepen(thread)) {
        }
        count(thread);
    }

    void count(Thread& thread) {
        const Pvs& pvs = thread.pvs;
        nodes_.add(pvs.nodes() - std::exchange(thread.counted_nodes, pvs.nodes()));
        tablebase_hits_.add(pvs.tablebase_hits() -
                            std::exchange(thread.counted_hits, pvs.tablebase_hits()));
    }

    bool poll(Thread& thread) {
        count(thread);
        grow_table();
        const bool leads = &thread == &main_thread();
        if (nodes() >= limits_.nodes || !hooks_.has_time() || (leads && !hooks_.go_on()))
            finished_ = true;
        return !finished_;
    }

    /// Whichever thread finds it due does it, or many threads would keep the main one from
    /// searching.
    void grow_table() {
        if (nodes() < grown_for_.get() + kNodesPerGrowth) return;
        if (const std::unique_lock lock(growth_mutex_, std::try_to_lock); lock) {
            const std::uint64_t more = nodes() - grown_for_.get();
            grown_for_.add(more);
            table_.grow(more);
        }
    }

    Thread& elected() {
        std::vector<Thread*> voters;
        std::vector<Vote> votes;
        for (auto& thread : threads_) {
            if (!thread->has_started || thread->deepening.depth() == 0) continue;
            voters.push_back(thread.get());
            votes.push_back(thread->deepening.vote());
        }
        return voters.empty() || limits_.lines > 1 ? main_thread() : *voters[elect(votes)];
    }

    void publish(const Thread& thread) {
        Iteration progress = thread.deepening.progress();
        progress.depth = std::max(progress.depth, main_thread().deepening.depth());
        const std::scoped_lock lock(mutex_);
        progress_ = std::move(progress);
    }

    TranspositionTable& table_;
    std::vector<std::unique_ptr<Thread>> threads_;
    ThreadPool helpers_;
    std::optional<TreeBoard<G>> board_;
    std::vector<Move> moves_;
    SearchLimits limits_;
    Hooks hooks_;
    std::atomic<bool> finished_ = false;
    alignas(kCacheLine) Relaxed<std::uint64_t> nodes_;
    Relaxed<std::uint64_t> tablebase_hits_;
    Relaxed<std::uint64_t> grown_for_;
    std::mutex growth_mutex_;
    mutable std::mutex mutex_;
    Iteration progress_;
};

}  // namespace pyengines::alphabeta
