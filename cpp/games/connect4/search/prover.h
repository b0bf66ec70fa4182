#pragma once

#include <limits>
#include <memory>
#include <utility>

#include "games/connect4/search/book.h"
#include "games/connect4/search/transposition_table.h"

namespace pyengines::connect4 {

/// Finds exact scores by alpha-beta searches with a null window.
///
/// Work is done on an allowance of nodes. When that runs out, a method returns false and leaves the
/// bounds that it has so far. The search keeps its own stack, so the same call goes on from there.
class Prover {
public:
    Prover(std::size_t bytes, std::shared_ptr<const Book> book);

    void clear();
    void allow(std::uint64_t nodes) { node_limit_ = nodes_ + nodes; }
    std::uint64_t nodes() const { return nodes_; }

    /// What is known without a search. The other methods narrow this.
    Bounds recall(const SolverPosition& state) const;
    /// Until the bounds tell whether the score reaches `target`.
    bool test(const SolverPosition& state, int target, Bounds& bounds);
    /// Until they tell who wins.
    bool decide(const SolverPosition& state, Bounds& bounds);
    /// Until they meet.
    bool solve(const SolverPosition& state, Bounds& bounds);

    /// From now on, notes a book entry for each result that takes `nodes` or more.
    void note_results(std::uint64_t nodes) { noteworthy_ = nodes; }
    Book take_notes() { return std::exchange(notes_, {}); }

private:
    struct Node {
        SolverPosition state;
        Bounds bounds;
        Key hash;
    };

    /// A node whose score is being tested against `target`.
    struct Frame {
        const Node* node;
        int target;
        int best;
        std::uint64_t nodes_before;
        std::array<Node, kColumns> children;
        /// The children left to search, the best last. Each is eight times its rank plus its
        /// index.
        std::array<int, kColumns> waiting;
        int waiting_count;

        /// Takes a child's bounds, and returns whether they make searching it needless.
        bool hears(Bounds child) {
            const bool refutes = -child.high >= target;
            if (!refutes && -child.low >= target) return false;
            best = std::max(best, refutes ? -child.high : -child.low);
            return true;
        }
    };

    void look_up(const SolverPosition& state, Key hash, Bounds& bounds) const;
    void open(const Node& node, int target);
    Bounds close();

    TranspositionTable table_;
    std::shared_ptr<const Book> book_;
    /// No entry of the book has more stones.
    int book_stones_ = -1;

    Node root_{};
    std::array<Frame, kCells> stack_{};
    int depth_ = 0;
    std::uint64_t nodes_ = 0;
    std::uint64_t node_limit_ = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t noteworthy_ = std::numeric_limits<std::uint64_t>::max();
    Book notes_;
};

}  // namespace pyengines::connect4
