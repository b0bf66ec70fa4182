#pragma once

#include "search/alphabeta/alpha_beta_search.h"
#include "search/mcts/mcts_search.h"
#include "search/searcher.h"

namespace pyengines {

/// A Searcher with every search that the game has. The two know nothing of each other, nor does
/// the Searcher of either, so they meet here.
template <Game G>
class GameSearcher : public Searcher<G> {
public:
    GameSearcher(const Player& player, int threads, std::size_t bytes)
        : Searcher<G>(player, threads, bytes, &make_search) {}

private:
    static std::unique_ptr<Search<G>> make_search(Method method, const SearchContext& context) {
        if (method == Method::kMcts) return std::make_unique<MctsSearch<G>>(context);
        if constexpr (HasAlphaBeta<G>) {
            // It asks for one position at a time, and a queue answers only batches quickly.
            if (!context.player.queue) {
                return std::make_unique<alphabeta::AlphaBetaSearch<G>>(context);
            }
        }
        return nullptr;
    }
};

}  // namespace pyengines
