#pragma once

#include <cstdint>
#include <span>

namespace pyengines::nnue {

/// Pairs of rows, one from each of two matrices of floats. A sparse layer, the outputs of the legal
/// moves, and the gradients of both are sums over such pairs.
class RowPairs {
public:
    using Floats = std::span<const float>;
    using Rows = std::span<const std::int32_t>;

    RowPairs(Rows firsts, Rows seconds, std::size_t width)
        : firsts_(firsts), seconds_(seconds), width_(width) {}

    /// Adds each pair's first row to its second, times the pair's scale if there are any.
    /// Like `dot`, it throws InputError if the pairs do not fit the matrices.
    void add(Floats first, Floats scales, std::span<float> second) const;
    /// The dot product of each pair's rows.
    void dot(Floats first, Floats second, std::span<float> out) const;

    /// Takes the matrices' counts of numbers.
    void check(std::size_t first, std::size_t second) const;

private:
    Rows firsts_;
    Rows seconds_;
    std::size_t width_;
};

}  // namespace pyengines::nnue
