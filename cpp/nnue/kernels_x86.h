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

}  // namespace pyengines::nnue
