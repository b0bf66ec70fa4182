// Plain C++ that any compiler can vectorise for its target. The other kernels must agree with it.
#include <algorithm>
#include <array>
#include <bit>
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

std::int16_t activated(int sum) {
    const int clipped = std::clamp<std::int16_t>(static_cast<std::int16_t>(sum), 0, kActivationOne);
    return static_cast<std::int16_t>((clipped * clipped + kActivationOne / 2) / kActivationOne);
}

void activate(std::int16_t* out, const std::int16_t* in, int width) {
    for (int i = 0; i < width; ++i) out[i] = activated(in[i]);
}

void pool_bags(std::int16_t* out, const std::int16_t* base, const std::int16_t* biases,
               const std::int8_t* weights, int width, RowList rows) {
    if (out != base) std::copy_n(base, width, out);
    for (int first = 0; first < rows.count; first += kInputsPerBag) {
        for (int at = 0; at < width; at += kWidthStep) {
            std::array<std::int16_t, kWidthStep> sums{};
            for (int n = first; n < first + kInputsPerBag; ++n) {
                const std::int8_t* row = weights + std::ptrdiff_t{rows.rows[n]} * width + at;
                for (int i = 0; i < kWidthStep; ++i)
                    sums[i] = static_cast<std::int16_t>(sums[i] + row[i]);
            }
            for (int i = at; i < at + kWidthStep; ++i)
                out[i] =
                    static_cast<std::int16_t>(out[i] + activated(biases[i] + 4 * sums[i - at]));
        }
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

void clamp_cells(std::int16_t* out, RowList cells, const std::int16_t* base,
                 const std::int16_t* weights, const std::uint16_t* inputs, int width) {
    for (int n = 0; n < cells.count; ++n, inputs += kInputsPerCell) {
        std::int16_t* const cell = out + std::ptrdiff_t{cells.rows[n]} * width;
        accumulate(cell, base, weights, width, {inputs, kInputsPerCell}, {});
        for (int i = 0; i < width; ++i) {
            cell[i] = static_cast<std::int16_t>(
                kMixingOne / kActivationOne * std::clamp<std::int16_t>(cell[i], 0, kActivationOne));
        }
    }
}

/// Rounds to nearest.
template <unsigned Divisor>
std::int16_t divided(int number) {
    return static_cast<std::int16_t>((number + int{Divisor / 2}) >> std::countr_zero(Divisor));
}

void mix_cells(std::int16_t* out, std::int16_t* sums, RowList cells, const std::uint8_t* regions,
               const std::int16_t* in, const std::int16_t* weights, int width) {
    const std::ptrdiff_t across = width;
    const std::ptrdiff_t down = kGridStride * across;
    for (int n = 0; n < cells.count; ++n) {
        const std::int16_t* const own = in + cells.rows[n] * across;
        std::int16_t* const cell = out + cells.rows[n] * across;
        std::int16_t* const total = sums + regions[cells.rows[n]] * across;
        for (int at = 0; at < width; at += kWidthStep) {
            // Apart from the other arrays, so that the loop vectorises.
            std::array<std::int16_t, kWidthStep> fresh;
            for (int i = at; i < at + kWidthStep; ++i) {
                const auto pair = [&](std::ptrdiff_t step) {
                    return own[i - step] + own[i + step];
                };
                const auto weighted = [&](int activations, MixingRow row) {
                    return divided<kMixingOne * kMixingOne / kActivationOne>(
                        static_cast<std::int16_t>(activations) * weights[row * across + i]);
                };
                fresh[i - at] =
                    activated(weights[kMixingBiases * across + i] + weighted(own[i], kOwnWeights) +
                              weighted(pair(across) + pair(down), kEdgeWeights) +
                              weighted(pair(down - across) + pair(down + across), kCornerWeights));
            }
            for (int i = at; i < at + kWidthStep; ++i) {
                total[i] = static_cast<std::int16_t>(total[i] + fresh[i - at] - cell[i]);
                cell[i] = fresh[i - at];
            }
        }
    }
}

void pool_regions(std::int16_t* out, const std::int16_t* sums, int width) {
    std::int16_t* const active = out + width;
    std::fill_n(out, 2 * width, 0);
    for (int region = 0; region < kRegions; ++region, sums += width) {
        for (int i = 0; i < width; ++i) {
            out[i] = static_cast<std::int16_t>(out[i] + divided<kPoolStep>(sums[i]));
            active[i] =
                static_cast<std::int16_t>(active[i] + activated(divided<kCellsPerPool>(sums[i])));
        }
    }
    for (int i = 0; i < width; ++i) active[i] = divided<kPoolStep>(active[i]);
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

void run_heads(std::int32_t* out, const std::int16_t* in, int count, int width, Head head) {
    for (int n = 0; n < count; ++n, in += width) {
        std::array<std::int32_t, kHeadUnits> sums{};
        const std::int16_t* weights = head.unit_weights;
        for (int at = 0; at < width; at += 2) {
            for (std::int32_t& sum : sums) {
                sum = static_cast<std::int32_t>(static_cast<std::uint32_t>(sum) +
                                                in[at] * weights[0] + in[at + 1] * weights[1]);
                weights += 2;
            }
        }
        out[n] = Floats::head_output(sums.data(), head);
    }
}

}  // namespace

const Kernels kPortableKernels{"portable",
                               accumulate,
                               accumulate_bytes,
                               pool_bags,
                               activate,
                               activate_cells,
                               clamp_cells,
                               mix_cells,
                               pool_regions,
                               dot,
                               run_heads,
                               Floats::centred_dot,
                               Floats::centred_norm,
                               Floats::centred_step,
                               SparseKernels<Portable>::table()};

}  // namespace pyengines::nnue
