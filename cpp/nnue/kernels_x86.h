// What the x86 instruction sets share.
#pragma once

#include <immintrin.h>

#include <cstdint>

namespace pyengines::nnue {

/// out[i] is the total of the lanes of sums[i]. `Simd` folds a vector into 256 bits.
template <class Simd>
void store_four_totals(std::int32_t* out, const typename Simd::Sums* sums) {
    const __m256i halves =
        _mm256_hadd_epi32(_mm256_hadd_epi32(Simd::fold(sums[0]), Simd::fold(sums[1])),
                          _mm256_hadd_epi32(Simd::fold(sums[2]), Simd::fold(sums[3])));
    _mm_storeu_si128(
        reinterpret_cast<__m128i*>(out),
        _mm_add_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1)));
}

/// `Floats` only keeps each instruction set's copy apart.
template <class Floats>
float total_of_eight(__m256 eight) {
    const __m128 four = _mm_add_ps(_mm256_castps256_ps128(eight), _mm256_extractf128_ps(eight, 1));
    const __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
}

}  // namespace pyengines::nnue
