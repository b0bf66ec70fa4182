#pragma once

#include <cstdint>
#include <span>

#include "nnue/kernels.h"

namespace pyengines::nnue {

/// The cells of a Batch under a CellNetwork's input weights in floats, for training.
///
/// A cell's activations are cheaper to compute again than to store, so no call keeps them. `scales`
/// hold a number for each cell, and `vectors` a row for each position.
class CellBatch {
public:
    using Floats = std::span<const float>;
    using Integers = std::span<const std::int32_t>;

    /// Throws InputError unless the inputs and their owners are in range.
    CellBatch(Floats weights, std::size_t width, Integers inputs, Integers owners,
              std::size_t positions);

    std::size_t size() const;

    /// Adds each cell's activations, scaled, to its position's row of `out`.
    void pool(Floats scales, std::span<float> out) const;
    /// The dot product of each cell's activations and its position's vector.
    void project(Floats vectors, std::span<float> out) const;
    /// Adds to `out` the weights' gradient of the sum of those products, scaled.
    void differentiate(Floats scales, Floats vectors, std::span<float> out) const;

private:
    FloatCell cell(std::size_t index) const;
    /// Of the cell's position, in `vectors` and the like.
    std::size_t row_start(std::size_t index) const;

    const Kernels& kernels_ = find_kernels("auto");
    Floats weights_;
    std::size_t width_;
    Integers inputs_;
    Integers owners_;
};

}  // namespace pyengines::nnue
