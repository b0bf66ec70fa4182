#pragma once

#include <array>

#include "nnue/kernels.h"
#include "nnue/value.h"

namespace pyengines::nnue {

/// Each bucket has three rows of weights and three biases: win, draw and loss. `one` is a
/// logit's 1.
inline Value value_head(Activations in, const std::int16_t* weights, const std::int32_t* biases,
                        int bucket, float one) {
    const auto row = [&](int index) { return static_cast<std::uint16_t>(3 * bucket + index); };
    const std::array<std::uint16_t, 4> rows{row(0), row(1), row(2), row(0)};
    std::array<std::int32_t, 4> sums;
    in.kernels->dot(sums.data(), in.values, weights, in.width, {rows.data(), 4});
    const auto logit = [&](int index) {
        return static_cast<float>(std::int64_t{sums[index]} + biases[row(index)]) / one;
    };
    return Value::from_logits(logit(0), logit(1), logit(2));
}

}  // namespace pyengines::nnue
