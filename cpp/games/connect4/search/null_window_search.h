// One thread's part in a proof.
#pragma once

#include <limits>
#include <optional>
#include <utility>

#include "games/connect4/search/known_bounds.h"

namespace pyengines::connect4 {

/// The positions that some thread is searching. One may be overwritten, which only repeats work.
class BusyTable {
public:
    bool has(Key hash) const { return slots_[hash >> kShift].get() == hash; }
    void add(Key hash) { slots_[hash >> kShift].set(hash); }
    void remove(Key hash) { slots_[hash >> kShift].replace(hash, 0); }

private:
    static constexpr int kShift = 64 - 12;

    std::array<Relaxed<Key>, std::size_t{1} << (64 - kShift)> slots_;
};

/// An alpha-beta search that tests a score against a target. It keeps its own stack, so it can
/// pause after any node.
///
/// Threads share a test as in ABDADA: all start at its root, and after a node's first child each
/// defers the children that another is searching.
class alignas(kCacheLine) NullWindowSearch {
public:
    struct Node {
        SolverPosition state;
        Bounds bounds;
        Key hash;
    };

    /// `busy` is null for a search that is alone.
    NullWindowSearch(KnownBounds& known, BusyTable* busy) : known_(known), busy_(busy) {}

    /// Goes on with the same test, if it has been paused. Returns whether it is a new one.
    bool start(const Node& root, int target);
    /// Until its count of nodes reaches `limit`. Gives the root's bounds if they tell the answer.
    std::optional<Bounds> run(std::uint64_t limit);
    void abandon() { unwind_to(0); }

    std::uint64_t nodes() const { return nodes_; }

    /// From now on, notes a book entry for each result that takes `nodes` or more.
    void note_results(std::uint64_t nodes) { noteworthy_ = nodes; }
    Book take_notes() { return std::exchange(notes_, {}); }

private:
    static constexpr int kRankScale = 8;

    /// A node whose score is being tested against `target`.
    struct Frame {
        const Node* node;
        int target;
        int best;
        std::uint64_t nodes_before;
        std::array<Node, kColumns> children;
        /// The children left to search, the best last. Each is kRankScale times its rank plus its
        /// index.
        std::array<int, kColumns> waiting;
        int waiting_count;
        /// How many of those are new, rather than deferred. The first child is never deferred.
        int new_count;

        /// Takes a child's bounds, and returns whether they make searching it needless.
        bool take_child_bounds(Bounds child) {
            const bool refutes = -child.high >= target;
            if (!refutes && -child.low >= target) return false;
            best = std::max(best, refutes ? -child.high : -child.low);
            return true;
        }
    };

    void open(const Node& node, int target);
    void open_next_child(Frame& frame);
    Bounds close();
    void take_shared_results();
    void unwind_to(int depth);
    bool is_shared(const Node& node) const;

    KnownBounds& known_;
    BusyTable* busy_;
    Node root_{};
    std::array<Frame, kCells> stack_{};
    int depth_ = 0;
    std::uint64_t nodes_ = 0;
    std::uint64_t noteworthy_ = std::numeric_limits<std::uint64_t>::max();
    Book notes_;
};

}  // namespace pyengines::connect4
