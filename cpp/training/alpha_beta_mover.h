#pragma once

#include "search/alphabeta/iterative_deepening.h"
#include "search/alphabeta/transposition_table.h"
#include "search/priors.h"
#include "training/mover.h"

namespace pyengines {

/// Alpha-beta as the engine plays it. No iteration starts after `nodes`.
template <Game G>
class AlphaBetaMover final : public Mover<G> {
public:
    AlphaBetaMover(Player player, int nodes)
        : player_(std::move(player)),
          nodes_(nodes),
          memory_(std::clamp<std::size_t>(kBytesPerNode * nodes, 256 << 10, 256 << 20)),
          evaluator_(player_.make_evaluator<G>()),
          pvs_(table_, *evaluator_, player_),
          deepening_(pvs_) {}

    void clear() override {
        table_.reset(memory_.span());
        table_.grow(kBytesPerNode * nodes_);
        pvs_.clear();
    }

    Choice choose(TreeBoard<G>& board, float noise, Random& random) override {
        const auto candidates = root_candidates(board, training_moves(player_, board), *evaluator_,
                                                player_.parameters.root_temperature);
        const alphabeta::Iteration found = search(board, candidates);
        const alphabeta::Iteration::Line& best = found.lines.front();
        Choice choice{best.moves.front(), best.moves.front(), best.value, pvs_.nodes()};
        add_policy(found, candidates, choice);
        if (noise > 0 && !best.proof) choice.move = sample(choice, noise, random);
        return choice;
    }

private:
    using Pvs = typename Tactics<G>::Pvs;

    static constexpr std::size_t kBytesPerNode = 256;
    /// An iteration is stopped at this many times `nodes`.
    static constexpr std::uint64_t kLongestIteration = 8;
    /// The logits that one unit of score is worth.
    static constexpr float kSharpness = 12;
    /// The other moves' scores are only bounds, so the best one has this share of the policy first.
    static constexpr float kBestShare = 0.3F;

    alphabeta::Iteration search(const TreeBoard<G>& board, std::span<const Candidate> candidates) {
        typename G::MoveList moves;
        for (const Candidate& candidate : candidates) moves.push_back(candidate.move);
        table_.begin_search();
        SearchLimits limits;
        limits.nodes = kLongestIteration * nodes_;
        deepening_.start(board, moves, limits, [] { return true; });
        while (deepening_.deepen() && pvs_.nodes() < nodes_) {
        }
        return deepening_.progress();
    }

    /// The priors, shifted by each move's score.
    static void add_policy(const alphabeta::Iteration& found, std::span<const Candidate> candidates,
                           Choice& choice) {
        for (const auto& line : found.lines) {
            const Move move = choice.moves.emplace_back(line.moves.front());
            const float prior = std::ranges::find(candidates, move, &Candidate::move)->prior();
            choice.policy.push_back(portable_log(prior) + kSharpness * line.value.score);
        }
        softmax(choice.policy.data(), static_cast<int>(choice.policy.size()));
        for (float& probability : choice.policy) probability *= 1 - kBestShare;
        choice.policy.front() += kBestShare;
    }

    static Move sample(const Choice& choice, float noise, Random& random) {
        std::vector<float> weights = choice.policy;
        for (float& weight : weights) weight = portable_log(std::max(weight, 1e-20F));
        softmax(weights.data(), static_cast<int>(weights.size()), noise);
        return choice.moves[random.pick(weights)];
    }

    Player player_;
    std::uint64_t nodes_;
    Pages memory_;
    alphabeta::TranspositionTable table_;
    std::unique_ptr<Evaluator<G>> evaluator_;
    Pvs pvs_;
    alphabeta::IterativeDeepening<G, Pvs> deepening_;
};

/// Throws InputError unless the game has alpha-beta and the player answers it at once.
template <Game G>
std::unique_ptr<Mover<G>> make_alpha_beta_mover(const Player& player, int nodes) {
    if constexpr (HasAlphaBeta<G>) {
        if (!player.queue) return std::make_unique<AlphaBetaMover<G>>(player, nodes);
    }
    throw InputError("this game, or this kind of net, has no alpha-beta search");
}

}  // namespace pyengines
