// Where the cells of a board lie in a net's arrays.
#pragma once

#include <cstdint>

namespace pyengines::nnue {

inline constexpr int kLargestGrid = 22;
/// Rows share an unused slot between them, and have an unused row on each side, so that every cell
/// has eight neighbours. It is odd, which spreads a column over the cache's sets.
inline constexpr int kGridStride = kLargestGrid + 1;
inline constexpr int kGridSlots = (kLargestGrid + 2) * kGridStride + 1;

constexpr std::uint16_t grid_slot(int x, int y) {
    return static_cast<std::uint16_t>((y + 1) * kGridStride + x + 1);
}

/// A board is three by three regions.
inline constexpr int kRegions = 9;

/// A slot's, on a board of `size` by `size`. Its symmetries map regions to regions.
constexpr std::uint8_t grid_region(int slot, int size) {
    const int third = (size + 1) / 3;
    const auto band = [&](int at) { return int{at > third} + int{at > size - third}; };
    return static_cast<std::uint8_t>(3 * band(slot / kGridStride) + band(slot % kGridStride));
}

/// The rows of a mixing layer, which is a depthwise 3 by 3 convolution with the board's symmetries.
enum MixingRow : std::uint8_t { kOwnWeights, kEdgeWeights, kCornerWeights, kMixingBiases };
inline constexpr int kMixingRows = 4;
/// 1.0 in its inputs and weights. Its biases have the scale of activations.
inline constexpr int kMixingOne = 4096;

}  // namespace pyengines::nnue
