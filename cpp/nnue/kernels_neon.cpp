#include <arm_neon.h>

#include "nnue/kernels_simd.h"

namespace pyengines::nnue {
namespace {

struct NeonFloats {
    using Vector = float32x4_t;

    static Vector all(float number) { return vdupq_n_f32(number); }
    static Vector load(const float* numbers) { return vld1q_f32(numbers); }
    static void store(float* numbers, Vector a) { vst1q_f32(numbers, a); }
    static Vector add(Vector a, Vector b) { return vaddq_f32(a, b); }
    static Vector multiply(Vector a, Vector b) { return vmulq_f32(a, b); }
    static Vector clamp(Vector a, Vector low, Vector high) {
        return vminq_f32(vmaxq_f32(a, low), high);
    }
    static Vector root(Vector a) { return vsqrtq_f32(a); }
    static Vector zero_unless_below(Vector a, Vector limit) {
        return vbslq_f32(vcltq_f32(a, limit), a, all(0));
    }
    static float total(Vector a) { return vaddvq_f32(a); }
};

struct Neon {
    using Floats = NeonFloats;
    using Vector = int16x8_t;
    using Sums = int32x4_t;

    static Vector all(std::int16_t number) { return vdupq_n_s16(number); }
    static Vector add(Vector a, Vector b) { return vaddq_s16(a, b); }
    static Vector subtract(Vector a, Vector b) { return vsubq_s16(a, b); }
    static Vector widen(const std::int8_t* bytes, int index) {
        return vmovl_s8(vld1_s8(bytes + std::ptrdiff_t{8} * index));
    }
    static Vector times_eight(Vector a) { return vshlq_n_s16(a, 3); }
    static Vector rounding_multiply(Vector a, Vector b) { return vqrdmulhq_s16(a, b); }
    static Vector clamp(Vector a, std::int16_t top) {
        return vminq_s16(vmaxq_s16(a, all(0)), all(top));
    }
    static Sums multiply_add(Sums sums, Vector a, Vector b) {
        return vmlal_high_s16(vmlal_s16(sums, vget_low_s16(a), vget_low_s16(b)), a, b);
    }
    static Vector all_pairs(std::int32_t pair) { return vreinterpretq_s16_s32(vdupq_n_s32(pair)); }
    static Sums multiply_add_pairs(Sums sums, Vector a, Vector b) {
        const Sums low = vmull_s16(vget_low_s16(a), vget_low_s16(b));
        return vaddq_s32(sums, vpaddq_s32(low, vmull_high_s16(a, b)));
    }
    static void store_totals(std::int32_t* out, const Sums* sums) {
        vst1q_s32(out, vpaddq_s32(vpaddq_s32(sums[0], sums[1]), vpaddq_s32(sums[2], sums[3])));
    }
};

}  // namespace

const Kernels kNeonKernels = SimdKernels<Neon>::named("neon");

}  // namespace pyengines::nnue
