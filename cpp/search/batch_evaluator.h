#pragma once

#include <optional>

#include "search/player.h"

namespace pyengines {

/// Gathers leaves and has the player's queues judge them together. While the nets of a split model
/// work on the priors and the values, it plays a rollout from each leaf.
template <Game G>
class BatchEvaluator {
public:
    explicit BatchEvaluator(const Player& player) : player_(player) {}

    void clear() {
        leaves_.batch.clear();
        rollouts_.clear();
    }

    void add(const G& position, const typename G::MoveList& legal) {
        if (mix() > 0)
            rollouts_.push_back({position, legal, leaves_.batch.size(), position.side()});
        leaves_.batch.add(position, legal);
    }

    void evaluate() {
        player_.queue->post(leaves_);
        const bool asks_values = player_.value_queue && mix() < 1;
        if (asks_values) {
            values_.batch = leaves_.batch;
            player_.value_queue->post(values_);
        }
        roll_out();
        player_.queue->wait(leaves_);
        if (asks_values) {
            player_.value_queue->wait(values_);
            leaves_.values = values_.values;
        }
    }

    Value value(int leaf) const {
        const Value judged = leaves_.values[leaf];
        if (mix() == 0 || !results_[leaf]) return judged;
        const auto result = static_cast<float>(*results_[leaf]);
        return {judged.score + mix() * (result - judged.score),
                judged.draw + mix() * ((result == 0 ? 1.0F : 0.0F) - judged.draw)};
    }

    /// One for each move of each leaf in turn.
    float* logits() { return leaves_.logits.data(); }

private:
    /// A rollout that is not over by then is given up.
    static constexpr int kLongestRollout = 500;

    struct Rollout {
        G position;
        typename G::MoveList legal;
        int leaf;
        int side;
    };

    float mix() const { return player_.rollout_queue ? player_.rollout_mix : 0; }

    /// All at once, a ply at a time.
    void roll_out() {
        if (rollouts_.empty()) return;
        results_.assign(rollouts_.size(), std::nullopt);
        Random random(rollouts_.front().position.key());
        for (int ply = 0; ply < kLongestRollout && !rollouts_.empty(); ++ply) {
            if (player_.is_late && player_.is_late()) return;
            steps_.batch.clear();
            for (const Rollout& rollout : rollouts_)
                steps_.batch.add(rollout.position, rollout.legal);
            player_.rollout_queue->evaluate(steps_);
            float* logits = steps_.logits.data();
            for (Rollout& rollout : rollouts_) {
                const int count = rollout.legal.size();
                softmax(logits, count, player_.rollout_temperature);
                step(rollout, rollout.legal[random.pick({logits, logits + count})]);
                logits += count;
            }
            std::erase_if(rollouts_, [](const Rollout& rollout) { return rollout.legal.empty(); });
        }
    }

    void step(Rollout& rollout, Move move) {
        rollout.position.make(move);
        rollout.position.legal_moves(rollout.legal);
        if (!rollout.legal.empty()) return;
        const int outcome = static_cast<int>(rollout.position.outcome());
        results_[rollout.leaf] = rollout.position.side() == rollout.side ? outcome : -outcome;
    }

    const Player& player_;
    EvalQueue::Request leaves_;
    EvalQueue::Request values_;
    EvalQueue::Request steps_;
    std::vector<Rollout> rollouts_;
    std::vector<std::optional<int>> results_;
};

}  // namespace pyengines
