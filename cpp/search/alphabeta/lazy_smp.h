#pragma once

#include <mutex>

#include "base/parallel.h"
#include "base/relaxed.h"
#include "search/alphabeta/iterative_deepening.h"
#include "search/alphabeta/transposition_table.h"
#include "search/player.h"

namespace pyengines::alphabeta {

/// Lazy SMP: every thread searches the whole tree, and they help each other only through the
/// transposition table. Only the main thread's moves count.
template <Game G>
class LazySmp {
public:
    LazySmp(const Player& player, int threads, TranspositionTable& table) : table_(table) {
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
    void set_root(const TreeBoard<G>& board, std::vector<Move> moves, int lines) {
        board_ = board;
        moves_ = std::move(moves);
        lines_ = lines;
        finished_ = false;
        nodes_.set(0);
        grown_for_ = 0;
        start(*threads_.front(), [this] { return poll(); });
        publish();
    }

    /// Searches until `go_on` or `go_deeper` returns false. The calling thread asks the first every
    /// few hundred nodes, and the second after each iteration.
    void run(std::function<bool()> go_on, const std::function<bool(const Iteration&)>& go_deeper) {
        go_on_ = std::move(go_on);
        with_helpers(
            static_cast<int>(threads_.size()),
            [&] {
                while (main_thread().deepening.deepen()) {
                    publish();
                    if (!go_deeper(progress_)) break;
                }
                publish();
                finished_ = true;
            },
            [&](int index) {
                Thread& thread = *threads_[index];
                start(thread, [this] { return !finished_; });
                while (thread.deepening.deepen() && !finished_) {
                }
            });
        for (auto& thread : threads_) nodes_.add(thread->pvs.nodes() % kNodesPerPoll);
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

private:
    using Pvs = typename Tactics<G>::Pvs;

    struct Thread {
        Thread(const Player& player, TranspositionTable& table)
            : evaluator(player.make_evaluator<G>()),
              pvs(table, *evaluator, player.margins),
              deepening(pvs) {}

        std::unique_ptr<Evaluator<G>> evaluator;
        Pvs pvs;
        IterativeDeepening<G, Pvs> deepening;
    };

    /// The table's size is on a cache line that every probe reads, so it seldom changes.
    static constexpr std::uint64_t kNodesPerGrowth = 8192;

    Thread& main_thread() { return *threads_.front(); }

    template <class GoOn>
    void start(Thread& thread, GoOn go_on) {
        thread.deepening.start(*board_, moves_, lines_, [this, go_on] {
            nodes_.add(kNodesPerPoll);
            return go_on();
        });
    }

    bool poll() {
        if (const std::uint64_t more = nodes() - grown_for_; more >= kNodesPerGrowth) {
            table_.grow(more);
            grown_for_ += more;
        }
        return go_on_();
    }

    void publish() {
        Iteration progress = main_thread().deepening.progress();
        const std::scoped_lock lock(mutex_);
        progress_ = std::move(progress);
    }

    TranspositionTable& table_;
    std::vector<std::unique_ptr<Thread>> threads_;
    std::optional<TreeBoard<G>> board_;
    std::vector<Move> moves_;
    int lines_ = 1;
    std::function<bool()> go_on_;
    std::uint64_t grown_for_ = 0;
    std::atomic<bool> finished_ = false;
    alignas(kCacheLine) Relaxed<std::uint64_t> nodes_;
    mutable std::mutex mutex_;
    Iteration progress_;
};

}  // namespace pyengines::alphabeta
