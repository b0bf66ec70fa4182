// The kernels of a sparse layer in training, for any vector width. `Floats` supplies the
// instructions; the note in kernels_simd.h holds here too.
#pragma once

#include <cstddef>
#include <utility>

#include "nnue/kernels.h"

namespace pyengines::nnue {

template <class Floats>
class SparseKernels {
public:
    static constexpr TrainingKernels table() noexcept {
        return {pool,          project,     scatter, clamp_cells, convolve, mixed_gradients,
                convolve_back, mean_square, descend};
    }

private:
    using Vector = typename Floats::Vector;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the portable vector is one float
    static constexpr int kLanes = sizeof(Vector) / sizeof(float);
    static constexpr int kFewestRegisters = kWidthStep / kLanes;
    static constexpr int kMostRegisters = kFewestRegisters > 8 ? kFewestRegisters : 8;

    /// So many columns that their sums stay in R registers while the rows pass by.
    template <int R>
    struct Tile {
        Vector parts[R];

        template <class Make>
        static Tile of(Make make) {
            return [&]<int... I>(std::integer_sequence<int, I...>) {
                return Tile{{make(I)...}};
            }(std::make_integer_sequence<int, R>());
        }
        static Tile all(float number) {
            return of([&](int) { return Floats::all(number); });
        }
        static Tile load(const float* numbers) {
            return of([&](std::ptrdiff_t i) { return Floats::load(numbers + i * kLanes); });
        }
        void store(float* numbers) const {
            of([&](std::ptrdiff_t i) {
                return Floats::store(numbers + i * kLanes, parts[i]), parts[i];
            });
        }
        template <auto Function, class... Others>
        Tile with(const Others&... others) const {
            return of([&](int i) { return Function(parts[i], others.parts[i]...); });
        }

        Tile operator+(const Tile& other) const { return with<Floats::add>(other); }
        Tile operator*(const Tile& other) const { return with<Floats::multiply>(other); }
        Tile clamped(float low, float high) const {
            return with<Floats::clamp>(all(low), all(high));
        }
        Vector folded() const {
            Vector sum = parts[0];
            for (int i = 1; i < R; ++i) sum = Floats::add(sum, parts[i]);
            return sum;
        }
    };

    /// Calls `work(tile, column)`, where the tile only shows its type.
    template <int R = kMostRegisters, class Work>
    static void for_each_tile(int width, Work work, int at = 0) {
        for (; at + R * kLanes <= width; at += R * kLanes) work(Tile<R>{}, at);
        if constexpr (R > kFewestRegisters) for_each_tile<R / 2>(width, work, at);
    }

    static std::ptrdiff_t start_of(const FloatTable& table, int row) {
        return std::ptrdiff_t{row} * table.width;
    }

    template <class T>
    static T sum_rows(const FloatTable& table, Bag bag, int at) {
        const float* const weights = table.weights + at;
        T sums = table.bias_row < 0 ? T{} : T::load(weights + start_of(table, table.bias_row));
        for (int n = 0; n < bag.count; ++n) {
            sums = sums + T::load(weights + start_of(table, bag.rows[n]));
        }
        return sums;
    }

    template <class T>
    static T activate(const FloatTable& table, Bag bag, int at) {
        const T sums = sum_rows<T>(table, bag, at);
        if (!table.is_screlu) return sums;
        const T clipped = sums.clamped(0, 1);
        return clipped * clipped;
    }

    template <class T>
    static T screlu_slopes(const T& clipped) {
        return T::all(2) * clipped.template with<Floats::zero_unless_below>(T::all(1));
    }

    template <class T>
    static T derivatives(const FloatTable& table, Bag bag, const float* outputs, int at) {
        if (!table.is_screlu) return T::all(1);
        const T clipped = outputs != nullptr ? T::load(outputs + at).template with<Floats::root>()
                                             : sum_rows<T>(table, bag, at).clamped(0, 1);
        return screlu_slopes(clipped);
    }

    /// `gradients` are laid out as the table, and start at the tile's column.
    template <class T>
    static void add_to_rows(const FloatTable& table, Bag bag, const T& tile, float* gradients) {
        const auto add_to = [&](int row) {
            float* const sums = gradients + start_of(table, row);
            (T::load(sums) + tile).store(sums);
        };
        for (int n = 0; n < bag.count; ++n) add_to(bag.rows[n]);
        if (table.bias_row >= 0) add_to(table.bias_row);
    }

    [[gnu::flatten]] static void pool(FloatTable table, BagList bags, const float* scales,
                                      float* out) {
        for_each_tile(table.width, [&]<class T>(T pooled, int at) {
            for (int i = 0; i < bags.count; ++i) {
                const T scale = T::all(scales != nullptr ? scales[i] : 1);
                pooled = pooled + scale * activate<T>(table, bags.bags[i], at);
            }
            pooled.store(out + at);
        });
    }

    [[gnu::flatten]] static void project(FloatTable table, BagList bags, const float* vector,
                                         float* out) {
        for (int i = 0; i < bags.count; ++i) {
            Vector sum{};
            for_each_tile(table.width, [&]<class T>(T, int at) {
                const T products = activate<T>(table, bags.bags[i], at) * T::load(vector + at);
                sum = Floats::add(sum, products.folded());
            });
            out[i] = Floats::total(sum);
        }
    }

