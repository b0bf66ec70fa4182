#include "search/mcts/policy_history.h"

#include <algorithm>

namespace pyengines {
namespace {

/// A row has an entry for each move. Each side has one for its moves anywhere, and the rows for
/// replies start at hashed places in the space after those.
constexpr std::size_t kRow = 1 << 12;
constexpr std::size_t kReplySpace = 1 << 16;

/// Most moves are bad in most positions, so failing counts for less than succeeding.
constexpr float kLargestGain = 0.3F;
constexpr float kLargestLoss = 0.15F;
constexpr float kLossRate = 0.4F;
/// Where a search has raised a node's score, moves are measured from this far below the new one.
constexpr float kMargin = 0.05F;

std::size_t column(Move move) { return (move ^ (move >> 12) * 0x249U) % kRow; }
std::size_t move_row(int side) { return side * kRow; }
std::size_t reply_row(int side, Move previous) {
    return 2 * kRow + scramble(1 + side + 2 * Key{previous}) % kReplySpace;
}

}  // namespace

PolicyHistory::PolicyHistory(const SearchParameters& parameters)
    : rate_(parameters.history_rate),
      move_weight_(parameters.move_history),
      reply_weight_(parameters.reply_history),
      gains_(is_on() ? 3 * kRow + kReplySpace : 0) {}

void PolicyHistory::clear() { std::ranges::fill(gains_, 0.0F); }

void PolicyHistory::adjust(int side, Move previous, std::span<const Move> moves,
                           float* logits) const {
    if (!is_on()) return;
    const float* const anywhere = &gains_[move_row(side)];
    const float* const replies = &gains_[reply_row(side, previous)];
    for (const Move move : moves) {
        *logits++ += move_weight_ * anywhere[column(move)] + reply_weight_ * replies[column(move)];
    }
}

void PolicyHistory::learn(int side, Move previous, const Node& node, const Children& children,
                          int doublings) {
    if (!is_on() || doublings < 2) return;
    const float promised = std::max(node.corrected_score, node.score.get() - kMargin);
    const float step = std::min(0.7F, rate_ * static_cast<float>(doublings - 1));
    for (int i = 0; i < children.tried; ++i) {
        const Edge& edge = children.edge(i);
        if (edge.visits.get() == 0) continue;
        const float gain = std::clamp(edge.score.get() - promised, -kLargestLoss, kLargestGain);
        for (const std::size_t row : {move_row(side), reply_row(side, previous)}) {
            float& entry = gains_[row + column(children.candidates[i].move)];
            entry += step * (gain > 0 ? 1 : kLossRate) * (gain - entry);
        }
    }
}

}  // namespace pyengines
