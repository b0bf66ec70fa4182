#pragma once

#include <vector>

#include "search/player.h"

namespace pyengines {

/// What a search of a training game has found.
struct Choice {
    /// The move to play, which noise may have taken off the best one.
    Move move;
    Move best;
    Value value;
    /// For MCTS, playouts.
    std::uint64_t nodes;
    /// The moves that were searched, and a probability for each. Empty if it gives no such target.
    std::vector<Move> moves{};
    std::vector<float> policy{};
};

/// A short search of a fixed size on the calling thread, for self-play and gates. These play
/// thousands of moves a second, so they do without a Search's thread, clock and root solver.
template <Game G>
class Mover {
public:
    virtual ~Mover() = default;

    /// Before each game.
    virtual void clear() = 0;
    /// The game must not have ended. With a `noise` of 1 the move follows the policy; with 0 it
    /// is the best one.
    virtual Choice choose(TreeBoard<G>& board, float noise, Random& random) = 0;
};

/// The moves that a training game chooses from. A record's policy is over the candidates.
template <Game G>
typename G::MoveList training_moves(const Player& player, TreeBoard<G>& board) {
    const typename G::MoveList candidates = board.candidates();
    if constexpr (!HasCandidates<G>) return candidates;
    typename G::MoveList searched;
    typename G::MoveList both;
    player.list_moves(board.position(), searched);
    for (const Move move : searched) {
        if (candidates.contains(move)) both.push_back(move);
    }
    return both.empty() ? candidates : both;
}

}  // namespace pyengines
