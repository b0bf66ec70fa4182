// MCTS is blind to narrow forced lines, so each game looks ahead in its own way.
#pragma once

#include "nnue/evaluator.h"
#include "tactics/proof.h"

namespace pyengines {

/// Specialised by each game. For a leaf that has legal moves:
///
///     static Proof prove(board, legal)              a proof, or nothing
///     static Value value(board, legal, evaluator)   at least as good as evaluator.value(board)
///     static bool is_quiet(position, best_move)     whether `value` would rest on this position,
///                                                   so that the net should learn to judge it
///     static std::array<Key, N> structures(position)    parts of a position that change slowly;
///                                                       the search corrects `value` by each
///
/// A game may also name a `Solver`, which works on the root in slices between playouts. It either
/// looks for a forced win, as chess::MateSolver does, or is exact, as connect4::Solver is.
template <Game G>
struct Tactics;

template <class G>
concept HasSolver = requires { typename Tactics<G>::Solver; };

template <class G>
concept HasExactSolver = HasSolver<G> && Tactics<G>::Solver::kIsExact;

}  // namespace pyengines
