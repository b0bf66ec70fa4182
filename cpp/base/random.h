#pragma once

#include <cstdint>
#include <numeric>
#include <span>

namespace pyengines {

/// 2^64 divided by the golden ratio: the multiplier of Fibonacci hashing.
inline constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

/// A bijection that spreads every input bit over the whole output (SplitMix64's finaliser).
constexpr std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// Unlike the standard distributions, this gives the same numbers with every compiler.
class Random {
public:
    constexpr explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

    constexpr std::uint64_t next() { return scramble(state_ += kGoldenRatio); }

    /// Uniform in [0, bound).
    int below(int bound) { return static_cast<int>((next() >> 32) * bound >> 32); }

    /// Uniform in (0, 1).
    float unit() { return (static_cast<float>(next() >> 41) + 0.5F) * 0x1p-23F; }

    /// An index, in proportion to its weight. At least one weight is positive.
    int pick(std::span<const float> weights) {
        float remaining = unit() * std::accumulate(weights.begin(), weights.end(), 0.0F);
        int picked = 0;
        for (int i = 0; i < std::ssize(weights) && remaining > 0; ++i) {
            if (weights[i] > 0) picked = i;
            remaining -= weights[i];
        }
        return picked;
    }

private:
    std::uint64_t state_;
};

}  // namespace pyengines
