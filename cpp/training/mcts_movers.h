#pragma once

#include "search/mcts/gumbel.h"
#include "training/mover.h"

namespace pyengines {

/// MCTS as the engine plays it. It gives no policy, and takes no noise.
template <Game G>
class PuctMover final : public Mover<G> {
public:
    PuctMover(const Player& player, int playouts)
        : mcts_(player, 1,
                std::clamp<std::size_t>(std::size_t{2048} * playouts, 1 << 20, 256 << 20)),
          playouts_(playouts) {}

    void clear() override { mcts_.clear(); }

    Choice choose(TreeBoard<G>& board, float /*noise*/, Random& /*random*/) override {
        mcts_.set_root(board, training_moves(mcts_.player(), board));
        Root& root = mcts_.root();
        root.let_scores_overtake();
        mcts_.run(playouts_, 1, [] { return true; });
        const int best = root.ranking().front();
        return {root.move(best), root.move(best), root.value(best), mcts_.playouts()};
    }

private:
    Mcts<G> mcts_;
    int playouts_;
};

/// MCTS under a Gumbel root, which gives a policy from few playouts.
template <Game G>
class GumbelMover final : public Mover<G> {
public:
    GumbelMover(const Player& player, const GumbelSettings& settings)
        : mcts_(player, 1, kGraphBytes), settings_(settings) {}

    void clear() override { mcts_.clear(); }
    Evaluator<G>& evaluator() { return mcts_.evaluator(); }

    Choice choose(TreeBoard<G>& board, float noise, Random& random) override {
        mcts_.set_root(board, training_moves(mcts_.player(), board));
        auto [chosen, best, policy] = gumbel_search(mcts_, settings_, noise, random);
        const Root& root = mcts_.root();
        std::vector<Move> moves(root.size());
        for (int i = 0; i < root.size(); ++i) moves[i] = root.move(i);
        return {root.move(chosen), root.move(best),  root.value(best),
                mcts_.playouts(),  std::move(moves), std::move(policy)};
    }

private:
    /// Small enough to stay in the processor's cache.
    static constexpr std::size_t kGraphBytes = 2 << 20;

    Mcts<G> mcts_;
    GumbelSettings settings_;
};

}  // namespace pyengines
