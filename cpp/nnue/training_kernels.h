// The arithmetic of a sparse layer in training; see training/sparse_layer.h.
#pragma once

#include <cstdint>

namespace pyengines::nnue {

struct FloatTable {
    const float* weights;
    int width;
    /// A row that every bag adds, or -1.
    int bias_row;
    /// Whether a bag's sums are clipped and squared.
    bool is_screlu;
};

/// Rows of a table that are summed, and then activated.
struct Bag {
    const std::int32_t* rows;
    int count;
};

struct BagList {
    const Bag* bags;
    int count;
};

/// The gradient of a bag's activations is `pooled` plus its scale times `vector`.
struct Upstream {
    const float* pooled;
    /// Null if all are 0.
    const float* scales;
    const float* vector;
    /// The activations of a lone bag, which save summing its rows again; or null.
    const float* outputs;
};

/// Some of the slots of a grid that has a row of numbers for each; see cell_grid.h.
struct GridCells {
    const std::int32_t* slots;
    const Bag* bags;
    int count;
    int width;
};

struct MixingGradients {
    float* table;
    float* weights;
};

/// weights = kept * weights - scale * gradients, held within `limit` of zero.
struct RowStep {
    float* weights;
    float* gradients;
    float kept;
    float scale;
    float limit;
};

/// Unlike the other kernels, these may round differently on each instruction set.
struct TrainingKernels {
    /// out = the sum of the bags' activations, each times its scale unless `scales` is null.
    void (*pool)(FloatTable table, BagList bags, const float* scales, float* out);
    /// out[i] = the activations of bag i . vector
    void (*project)(FloatTable table, BagList bags, const float* vector, float* out);
    /// Adds the gradient of each bag's sums to those of its rows, which are laid out as the table.
    void (*scatter)(FloatTable table, BagList bags, Upstream upstream, float* gradients);
    /// Sets the cells of `grid` to their bags' sums, clamped to between 0 and 1.
    void (*clamp_cells)(FloatTable table, GridCells cells, float* grid);
    /// Row i of `out` is `grid` at cell i, convolved with a mixing layer's rows.
    void (*convolve)(GridCells cells, const float* grid, const float* weights, float* out);
    /// Sets the cells of `grid` to the gradients of those rows, which are clipped and squared.
    /// `upstream.pooled` has a row for each region.
    void (*mixed_gradients)(GridCells cells, const float* rows, const std::int32_t* regions,
                            Upstream upstream, float* grid);
    /// Takes that grid, and adds to the gradients of the weights and of
    /// the table that `clamp_cells` read.
    void (*convolve_back)(FloatTable table, GridCells cells, const float* upstream,
                          const float* weights, MixingGradients gradients);
    float (*mean_square)(const float* numbers, int width);
    /// Moves the weights, and zeroes the gradients.
    void (*descend)(RowStep step, int width);
};

}  // namespace pyengines::nnue
