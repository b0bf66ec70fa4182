#include "nnue/kernels_simd.h"
#include "nnue/kernels_x86.h"

namespace pyengines::nnue {
namespace {

struct Avx512Floats {
    using Vector = __m512;
    /// GCC 12 warns of the unmasked forms' undefined arguments.
    static constexpr __mmask16 kAll = 0xffff;

    static Vector all(float number) { return _mm512_set1_ps(number); }
    static Vector load(const float* numbers) { return _mm512_loadu_ps(numbers); }
    static void store(float* numbers, Vector a) { _mm512_storeu_ps(numbers, a); }
    static Vector add(Vector a, Vector b) { return _mm512_add_ps(a, b); }
    static Vector multiply(Vector a, Vector b) { return _mm512_mul_ps(a, b); }
    static Vector clamp(Vector a, Vector low, Vector high) {
        return _mm512_maskz_min_ps(kAll, _mm512_maskz_max_ps(kAll, a, low), high);
    }
    static Vector root(Vector a) { return _mm512_maskz_sqrt_ps(kAll, a); }
    static Vector zero_unless_below(Vector a, Vector limit) {
        return _mm512_maskz_mov_ps(_mm512_cmp_ps_mask(a, limit, _CMP_LT_OQ), a);
    }
    template <int Index>
    static __m256 half(Vector a) {
        return _mm256_castpd_ps(_mm512_maskz_extractf64x4_pd(0xff, _mm512_castps_pd(a), Index));
    }
    static float total(Vector a) {
        return total_of_eight<Avx512Floats>(_mm256_add_ps(half<0>(a), half<1>(a)));
    }
};

struct Avx512 {
    using Floats = Avx512Floats;
    using Vector = __m512i;
    using Sums = __m512i;

    static Vector all(std::int16_t number) { return _mm512_set1_epi16(number); }
    static Vector add(Vector a, Vector b) { return _mm512_add_epi16(a, b); }
    static Vector subtract(Vector a, Vector b) { return _mm512_sub_epi16(a, b); }
    static Vector widen(const std::int8_t* bytes, int index) {
        return _mm512_cvtepi8_epi16(reinterpret_cast<const __m256i*>(bytes)[index]);
    }
    static Vector times_eight(Vector a) { return _mm512_slli_epi16(a, 3); }
    static Vector rounding_multiply(Vector a, Vector b) { return _mm512_mulhrs_epi16(a, b); }
    static Vector clamp(Vector a, std::int16_t top) {
        return _mm512_min_epi16(_mm512_max_epi16(a, Vector{}), all(top));
    }
    static Sums multiply_add(Sums sums, Vector a, Vector b) {
        return _mm512_add_epi32(sums, _mm512_madd_epi16(a, b));
    }
    static Vector all_pairs(std::int32_t pair) { return _mm512_set1_epi32(pair); }
    static Sums multiply_add_pairs(Sums sums, Vector a, Vector b) {
        return multiply_add(sums, a, b);
    }
    static __m256i fold(Sums sums) {
        return _mm256_add_epi32(_mm512_maskz_extracti64x4_epi64(0xff, sums, 0),
                                _mm512_maskz_extracti64x4_epi64(0xff, sums, 1));
    }
    static void store_totals(std::int32_t* out, const Sums* sums) {
        store_four_totals<Avx512>(out, sums);
    }
};

}  // namespace

const Kernels kAvx512Kernels = SimdKernels<Avx512>::named("avx512");

}  // namespace pyengines::nnue
