// The kernels for any vector width. `Simd` supplies the instructions.
//
// Files that include this are compiled for their own instruction set. They must call no inline
// function that other files also use, or the linker might keep the copy that older processors
// cannot run; that is why there are plain arrays here.
#pragma once

#include <cstddef>
#include <cstring>
#include <utility>

#include "nnue/kernels_float.h"
#include "nnue/kernels_sparse.h"

namespace pyengines::nnue {

template <class Simd>
struct SimdKernels {
    using Vector = typename Simd::Vector;
    static constexpr int kLanes = sizeof(Vector) / sizeof(std::int16_t);

    /// At compile time, since start-up must run no instruction that the processor may lack.
    static consteval Kernels named(const char* name) noexcept {
        using Floats = FloatKernels<Simd>;
        return {name,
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
                SparseKernels<typename Simd::Floats>::table()};
    }

    template <int Registers>
    using Tile = std::make_integer_sequence<int, Registers>;

    /// Calls `work(tile, column)` with tiles of so many registers, and then with smaller ones.
    template <int Registers, class Work>
    static void for_each_tile(int width, Work work, int at = 0) {
        for (; at + Registers * kLanes <= width; at += Registers * kLanes)
            work(Tile<Registers>(), at);
        if constexpr (Registers * kLanes > kWidthStep)
            for_each_tile<Registers / 2>(width, work, at);
    }

    /// Keeps a tile of the sum in registers while every row passes by. With loops over them, GCC
    /// would copy the tile through the stack.
    template <int... R>
    static void accumulate_tile(std::integer_sequence<int, R...> /*tile*/, std::int16_t* out,
                                const std::int16_t* base, const std::int16_t* weights, int width,
                                RowList added, RowList removed) {
        Vector sums[] = {load(base, R)...};
        for (int n = 0; n < added.count; ++n) {
            const std::int16_t* row = weights + std::ptrdiff_t{added.rows[n]} * width;
            ((sums[R] = Simd::add(sums[R], load(row, R))), ...);
        }
        for (int n = 0; n < removed.count; ++n) {
            const std::int16_t* row = weights + std::ptrdiff_t{removed.rows[n]} * width;
            ((sums[R] = Simd::subtract(sums[R], load(row, R))), ...);
        }
        ((reinterpret_cast<Vector*>(out)[R] = sums[R]), ...);
    }

    static void accumulate(std::int16_t* out, const std::int16_t* base, const std::int16_t* weights,
                           int width, RowList added, RowList removed) {
        for_each_tile<8>(width, [&](auto tile, int at) {
            accumulate_tile(tile, out + at, base + at, weights + at, width, added, removed);
        });
    }

    template <int Registers>
    static void accumulate_byte_tile(std::int16_t* out, const std::int16_t* base,
                                     const std::int8_t* weights, int width, RowList rows) {
        Vector sums[Registers] = {};
        for (int n = 0; n < rows.count; ++n) {
            const std::int8_t* row = weights + std::ptrdiff_t{rows.rows[n]} * width;
            for (int r = 0; r < Registers; ++r) sums[r] = Simd::add(sums[r], Simd::widen(row, r));
        }
        for (int r = 0; r < Registers; ++r) {
            reinterpret_cast<Vector*>(out)[r] =
                Simd::add(load(base, r), Simd::add(sums[r], sums[r]));
        }
    }

    static void accumulate_bytes(std::int16_t* out, const std::int16_t* base,
                                 const std::int8_t* weights, int width, RowList rows) {
        // A tile is two cache lines of each row, or else what the width has left.
        constexpr int kWide = 128;
        int at = 0;
        for (; at + kWide <= width; at += kWide) {
            accumulate_byte_tile<kWide / kLanes>(out + at, base + at, weights + at, width, rows);
        }
        for (; at < width; at += kWidthStep) {
            accumulate_byte_tile<kWidthStep / kLanes>(out + at, base + at, weights + at, width,
                                                      rows);
        }
    }

    static Vector activated(Vector sums) {
        // The rounding multiply divides by 2^15, and (8x)^2 / 2^15 = x^2 / 512.
        static_assert(kActivationOne == 512);
        const Vector scaled = Simd::times_eight(Simd::clamp(sums, kActivationOne));
        return Simd::rounding_multiply(scaled, scaled);
    }

    static void activate(std::int16_t* out, const std::int16_t* in, int width) {
        for (int v = 0; v < width / kLanes; ++v)
            reinterpret_cast<Vector*>(out)[v] = activated(load(in, v));
    }

