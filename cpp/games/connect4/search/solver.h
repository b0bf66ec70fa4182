#pragma once

#include <span>

#include "games/connect4/search/prover.h"
#include "search/finding.h"

namespace pyengines::connect4 {

/// Solves the root's moves, in the order in which the answers matter: the result, then the shortest
/// win or else the best trap, then the lines.
class Solver {
public:
    static constexpr bool kIsExact = true;
    static constexpr int kNodesPerPlayout = 6;

    Solver(std::size_t bytes, std::shared_ptr<const Book> book, int threads)
        : prover_(bytes, std::move(book), threads) {}

    /// With `every_move`, it does not stop at the best one.
    void start(const Position& position, const std::vector<Move>& moves, bool every_move);
    void clear() { prover_.clear(); }
    void with_helpers(const std::function<void()>& work) { prover_.with_helpers(work); }
    /// `ranking` holds the moves, those most likely to be good first.
    void advance(int nodes, std::span<const Move> ranking);
    bool finished() const { return finished_; }

    std::vector<Finding> findings() const;
    /// If no win is in sight: of the moves with the best result, the one that the opponent is
    /// likeliest to answer wrongly. Otherwise kNoMove.
    Move preferred() const;

private:
    struct Branch {
        Move move;
        SolverPosition state;
        /// For the opponent.
        Bounds bounds;
        /// Spent on its result so far.
        std::uint64_t nodes = 0;

        /// The replies that have been evaluated, those that look sound, and those that only look
        /// so.
        Cells evaluated = 0;
        int plausible = 0;
        int mistaken = 0;

        /// Best play so far, where it leads, and the next moves that have been ruled out.
        std::vector<Move> line;
        SolverPosition end;
        Cells ruled_out = 0;
    };

    // These return false if the allowance ran out.
    bool find_results();
    bool find_shortest_win();
    bool find_traps();
    bool evaluate_replies(Branch& branch);
    bool trace(Branch& branch);

    Branch* next_undecided();
    /// The score that is certain so far.
    int assured() const;
    bool is_contender(const Branch& branch) const;
    static float chance_of_error(const Branch& branch);

    Prover prover_;
    std::vector<Branch> branches_;
    bool every_move_ = false;
    bool finished_ = true;
};

}  // namespace pyengines::connect4
