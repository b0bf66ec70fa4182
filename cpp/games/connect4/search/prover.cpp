#include "games/connect4/search/prover.h"

namespace pyengines::connect4 {
namespace {

/// After so many nodes, a thread looks at what the others have found. A test that is over sooner is
/// not worth waking them for.
constexpr std::uint64_t kNodesPerPoll = 256;

}  // namespace

Prover::Prover(std::size_t bytes, std::shared_ptr<const Book> book, int threads)
    : known_(bytes, std::move(book)),
      busy_(threads > 1 ? std::make_unique<BusyTable>() : nullptr),
      lead_(known_, busy_.get()),
      helpers_(threads - 1) {}

void Prover::clear() {
    known_.table.clear();
    lead_.abandon();
}

Bounds Prover::recall(const SolverPosition& state) const {
    const int stones = state.stones();
    if (has_four(state.theirs)) return Bounds::exactly(-winning_score(stones - 1));
    if (stones == kCells) return Bounds::exactly(0);
    if (state.our_threats & state.playable()) return Bounds::exactly(winning_score(stones));
    Bounds bounds = state.bounds();
    known_.narrow(state, hash_of(state), bounds);
    return bounds;
}

bool Prover::decide(const SolverPosition& state, Bounds& bounds) {
    return test(state, 1, bounds) && test(state, 0, bounds);
}

bool Prover::solve(const SolverPosition& state, Bounds& bounds) {
    // Working outwards from a draw measured faster than halving the range.
    bool on_time = decide(state, bounds);
    while (on_time && !bounds.is_exact()) {
        on_time = test(state, bounds.low > 0 ? bounds.low + 1 : bounds.high, bounds);
    }
    return on_time;
}

bool Prover::test(const SolverPosition& state, int target, Bounds& bounds) {
    if (!bounds.tells(target)) bounds.narrow(recall(state));
    if (bounds.tells(target)) return true;
    const Task task{{state, bounds, hash_of(state)}, target};
    if (lead_.start(task.root, target)) is_test_posted_ = false;
    while (nodes() < node_limit_) {
        if (const auto found = lead_.run(std::min(node_limit_, nodes() + kNodesPerPoll))) {
            bounds.narrow(*found);
            return true;
        }
        if (!std::exchange(is_test_posted_, true)) post(task);
    }
    return false;
}

void Prover::with_helpers(const std::function<void()>& work) {
    is_test_posted_ = false;
    helpers_.run_beside(
        [&] {
            work();
            post(std::nullopt);
        },
        [&, seen = posts_.get()](int /*thread*/) { help(seen); });
}

void Prover::post(std::optional<Task> task) {
    const std::scoped_lock lock(mutex_);
    task_ = task;
    posts_.add(1);
    posted_.notify_all();
}

/// The first `seen` posts are from before this thread was started.
void Prover::help(std::uint64_t seen) {
    const auto next_task = [&] {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [&] { return posts_.get() != seen; });
        seen = posts_.get();
        return task_;
    };
    NullWindowSearch search(known_, busy_.get());
    while (const std::optional<Task> task = next_task()) {
        search.start(task->root, task->target);
        while (posts_.get() == seen && !search.run(search.nodes() + kNodesPerPoll)) continue;
    }
    search.abandon();
}

}  // namespace pyengines::connect4
