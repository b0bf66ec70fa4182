#include "nnue/kernels_simd.h"

namespace pyengines::nnue {
namespace {

struct Avx512 {
    using Vector = __m512i;

    static Vector add(Vector a, Vector b) { return _mm512_add_epi16(a, b); }
    static Vector subtract(Vector a, Vector b) { return _mm512_sub_epi16(a, b); }
    static Vector widen(const std::int8_t* bytes, int index) {
        return _mm512_cvtepi8_epi16(reinterpret_cast<const __m256i*>(bytes)[index]);
    }
    static Vector times_eight(Vector a) { return _mm512_slli_epi16(a, 3); }
    static Vector rounding_multiply(Vector a, Vector b) { return _mm512_mulhrs_epi16(a, b); }
    static Vector clamp(Vector a, std::int16_t top) {
        return _mm512_min_epi16(_mm512_max_epi16(a, Vector{}), _mm512_set1_epi16(top));
    }
    static Vector multiply_add(Vector sums, Vector a, Vector b) {
        return _mm512_add_epi32(sums, _mm512_madd_epi16(a, b));
    }
    static __m256i fold(Vector sums) {
        return _mm256_add_epi32(_mm512_maskz_extracti64x4_epi64(0xff, sums, 0),
                                _mm512_maskz_extracti64x4_epi64(0xff, sums, 1));
    }
};

}  // namespace

const Kernels kAvx512Kernels = SimdKernels<Avx512>::named("avx512");

}  // namespace pyengines::nnue
