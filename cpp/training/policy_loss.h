// The end of the policy head in training. Positions have different numbers of moves, which
// TensorFlow handles slowly.
#pragma once

#include <cstdint>
#include <span>

namespace pyengines::nnue {

/// A move's logit is one of `products` plus the biases of its move features.
/// The functions below throw InputError if a number is out of range.
struct PolicyInputs {
    /// Those of a Batch.
    std::span<const std::int32_t> moves;
    std::span<const std::int32_t> owners;
    int positions;
    std::span<const float> products;
    /// For each move, which product it has, or -1 for kFarLogit. Empty if each has its own.
    std::span<const std::int32_t> places;
    std::span<const float> biases;
};

void move_logits(const PolicyInputs& in, std::span<float> logits);

/// The gradients of `weight` times the summed cross-entropy of the logits with `targets`.
void policy_gradients(const PolicyInputs& in, std::span<const float> targets, float weight,
                      std::span<float> product_gradients, std::span<float> bias_gradients);

}  // namespace pyengines::nnue