    [[gnu::flatten]] static void scatter(FloatTable table, BagList bags, Upstream upstream,
                                         float* gradients) {
        for_each_tile(table.width, [&]<class T>(T, int at) {
            for (int i = 0; i < bags.count; ++i) {
                const Bag bag = bags.bags[i];
                const T scale = T::all(upstream.scales != nullptr ? upstream.scales[i] : 0);
                const T sum_gradients =
                    derivatives<T>(table, bag, upstream.outputs, at) *
                    (T::load(upstream.pooled + at) + scale * T::load(upstream.vector + at));
                add_to_rows(table, bag, sum_gradients, gradients + at);
            }
        });
    }

    /// What each of a mixing layer's weights multiplies, at one cell of a grid.
    template <class T>
    struct Taps {
        Taps(const float* cell, std::ptrdiff_t across) : own(T::load(cell)) {
            const std::ptrdiff_t down = kGridStride * across;
            const auto pair = [&](std::ptrdiff_t step) {
                return T::load(cell - step) + T::load(cell + step);
            };
            edges = pair(across) + pair(down);
            corners = pair(down - across) + pair(down + across);
        }

        T weighted(const float* weights, std::ptrdiff_t width) const {
            return own * T::load(weights + kOwnWeights * width) +
                   edges * T::load(weights + kEdgeWeights * width) +
                   corners * T::load(weights + kCornerWeights * width);
        }

        T own;
        T edges;
        T corners;
    };

    [[gnu::flatten]] static void clamp_cells(FloatTable table, GridCells cells, float* grid) {
        for (int n = 0; n < cells.count; ++n) {
            float* const cell = grid + start_of(table, cells.slots[n]);
            for_each_tile(table.width, [&]<class T>(T, int at) {
                sum_rows<T>(table, cells.bags[n], at).clamped(0, 1).store(cell + at);
            });
        }
    }

    [[gnu::flatten]] static void convolve(GridCells cells, const float* grid, const float* weights,
                                          float* out) {
        const std::ptrdiff_t width = cells.width;
        for_each_tile<kFewestRegisters>(cells.width, [&]<class T>(T, int at) {
            const T biases = T::load(weights + kMixingBiases * width + at);
            for (int n = 0; n < cells.count; ++n) {
                const Taps<T> taps(grid + cells.slots[n] * width + at, width);
                (biases + taps.weighted(weights + at, width)).store(out + n * width + at);
            }
        });
    }

    [[gnu::flatten]] static void mixed_gradients(GridCells cells, const float* rows,
                                                 const std::int32_t* regions, Upstream upstream,
                                                 float* grid) {
        const std::ptrdiff_t width = cells.width;
        for (int n = 0; n < cells.count; ++n) {
            for_each_tile(cells.width, [&]<class T>(T, int at) {
                const T slopes = screlu_slopes(T::load(rows + n * width + at).clamped(0, 1));
                const T pooled = T::load(upstream.pooled + regions[n] * width + at);
                (slopes * (pooled + T::all(upstream.scales[n]) * T::load(upstream.vector + at)))
                    .store(grid + cells.slots[n] * width + at);
            });
        }
    }

    /// The convolution is symmetric, and so is its own transpose.
    [[gnu::flatten]] static void convolve_back(FloatTable table, GridCells cells,
                                               const float* upstream, const float* weights,
                                               MixingGradients gradients) {
        const std::ptrdiff_t width = cells.width;
        for_each_tile<kFewestRegisters>(cells.width, [&]<class T>(T, int at) {
            T sums[kMixingRows] = {};
            for (int n = 0; n < cells.count; ++n) {
                const Taps<T> taps(upstream + cells.slots[n] * width + at, width);
                const T input = sum_rows<T>(table, cells.bags[n], at).clamped(0, 1);
                sums[kOwnWeights] = sums[kOwnWeights] + input * taps.own;
                sums[kEdgeWeights] = sums[kEdgeWeights] + input * taps.edges;
                sums[kCornerWeights] = sums[kCornerWeights] + input * taps.corners;
                sums[kMixingBiases] = sums[kMixingBiases] + taps.own;
                // 1 where the input is not clamped, and else 0.
                const T slopes = (T::all(1e30F) * screlu_slopes(input)).clamped(0, 1);
                add_to_rows(table, cells.bags[n], slopes * taps.weighted(weights + at, width),
                            gradients.table + at);
            }
            for (int row = 0; row < kMixingRows; ++row) {
                float* const total = gradients.weights + row * width + at;
                (T::load(total) + sums[row]).store(total);
            }
        });
    }

    [[gnu::flatten]] static float mean_square(const float* numbers, int width) {
        Vector sum{};
        for_each_tile(width, [&]<class T>(T, int at) {
            const T tile = T::load(numbers + at);
            sum = Floats::add(sum, (tile * tile).folded());
        });
        return Floats::total(sum) / static_cast<float>(width);
    }

    [[gnu::flatten]] static void descend(RowStep step, int width) {
        for_each_tile(width, [&]<class T>(T zeros, int at) {
            const T moved = T::all(step.kept) * T::load(step.weights + at) +
                            T::all(-step.scale) * T::load(step.gradients + at);
            moved.clamped(-step.limit, step.limit).store(step.weights + at);
            zeros.store(step.gradients + at);
        });
    }
};

}  // namespace pyengines::nnue
