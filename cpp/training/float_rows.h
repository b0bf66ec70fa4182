// Work on the rows of float matrices, in training.
#pragma once

#include <array>
#include <numeric>

#include "base/memory.h"

namespace pyengines::nnue {

/// The rows of a table that is larger than the cache are fetched this long before they are used.
inline constexpr std::size_t kRowsAhead = 16;

inline void prefetch_row(const float* row, std::size_t width) {
    for (std::size_t at = 0; at < width; at += kCacheLine / sizeof(float)) prefetch(row + at);
}

/// The width is a multiple of eight.
inline float dot_product(const float* a, const float* b, std::size_t width) {
    std::array<float, 8> lanes{};
    for (std::size_t first = 0; first < width; first += lanes.size()) {
        for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i] += a[first + i] * b[first + i];
    }
    return std::accumulate(lanes.begin(), lanes.end(), 0.0F);
}

/// Runs `work`, compiled for AVX2 if the processor has it. The results are the same.
template <class Work>
void with_wide_vectors(Work work) {
#if defined(__x86_64__) && defined(__GNUC__)
    if (__builtin_cpu_supports("avx2")) {
        [&]() __attribute__((flatten, target("avx2"))) { work(); }();
        return;
    }
#endif
    work();
}

}  // namespace pyengines::nnue
