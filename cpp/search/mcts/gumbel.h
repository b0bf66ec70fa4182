// Gumbel root search (Danihelka and others, "Policy improvement by planning with Gumbel", 2022):
// an improved policy from far fewer playouts than visit counts need.
#pragma once

#include <numeric>

#include "search/mcts/mcts.h"

namespace pyengines {

struct GumbelSettings {
    int playouts = 128;
    /// The moves that enter the knock-out.
    int considered = 16;
    /// The logits that one unit of score is worth.
    float sharpness = 12;
    /// The knock-out's first rounds find the moves that matter. Its later ones would give a clear
    /// runner-up as many playouts as the best move, whose value is the label, so PUCT gets those.
    int most_rounds = 2;
};

struct GumbelResult {
    int chosen = 0;
    int best = 0;
    /// The improved policy, in the root's order.
    std::vector<float> policy;
};

/// The priors, shifted by each move's score. An untried move gets the mean of the tried ones.
inline std::vector<float> improved_logits(const Root& root, float sharpness) {
    float weights = 0;
    float mean = 0;
    for (int i = 0; i < root.size(); ++i) {
        if (root.edge(i).visits.get() == 0) continue;
        weights += root.prior(i);
        mean += root.prior(i) * root.value(i).bounded().score;
    }
    mean = weights > 0 ? mean / weights : 0;

    std::vector<float> logits(root.size());
    for (int i = 0; i < root.size(); ++i) {
        const bool known = root.edge(i).visits.get() > 0 || root.edge(i).proof.get();
        logits[i] = portable_log(root.prior(i)) + sharpness * (known ? root.value(i).score : mean);
    }
    return logits;
}

/// The moves whose values can be compared with that of the most visited one.
inline std::vector<int> well_visited(const Root& root) {
    std::uint32_t most = 0;
    for (int i = 0; i < root.size(); ++i) most = std::max(most, root.edge(i).visits.get());
    std::vector<int> found;
    for (int i = 0; i < root.size(); ++i) {
        if (3 * root.edge(i).visits.get() >= most) found.push_back(i);
    }
    return found;
}

/// Samples moves without replacement, and halves them in rounds of equal playouts. With a `noise`
/// of 1 the chosen move follows the improved policy; with 0 it is the best one.
template <Game G>
GumbelResult gumbel_search(Mcts<G>& mcts, const GumbelSettings& settings, float noise,
                           Random& random) {
    const Root& root = mcts.root();
    std::vector<float> luck(root.size());
    for (float& draw : luck) draw = -portable_log(std::max(1e-7F, -portable_log(random.unit())));

    std::vector<int> alive(root.size());
    std::iota(alive.begin(), alive.end(), 0);
    std::vector<float> logits(root.size());
    for (int i = 0; i < root.size(); ++i) logits[i] = portable_log(root.prior(i));
    const auto keep_best = [&](std::size_t count, float luck_share) {
        std::ranges::stable_sort(alive, std::greater(),
                                 [&](int i) { return logits[i] + luck_share * luck[i]; });
        alive.resize(std::min(count, alive.size()));
    };

    // Full noise here, however the move is chosen, so that unlikely moves get their chance.
    keep_best(std::min(settings.considered, std::max(2, settings.playouts / 4)), 1);
    const int rounds = std::max(1, static_cast<int>(std::bit_width(alive.size() - 1)));
    for (int round = 0; round < std::min(rounds, settings.most_rounds); ++round) {
        if (round > 0) keep_best((alive.size() + 1) / 2, noise);
        const int each = std::max(1, settings.playouts / rounds / static_cast<int>(alive.size()));
        mcts.visit_each(alive, each);
        logits = improved_logits(root, settings.sharpness);
    }

    if (rounds > settings.most_rounds) {
        mcts.run(settings.playouts, 1, [] { return true; });
        logits = improved_logits(root, settings.sharpness);
        alive = well_visited(root);
    }

    // The prior fades with the noise, or it would overrule what the search has found.
    const auto winner = [&](float temperature) {
        return *std::ranges::max_element(alive, {}, [&](int i) {
            return settings.sharpness * root.value(i).score +
                   temperature * (portable_log(root.prior(i)) + luck[i]);
        });
    };
    GumbelResult result{.chosen = winner(noise), .best = winner(0), .policy = {}};
    if (root.node().proof.get() || root.edge(result.chosen).proof.get().is_loss()) {
        result.chosen = result.best = root.ranking().front();
        mcts.visit(result.best, settings.playouts / 4);  // it may not have been considered
    }
    softmax(logits.data(), root.size());
    result.policy = std::move(logits);
    return result;
}

}  // namespace pyengines
