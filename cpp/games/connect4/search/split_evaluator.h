#pragma once

#include <optional>

#include "games/connect4/nnue/features.h"
#include "games/connect4/search/settings.h"
#include "search/player.h"

namespace pyengines::connect4 {

/// The batch evaluator for alpha4's split model. While its nets work on the leaves' priors and
/// values, this plays a rollout from each. With an ordinary model it only asks the one queue.
class SplitEvaluator {
public:
    explicit SplitEvaluator(const Player& player)
        : player_(player), settings_(player.own<Settings>()) {}

    /// Rollouts take most of the time, and are given up once the player is late.
    static bool heeds_the_clock(const Player& player) { return SplitEvaluator(player).mix() > 0; }

    void clear() {
        player_.queue->begin(leaves_);
        rollouts_.clear();
    }

    void add(const Position& position, const Position::MoveList& legal) {
        if (mix() > 0)
            rollouts_.push_back({position, legal, leaves_.batch.size(), position.side()});
        leaves_.batch.add(position, legal);
    }

    void evaluate() {
        player_.queue->post(leaves_);
        const bool asks_values = settings_.value_queue && mix() < 1;
        if (asks_values) {
            values_.batch = leaves_.batch;
            settings_.value_queue->post(values_);
        }
        roll_out();
        EvalQueue::wait(leaves_);
        if (asks_values) {
            EvalQueue::wait(values_);
            leaves_.values = values_.values;
        }
    }

    Value value(int leaf) const {
        const Value evaluated = leaves_.values[leaf];
        if (mix() == 0 || !results_[leaf]) return evaluated;
        const auto result = static_cast<float>(*results_[leaf]);
        return {evaluated.score + mix() * (result - evaluated.score),
                evaluated.draw + mix() * ((result == 0 ? 1.0F : 0.0F) - evaluated.draw)};
    }

    /// One for each move of each leaf in turn.
    float* logits() { return leaves_.logits.data(); }

private:
    struct Rollout {
        Position position;
        Position::MoveList legal;
        int leaf;
        int side;
    };

    float mix() const { return settings_.rollout_queue ? settings_.rollout_mix : 0; }

    /// All at once, a ply at a time.
    void roll_out() {
        if (rollouts_.empty()) return;
        results_.assign(rollouts_.size(), std::nullopt);
        Random random(rollouts_.front().position.key());
        while (!rollouts_.empty()) {
            if (player_.is_late && player_.is_late()) return;
            settings_.rollout_queue->begin(steps_);
            for (const Rollout& rollout : rollouts_)
                steps_.batch.add(rollout.position, rollout.legal);
            settings_.rollout_queue->evaluate(steps_);
            float* logits = steps_.logits.data();
            for (Rollout& rollout : rollouts_) {
                const int count = rollout.legal.size();
                softmax(logits, count, settings_.rollout_temperature);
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
    const Settings& settings_;
    EvalQueue::Request leaves_;
    EvalQueue::Request values_;
    EvalQueue::Request steps_;
    std::vector<Rollout> rollouts_;
    std::vector<std::optional<int>> results_;
};

}  // namespace pyengines::connect4
