#include "search/mcts/online_head.h"

namespace pyengines {
namespace {

constexpr float kMeanRate = 0.01F;
/// Keeps an example that lies near the mean from taking a huge step.
constexpr float kLeastNorm = 0.05F * nnue::kActivationOne * nnue::kActivationOne;

}  // namespace

float OnlineHead::predict(Inputs inputs) const {
    if (weights_.empty()) return 0;
    return inputs.kernels->centred_dot(inputs.values, means_.data(), weights_.data(), inputs.width);
}

void OnlineHead::nudge(Inputs inputs, float change) {
    const auto [values, width, kernels] = inputs;
    if (means_.empty()) {
        means_.assign(values, values + width);
        weights_.assign(width, 0);
    }
    const float step = change / (kLeastNorm + kernels->centred_norm(values, means_.data(), width));
    kernels->centred_step(values, means_.data(), kMeanRate, weights_.data(), step, width);
}

void OnlineHead::fade(float share_kept) {
    for (float& weight : weights_) weight *= share_kept;
}

void OnlineHead::clear() {
    weights_.clear();
    means_.clear();
}

}  // namespace pyengines
