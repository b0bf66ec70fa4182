#pragma once

#include <span>
#include <vector>

#include "nnue/network.h"

namespace pyengines::nnue {

/// 1.0 in the biases of a move's move features.
inline constexpr int kMoveFeatureOne = 32'768;

/// The architecture `cells`, quantised: a net for a board of any size. Each cell adds up its own
/// few inputs; the cells' activations are pooled; and two small layers of units read the pool.
/// With a mixing layer, each cell first takes in its neighbours, and the pool has regions too.
/// Matrices hold one row for each output, but `input_weights` one for each input.
struct CellNetwork {
    /// Reads the weights of a `.nnue` file, as docs/formats.md lays them out.
    /// Throws InputError unless they are a whole net for `shape`.
    CellNetwork(std::span<const std::uint8_t> weights, const FeatureShape& shape,
                const Widths& widths);

    struct Layer {
        AlignedVector weights;
        std::vector<std::int32_t> biases;
    };

    /// The sums of all the cells; with mixing, those of the regions' activations follow.
    int pool_width() const { return has_mixing ? 2 * hidden : hidden; }

    int hidden;
    bool has_mixing;
    int units;
    int second_units;
    AlignedVector input_weights;  // [inputs][hidden]
    AlignedVector mixing;         // [MixingRow][hidden]
    Layer first;                  // [units][pool_width]
    Layer second;                 // [second_units][units]
    Layer value;                  // [buckets][win, draw, loss][second_units]
    /// From the first units: what each of a cell's activations is worth to a move there.
    Layer move;  // [hidden][units]
    std::vector<std::int32_t> move_feature_biases;
};

}  // namespace pyengines::nnue
