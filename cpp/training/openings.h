#pragma once

#include "search/player.h"

namespace pyengines {

/// A game that has not ended after `plies` random moves from one of the game's starts.
template <Game G>
TreeBoard<G> random_opening(int plies, std::string_view variant, Random& random) {
    // On a very small board, few games last that long.
    for (int tries = 1;; plies -= int{++tries % 100 == 0}) {
        TreeBoard<G> board(G::training_start(random, variant));
        while (board.ply() < plies && !board.result()) {
            const auto legal = board.candidates();
            board.push(legal[random.below(legal.size())]);
        }
        if (!board.result()) return board;
    }
}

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
