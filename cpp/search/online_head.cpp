#include "search/online_head.h"

#include <array>
#include <numeric>

#include "nnue/kernels.h"

namespace pyengines {
namespace {

constexpr float kMeanRate = 0.01F;
/// Keeps an example that lies near the mean from taking a huge step.
constexpr float kLeastNorm = 0.05F * nnue::kActivationOne * nnue::kActivationOne;

/// Adds in a fixed order that vectorises, so that every processor gets the same sum.
template <class Term>
float sum(std::size_t count, Term term) {
    std::array<float, 16> lanes{};
    for (std::size_t at = 0; at < count; at += lanes.size()) {
        for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] += term(at + lane);
    }
    return std::accumulate(lanes.begin(), lanes.end(), 0.0F);
}

}  // namespace

float OnlineHead::predict(Inputs inputs) const {
    return sum(weights_.size(), [&](std::size_t i) {
        return weights_[i] * (static_cast<float>(inputs[i]) - means_[i]);
    });
}

void OnlineHead::nudge(Inputs inputs, float change) {
    if (means_.empty()) {
        means_.assign(inputs.begin(), inputs.end());
        weights_.assign(inputs.size(), 0);
    }
    const auto offset = [&](std::size_t i) { return static_cast<float>(inputs[i]) - means_[i]; };
    const float norm = sum(inputs.size(), [&](std::size_t i) { return offset(i) * offset(i); });
    const float step = change / (kLeastNorm + norm);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const float away = offset(i);
        weights_[i] += step * away;
        means_[i] += kMeanRate * away;
    }
}

void OnlineHead::fade(float share_kept) {
    for (float& weight : weights_) weight *= share_kept;
}

void OnlineHead::clear() {
    weights_.clear();
    means_.clear();
}

}  // namespace pyengines
