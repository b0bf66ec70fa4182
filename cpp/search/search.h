// The interface of alpha-beta and MCTS.
#pragma once

#include "search/clock.h"
#include "search/report.h"
#include "search/root_solver.h"

namespace pyengines {

/// MCTS needs room for the longest path in each half of its graph, so that every thread gets a
/// playout between flips.
inline constexpr std::size_t kLeastBytesPerThread = 1 << 20;

/// What a search is made with. All but `player` must outlive it.
struct SearchContext {
    const Player& player;
    int threads;
    /// `Hash`. It starts on a cache line. Searches take turns with it: see `take_memory`.
    std::span<std::byte> memory;
    const SearchClock& clock;
};

/// One algorithm that searches a position on several threads, and keeps what it has learned for
/// the next. Only `report` may be called while `run` is running.
template <Game G>
class Search : public SearchRoot {
public:
    /// The memory is this search's until another's call. The other has written only to the first
    /// `foreign_bytes`, so a change of search need not take longer with a large `Hash`.
    virtual void take_memory(std::size_t foreign_bytes) = 0;
    /// Since it took the memory, it has written to no more than so many bytes at the start.
    virtual std::size_t written_bytes() const = 0;
    /// Forgets earlier searches. It must have the memory.
    virtual void clear() = 0;

    /// `moves` are legal and not empty. `limits` last until the next call.
    virtual void set_root(const TreeBoard<G>& board, const typename G::MoveList& moves,
                          const SearchLimits& limits) = 0;
    /// Returns at the first limit, or with nothing left to search. It gives the solver its share.
    virtual void run(const TimeManager& time, RootSolver<G>& solver) = 0;
    /// After `run`, for a search that may play another move than its best.
    virtual void choose_move(TreeBoard<G>& /*board*/, const RootSolver<G>& /*solver*/) {}

    /// At most so many lines, the move to play first. `board` is at the root.
    virtual Report report(TreeBoard<G>& board, std::size_t lines,
                          std::span<const Finding> findings) = 0;
};

/// A win or a loss keeps its distance only if the line's moves play it out. Part of them may have
/// been recycled, or cut off by a bound. One that was found with more of the fifty moves left is no
/// proof.
template <Game G>
Line with_verified_proof(Line line, TreeBoard<G>& board) {
    if (!line.proof || line.proof.is_draw()) return line;
    bool is_drawn = false;
    for (const Move move : line.moves) {
        board.push(move);
        is_drawn |= board.is_rule_draw();
    }
    const bool ends = board.legal_moves().empty();
    board.pop_to_root();
    if (is_drawn) {
        line.proven = false;
        line.value.score = std::clamp(line.value.score, -1.0F, 1.0F);
    }
    if (is_drawn || !ends || std::ssize(line.moves) != line.proof.plies()) line.proof = {};
    return line;
}

}  // namespace pyengines
