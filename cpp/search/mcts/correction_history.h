#pragma once

#include <vector>

#include "base/memory.h"
#include "search/mcts/node.h"
#include "search/mcts/online_head.h"
#include "search/parameters.h"
#include "search/tactics.h"

namespace pyengines {

/// What one thread has learned in this game about the evaluator's mistakes.
///
/// A search shows how wrong the raw value of each node was. Positions that share a structure,
/// came by the same moves or look alike to the net tend to be wrong alike, so later leaves are
/// corrected. Alpha-beta's correction history is apart, as it learns from depths and in integers.
template <Game G>
class CorrectionHistory {
public:
    static constexpr int kStructures =
        std::tuple_size_v<decltype(Tactics<G>::structures(std::declval<G>()))>;

    /// What a position has in common with others. It lasts until the evaluator's next
    /// `activations`.
    struct Entries {
        /// The entries of its structures, of its last move and of its last two moves.
        std::array<std::uint32_t, kStructures + 2> slots;
        OnlineHead::Inputs activations;
        int side;
    };

    explicit CorrectionHistory(const SearchParameters& parameters)
        : parameters_(parameters), errors_(is_on() ? kSize : 0) {
        weights_.fill(parameters.structure_correction);
        weights_[kStructures] = parameters.last_move_correction;
        weights_[kStructures + 1] = parameters.two_move_correction;
    }

    bool is_on() const { return parameters_.correction_rate > 0; }

    void clear() {
        std::ranges::fill(errors_, 0.0F);
        for (OnlineHead& head : heads_) head.clear();
    }

    /// A head fits the positions of one search, and those of the next less well.
    void age() {
        for (OnlineHead& head : heads_) head.fade(parameters_.head_memory);
    }

    /// Also starts to fetch the entries.
    Entries entries_of(TreeBoard<G>& board, Evaluator<G>& evaluator) const {
        std::array<Key, kStructures + 2> keys;
        std::ranges::copy(Tactics<G>::structures(board.position()), keys.begin());
        keys[kStructures] = board.recent_move(0);
        keys[kStructures + 1] = keys[kStructures] << 16 | board.recent_move(1);
        Entries entries{.slots = {}, .activations = {}, .side = board.position().side()};
        for (std::size_t i = 0; i < keys.size(); ++i) {
            entries.slots[i] = scramble(keys[i] ^ scramble(1 + 2 * i + entries.side)) % kSize;
            prefetch(&errors_[entries.slots[i]]);
        }
        entries.activations = evaluator.activations(board);
        return entries;
    }

    float corrected(float score, const Entries& entries) const {
        if (std::abs(score) >= 1) return score;
        return score + slope(score) * std::clamp(bias(entries), -kLargestBias, kLargestBias);
    }

    /// Learns from a node whose visits have reached 2 ^ `doublings`.
    void learn(const Node& node, const Entries& entries, int doublings) {
        if (std::abs(node.raw_score) >= 1) return;
        const float error = std::clamp(
            (node.score.get() - node.raw_score) / std::max(kLeastSlope, slope(node.raw_score)),
            -kLargestError, kLargestError);
        const auto trust = static_cast<float>(doublings);
        const float step = std::min(0.5F, parameters_.correction_rate * trust);
        const float expected = bias(entries);
        for (const std::uint32_t slot : entries.slots) {
            float& entry = errors_[slot];
            entry += step * (error - entry - kExplained * (expected - entry));
        }
        heads_[entries.side].nudge(
            entries.activations,
            parameters_.head_rate * std::min(trust, 6.0F) * (error - expected));
    }

private:
    static constexpr std::uint32_t kSize = 1 << 17;
    /// With no more than this, a score within 1 stays within it.
    static constexpr float kLargestBias = 0.5F;
    /// A larger error comes from a tactic, which says little about other positions.
    static constexpr float kLargestError = 0.23F;
    static constexpr float kLeastSlope = 0.3F;
    /// How far an entry leaves to the others the part of an error that they already explain.
    static constexpr float kExplained = 0.6F;

    /// The same error moves the score less as the result becomes certain.
    static float slope(float score) { return 1 - score * score; }

    float bias(const Entries& entries) const {
        float sum = heads_[entries.side].predict(entries.activations);
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            sum += weights_[i] * errors_[entries.slots[i]];
        }
        return sum;
    }

    const SearchParameters& parameters_;
    std::array<float, kStructures + 2> weights_;
    std::vector<float> errors_;
    /// One for each side to move.
    std::array<OnlineHead, 2> heads_;
};

}  // namespace pyengines
