#pragma once

#include <array>

#include "nnue/kernels.h"
#include "nnue/value.h"

namespace pyengines::nnue {

/// Win, draw and loss. Each bucket has a row of weights and a bias for each.
using ValueSums = std::array<std::int64_t, 3>;

inline ValueSums value_sums(Activations in, const std::int16_t* weights, int bucket) {
    const auto row = [&](int index) { return static_cast<std::uint16_t>(3 * bucket + index); };
    const std::array<std::uint16_t, 4> rows{row(0), row(1), row(2), row(0)};
    std::array<std::int32_t, 4> sums;
    in.kernels->dot(sums.data(), in.values, weights, in.width, {rows.data(), 4});
    return {sums[0], sums[1], sums[2]};
}

/// `one` is a logit's 1.
inline Value value_of(const ValueSums& sums, const std::int32_t* biases, int bucket, float one) {
    const auto logit = [&](int index) {
        return static_cast<float>(sums[index] + biases[3 * bucket + index]) / one;
    };
    return Value::from_logits(logit(0), logit(1), logit(2));
}

}  // namespace pyengines::nnue
