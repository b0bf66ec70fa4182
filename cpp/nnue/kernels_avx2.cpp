#include "nnue/kernels_simd.h"
#include "nnue/kernels_x86.h"

namespace pyengines::nnue {
namespace {

struct Avx2Floats {
    using Vector = __m256;

    static Vector all(float number) { return _mm256_set1_ps(number); }
    static Vector load(const float* numbers) { return _mm256_loadu_ps(numbers); }
    static void store(float* numbers, Vector a) { _mm256_storeu_ps(numbers, a); }
    static Vector add(Vector a, Vector b) { return _mm256_add_ps(a, b); }
    static Vector multiply(Vector a, Vector b) { return _mm256_mul_ps(a, b); }
    static Vector clamp(Vector a, Vector low, Vector high) {
        return _mm256_min_ps(_mm256_max_ps(a, low), high);
    }
    static Vector root(Vector a) { return _mm256_sqrt_ps(a); }
    static Vector zero_unless_below(Vector a, Vector limit) {
        return _mm256_and_ps(_mm256_cmp_ps(a, limit, _CMP_LT_OQ), a);
    }
    static float total(Vector a) { return total_of_eight<Avx2Floats>(a); }
};

struct Avx2 {
    using Floats = Avx2Floats;
    using Vector = __m256i;
    using Sums = __m256i;

    static Vector all(std::int16_t number) { return _mm256_set1_epi16(number); }
    static Vector add(Vector a, Vector b) { return _mm256_add_epi16(a, b); }
    static Vector subtract(Vector a, Vector b) { return _mm256_sub_epi16(a, b); }
    static Vector widen(const std::int8_t* bytes, int index) {
        return _mm256_cvtepi8_epi16(reinterpret_cast<const __m128i*>(bytes)[index]);
    }
    static Vector times_eight(Vector a) { return _mm256_slli_epi16(a, 3); }
    static Vector rounding_multiply(Vector a, Vector b) { return _mm256_mulhrs_epi16(a, b); }
    static Vector clamp(Vector a, std::int16_t top) {
        return _mm256_min_epi16(_mm256_max_epi16(a, Vector{}), all(top));
    }
    static Sums multiply_add(Sums sums, Vector a, Vector b) {
        return _mm256_add_epi32(sums, _mm256_madd_epi16(a, b));
    }
    static Vector all_pairs(std::int32_t pair) { return _mm256_set1_epi32(pair); }
    static Sums multiply_add_pairs(Sums sums, Vector a, Vector b) {
        return multiply_add(sums, a, b);
    }
    static __m256i fold(Sums sums) { return sums; }
    static void store_totals(std::int32_t* out, const Sums* sums) {
        store_four_totals<Avx2>(out, sums);
    }
};

}  // namespace

const Kernels kAvx2Kernels = SimdKernels<Avx2>::named("avx2");

}  // namespace pyengines::nnue
