#pragma once

#include <span>
#include <vector>

#include "search/mcts/node.h"
#include "search/parameters.h"

namespace pyengines {

/// What one thread has learned in this game about moves that do better or worse than their
/// positions promised: anywhere, and in reply to each move. It is added to the policy's logits.
class PolicyHistory {
public:
    explicit PolicyHistory(const SearchParameters& parameters);

    bool is_on() const { return rate_ > 0; }
    void clear();

    void adjust(int side, Move previous, std::span<const Move> moves, float* logits) const;

    /// Learns from a node whose visits have reached 2 ^ `doublings`.
    void learn(int side, Move previous, const Node& node, const Children& children, int doublings);

private:
    float rate_;
    float move_weight_;
    float reply_weight_;
    std::vector<float> gains_;
};

}  // namespace pyengines
