// Plain C++ that any compiler can vectorise for its target. The other kernels must agree with it.
#include <algorithm>
#include <cmath>
#include <cstddef>

#include "nnue/kernels_float.h"
#include "nnue/kernels_sparse.h"

namespace pyengines::nnue {
namespace {

void accumulate(std::int16_t* out, const std::int16_t* base, const std::int16_t* weights, int width,
                RowList added, RowList removed) {
    if (out != base) std::copy_n(base, width, out);
    for (int n = 0; n < added.count; ++n) {
        const std::int16_t* row = weights + std::ptrdiff_t{added.rows[n]} * width;
        for (int i = 0; i < width; ++i) out[i] = static_cast<std::int16_t>(out[i] + row[i]);
    }
    for (int n = 0; n < removed.count; ++n) {
        const std::int16_t* row = weights + std::ptrdiff_t{removed.rows[n]} * width;
        for (int i = 0; i < width; ++i) out[i] = static_cast<std::int16_t>(out[i] - row[i]);
    }
}

void accumulate_bytes(std::int16_t* out, const std::int16_t* base, const std::int8_t* weights,
                      int width, RowList rows) {
    std::copy_n(base, width, out);
    for (int n = 0; n < rows.count; ++n) {
        const std::int8_t* row = weights + std::ptrdiff_t{rows.rows[n]} * width;
        for (int i = 0; i < width; ++i) out[i] = static_cast<std::int16_t>(out[i] + 2 * row[i]);
    }
}

void activate(std::int16_t* out, const std::int16_t* in, int width) {
    for (int i = 0; i < width; ++i) {
        const int clipped = std::clamp<std::int16_t>(in[i], 0, kActivationOne);
        out[i] =
            static_cast<std::int16_t>((clipped * clipped + kActivationOne / 2) / kActivationOne);
    }
}

void activate_cells(std::int16_t* out, std::int16_t* sums, RowList cells, const std::int16_t* base,
                    const std::int16_t* weights, const std::uint16_t* inputs, int width) {
    for (int n = 0; n < cells.count; ++n, inputs += kInputsPerCell) {
        std::int16_t* const cell = out + std::ptrdiff_t{cells.rows[n]} * width;
        const RowList own{cells.rows + n, 1};
        accumulate(sums, sums, out, width, {}, own);
        accumulate(cell, base, weights, width, {inputs, kInputsPerCell}, {});
        activate(cell, cell, width);
        accumulate(sums, sums, out, width, own, {});
    }
}

void dot(std::int32_t* out, const std::int16_t* in, const std::int16_t* weights, int width,
         RowList rows) {
    for (int n = 0; n < rows.count; ++n) {
        const std::int16_t* row = weights + std::ptrdiff_t{rows.rows[n]} * width;
        std::uint32_t sum = 0;
        for (int i = 0; i < width; ++i) sum += static_cast<std::uint32_t>(in[i] * row[i]);
        out[n] = static_cast<std::int32_t>(sum);
    }
}

struct Portable {
    using Vector = float;

    static float all(float number) { return number; }
    static float load(const float* numbers) { return *numbers; }
    static void store(float* numbers, float a) { *numbers = a; }
    static float add(float a, float b) { return a + b; }
    static float multiply(float a, float b) { return a * b; }
    static float clamp(float a, float low, float high) { return std::min(std::max(a, low), high); }
    static float root(float a) { return std::sqrt(a); }
    static float zero_unless_below(float a, float limit) { return a < limit ? a : 0; }
    static float total(float a) { return a; }
};

using Floats = FloatKernels<Portable>;

}  // namespace

const Kernels kPortableKernels{"portable",           accumulate,
                               accumulate_bytes,     activate,
                               activate_cells,       dot,
                               Floats::centred_dot,  Floats::centred_norm,
                               Floats::centred_step, SparseKernels<Portable>::table()};

}  // namespace pyengines::nnue