    template <int... R>
    static void pool_bag_tile(std::integer_sequence<int, R...> /*tile*/, std::int16_t* out,
                              const std::int16_t* base, const std::int16_t* biases,
                              const std::int8_t* weights, std::ptrdiff_t width, RowList rows) {
        const auto twice = [](Vector a) { return Simd::add(a, a); };
        Vector totals[] = {load(base, R)...};
        for (const std::uint16_t* bag = rows.rows; bag < rows.rows + rows.count;
             bag += kInputsPerBag) {
            Vector sums[] = {Simd::widen(weights + bag[0] * width, R)...};
            for (int n = 1; n < kInputsPerBag; ++n)
                ((sums[R] = Simd::add(sums[R], Simd::widen(weights + bag[n] * width, R))), ...);
            ((sums[R] = activated(Simd::add(load(biases, R), twice(twice(sums[R]))))), ...);
            ((totals[R] = Simd::add(totals[R], sums[R])), ...);
        }
        ((reinterpret_cast<Vector*>(out)[R] = totals[R]), ...);
    }

    static void pool_bags(std::int16_t* out, const std::int16_t* base, const std::int16_t* biases,
                          const std::int8_t* weights, int width, RowList rows) {
        for_each_tile<4>(width, [&](auto tile, int at) {
            pool_bag_tile(tile, out + at, base + at, biases + at, weights + at, width, rows);
        });
    }

    /// Each register of each cell becomes `finish(its number, its sums, what it held)`.
    template <class Finish, int... R>
    static void sum_cell_tile(std::integer_sequence<int, R...> /*tile*/, std::int16_t* out,
                              RowList cells, const std::int16_t* base, const std::int16_t* weights,
                              const std::uint16_t* inputs, int width, Finish finish) {
        for (int n = 0; n < cells.count; ++n, inputs += kInputsPerCell) {
            Vector own[] = {load(base, R)...};
            for (int i = 0; i < kInputsPerCell; ++i) {
                const std::int16_t* row = weights + std::ptrdiff_t{inputs[i]} * width;
                ((own[R] = Simd::add(own[R], load(row, R))), ...);
            }
            auto* const cell =
                reinterpret_cast<Vector*>(out + std::ptrdiff_t{cells.rows[n]} * width);
            ((cell[R] = finish(R, own[R], cell[R])), ...);
        }
    }

    static void activate_cells(std::int16_t* out, std::int16_t* sums, RowList cells,
                               const std::int16_t* base, const std::int16_t* weights,
                               const std::uint16_t* inputs, int width) {
        for_each_tile<4>(width, [&]<int... R>(std::integer_sequence<int, R...> tile, int at) {
            Vector totals[] = {load(sums + at, R)...};
            sum_cell_tile(tile, out + at, cells, base + at, weights + at, inputs, width,
                          [&](int r, Vector own, Vector old) {
                              own = activated(own);
                              totals[r] = Simd::add(totals[r], Simd::subtract(own, old));
                              return own;
                          });
            ((reinterpret_cast<Vector*>(sums + at)[R] = totals[R]), ...);
        });
    }

    static void clamp_cells(std::int16_t* out, RowList cells, const std::int16_t* base,
                            const std::int16_t* weights, const std::uint16_t* inputs, int width) {
        static_assert(kMixingOne == 8 * kActivationOne);
        for_each_tile<4>(width, [&](auto tile, int at) {
            sum_cell_tile(tile, out + at, cells, base + at, weights + at, inputs, width,
                          [](int /*r*/, Vector own, Vector /*old*/) {
                              return Simd::times_eight(Simd::clamp(own, kActivationOne));
                          });
        });
    }

    template <int... R>
    static void mix_cell_tile(std::integer_sequence<int, R...> /*tile*/, std::int16_t* out,
                              std::int16_t* sums, RowList cells, const std::uint8_t* regions,
                              const std::int16_t* in, const std::int16_t* weights, int width) {
        const std::ptrdiff_t across = width;
        const std::ptrdiff_t down = kGridStride * across;
        const auto weighted = [&](Vector activations, MixingRow row, int r) {
            static_assert(kMixingOne * kMixingOne == kActivationOne << 15);
            return Simd::rounding_multiply(activations, load(weights + row * across, r));
        };
        const auto mixed = [&](const std::int16_t* own, int r) {
            const auto pair = [&](std::ptrdiff_t step) {
                return Simd::add(load(own - step, r), load(own + step, r));
            };
            const Vector edges = Simd::add(pair(across), pair(down));
            const Vector corners = Simd::add(pair(down - across), pair(down + across));
            return activated(Simd::add(
                Simd::add(load(weights + kMixingBiases * across, r),
                          weighted(load(own, r), kOwnWeights, r)),
                Simd::add(weighted(edges, kEdgeWeights, r), weighted(corners, kCornerWeights, r))));
        };
        for (int n = 0; n < cells.count; ++n) {
            const std::ptrdiff_t slot = cells.rows[n];
            const Vector fresh[] = {mixed(in + slot * across, R)...};
            auto* const cell = reinterpret_cast<Vector*>(out + slot * across);
            auto* const total = reinterpret_cast<Vector*>(sums + regions[slot] * across);
            ((total[R] = Simd::add(total[R], Simd::subtract(fresh[R], cell[R]))), ...);
            ((cell[R] = fresh[R]), ...);
        }
    }

