#pragma once

#include "training/sparse_layer.h"

namespace pyengines::nnue {

/// One batch's pass through a net's input layer and its mixing layer, which together act as one
/// SparseLayer whose bags are cells. Each function takes the bags that the constructor took.
class MixedCells {
public:
    using Floats = SparseLayer::Floats;

    /// `places` has each bag's slot and region. A group's slots must differ.
    MixedCells(SparseLayer& inputs, SparseLayer& mixing, const Bags& bags, Bags::Numbers places);

    /// The sums of the activations in each region of each group; or with `scales`, in each group.
    void pool(const Bags& bags, Floats scales, std::span<float> out) const;
    void project(const Bags& bags, Floats vectors, std::span<float> out) const;
    /// Needs all of `gradients` but `pooled`.
    void backward(int part, const Bags& bags, const SparseLayer::Gradients& gradients);

    int width() const { return inputs_.width(); }

private:
    using Rows = std::vector<float, TableAllocator<float>>;

    std::size_t start_of(int row) const { return std::size_t{1} * row * width(); }
    /// A group's mixing sums, as a table with a row for each cell.
    FloatTable mixed(const Bags& bags, int group) const;
    GridCells cells(const Bags& bags, int group) const;
    const float* mixing_weights() const;
    void zero(Rows& grid, GridCells cells) const;

    SparseLayer& inputs_;
    SparseLayer& mixing_;
    const TrainingKernels& kernels_;
    std::vector<std::int32_t> slots_;
    std::vector<std::int32_t> regions_;
    Rows sums_;
};

}  // namespace pyengines::nnue
