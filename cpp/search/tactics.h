// What a game adds to the searches.
#pragma once

#include "nnue/evaluator.h"
#include "search/proof.h"

namespace pyengines {

/// Specialised by each game. MCTS is blind to narrow forced lines, so it needs these for a leaf
/// that has legal moves:
///
///     static Proof prove(board, legal)              a proof, or nothing
///     static Value value(board, legal, evaluator)   at least as good as evaluator.value(board)
///     static bool is_quiet(position, best_move)     whether `value` would rest on this position,
///                                                   so that the net should learn its value
///     static std::array<Key, N> structures(position)    parts of a position that change slowly,
///                                                       as keys for the correction history
///
/// The rest is optional.
///
///     Pvs        its principal variation search, which gives it alpha-beta; see pvs_base.h
///     Solver     works on the root in slices during a search; see solver_kinds.h
///     play_out(board, line)                 appends the moves of a proof of over two plies
///     break_tie(board, moves, evaluator)    the one to play of moves that a search finds equal
///     BatchEvaluator, value_queue(player)   for a model that needs more than one queue
///
/// A game with tablebases has:
///
///     static TablebaseVerdicts probe_root(player, board, moves)
///     static void cut_at_mistake(player, root, line)        where it loses the result that it has
///     static std::vector<std::string> take_notes(player)    of tables that are missing or damaged
///
/// A game with candidates also has:
///
///     static int narrow(position, moves)    may shorten the candidates, and then returns the plies
///                                           within which every other move loses
///     static void prune(player, board, candidates)    may mark the last ones as pruned
template <Game G>
struct Tactics;

template <class G>
concept HasSolver = requires { typename Tactics<G>::Solver; };

template <class G>
concept HasExactSolver = HasSolver<G> && Tactics<G>::Solver::kIsExact;

template <class G>
concept HasAlphaBeta = requires { typename Tactics<G>::Pvs; };

template <class G>
concept HasTablebases = requires { &Tactics<G>::probe_root; };

template <class G>
concept BreaksTies = requires { &Tactics<G>::break_tie; };

/// A tie is among so many of the best moves, and in a lost game among those that last within so
/// many plies of the longest.
inline constexpr int kMostTied = 6;
inline constexpr int kTiedPlies = 4;

/// What is known of the legal moves that a list leaves out.
struct LeftOut {
    /// If so, the list can prove only a win.
    bool may_be_better = false;
    /// If above 0, they all lose within so many plies, which is fewer than 64.
    int loss_plies = 0;
};

}  // namespace pyengines