    static void mix_cells(std::int16_t* out, std::int16_t* sums, RowList cells,
                          const std::uint8_t* regions, const std::int16_t* in,
                          const std::int16_t* weights, int width) {
        for_each_tile<4>(width, [&](auto tile, int at) {
            mix_cell_tile(tile, out + at, sums + at, cells, regions, in + at, weights + at, width);
        });
    }

    static void pool_regions(std::int16_t* out, const std::int16_t* sums, int width) {
        const Vector share = Simd::all((1 << 15) / kCellsPerPool);
        const Vector step = Simd::all((1 << 15) / kPoolStep);
        for (int v = 0; v < width / kLanes; ++v) {
            Vector total{};
            Vector active{};
            for (std::ptrdiff_t region = 0; region < kRegions; ++region) {
                const Vector own = load(sums + region * width, v);
                total = Simd::add(total, Simd::rounding_multiply(own, step));
                active = Simd::add(active, activated(Simd::rounding_multiply(own, share)));
            }
            reinterpret_cast<Vector*>(out)[v] = total;
            reinterpret_cast<Vector*>(out + width)[v] = Simd::rounding_multiply(active, step);
        }
    }

    static void dot(std::int32_t* out, const std::int16_t* in, const std::int16_t* weights,
                    int width, RowList rows) {
        for (int n = 0; n < rows.count; n += 4) {
            const std::int16_t* row[4];
            typename Simd::Sums sums[4] = {};
            for (int r = 0; r < 4; ++r) row[r] = weights + std::ptrdiff_t{rows.rows[n + r]} * width;
            for (int v = 0; v < width / kLanes; ++v) {
                const Vector input = load(in, v);
                for (int r = 0; r < 4; ++r) {
                    sums[r] = Simd::multiply_add(sums[r], input, load(row[r], v));
                }
            }
            Simd::store_totals(out + n, sums);
        }
    }

    static std::int32_t pair_at(const std::int16_t* numbers) {
        std::int32_t pair;
        std::memcpy(&pair, numbers, sizeof pair);
        return pair;
    }

    /// So many rows at once share each load of the weights.
    template <int... N>
    static void run_head_tile(std::integer_sequence<int, N...> /*rows*/, std::int32_t* out,
                              const std::int16_t* in, std::ptrdiff_t width, const Head& head) {
        constexpr int kRegisters = 2 * kHeadUnits / kLanes;
        constexpr int kSums = sizeof...(N);
        static_assert(kSums % kRegisters == 0);
        typename Simd::Sums sums[kSums] = {};
        for (std::ptrdiff_t at = 0; at < width; at += 2) {
            const std::int16_t* const weights = head.unit_weights + at * kHeadUnits;
            ((sums[N] = Simd::multiply_add_pairs(
                  sums[N], Simd::all_pairs(pair_at(in + N / kRegisters * width + at)),
                  load(weights, N % kRegisters))),
             ...);
        }
        alignas(64) std::int32_t units[kSums * kLanes / 2];
        ((reinterpret_cast<typename Simd::Sums*>(units)[N] = sums[N]), ...);
        for (std::ptrdiff_t row = 0; row < kSums / kRegisters; ++row) {
            out[row] = FloatKernels<Simd>::head_output(units + row * kHeadUnits, head);
        }
    }

    static void run_heads(std::int32_t* out, const std::int16_t* in, int count, int width,
                          Head head) {
        constexpr int kRegisters = 2 * kHeadUnits / kLanes;
        constexpr int kRows = 8 / kRegisters;
        std::ptrdiff_t n = 0;
        for (; n + kRows <= count; n += kRows) {
            run_head_tile(Tile<8>(), out + n, in + n * width, width, head);
        }
        for (; n < count; ++n)
            run_head_tile(Tile<kRegisters>(), out + n, in + n * width, width, head);
    }

    static Vector load(const std::int16_t* values, int index) {
        return reinterpret_cast<const Vector*>(values)[index];
    }
};

}  // namespace pyengines::nnue
