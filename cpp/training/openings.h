#pragma once

#include "game/tree_board.h"

namespace pyengines {

/// A game can generate the positions that its own games seldom reach: endings, and starts at odds.
template <class G>
concept HasRareStarts = requires(Random random) {
    { G::generated_ending(random) } -> std::same_as<G>;
    { G::start_at_odds(random) } -> std::same_as<G>;
};

/// A game that has not ended after `plies` random moves from what `start` gives.
template <Game G, class Start>
TreeBoard<G> random_opening(int plies, Random& random, Start start) {
    // On a very small board, few games last that long.
    for (int tries = 1;; plies -= int{++tries % 100 == 0}) {
        TreeBoard<G> board(start(random));
        while (board.ply() < plies && !board.result()) {
            const auto legal = board.candidates();
            board.push(legal[random.below(legal.size())]);
        }
        if (!board.result()) return board;
    }
}

/// From one of the game's usual starts.
template <Game G>
TreeBoard<G> random_opening(int plies, std::string_view variant, Random& random) {
    return random_opening<G>(plies, random,
                             [&](Random& chance) { return G::training_start(chance, variant); });
}

}  // namespace pyengines
