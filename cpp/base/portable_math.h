#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace pyengines {

// libm's exp and log differ in the last bit between processors. These do not, so a search gives
// the same result everywhere. Both are good to about five digits.

inline float portable_exp(float x) {
    const float octaves = std::clamp(x, -80.0F, 80.0F) * 1.44269504F;
    const int biased = static_cast<int>(octaves + 127.5F);
    const float r = (octaves - static_cast<float>(biased - 127)) * 0.69314718F;
    const float series = 1 + r * (1 + r * (0.5F + r * (1 / 6.0F + r * (1 / 24.0F + r / 120))));
    return series * std::bit_cast<float>(biased << 23);
}

/// For x > 0.
constexpr float portable_log(float x) {
    const auto bits = std::bit_cast<std::int32_t>(x);
    const int octaves = (bits - 0x3f3504f3) >> 23;  // leaves a factor within sqrt(2) of 1
    const auto factor = std::bit_cast<float>(bits - octaves * (1 << 23));
    const float z = (factor - 1) / (factor + 1);
    return static_cast<float>(octaves) * 0.69314718F + 2 * z * (1 + z * z * (1 / 3.0F + z * z / 5));
}

/// Turns logits into probabilities, in place.
inline void softmax(float* logits, int count, float temperature = 1) {
    const float highest = *std::max_element(logits, logits + count);
    const float sharpness = 1 / temperature;
    for (int i = 0; i < count; ++i) logits[i] = portable_exp((logits[i] - highest) * sharpness);
    float total = 0;
    for (int i = 0; i < count; ++i) total += logits[i];
    const float scale = 1 / total;
    for (int i = 0; i < count; ++i) logits[i] *= scale;
}

}  // namespace pyengines
