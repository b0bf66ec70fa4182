#pragma once

#include <algorithm>
#include <array>

#include "nnue/cell_network.h"
#include "nnue/kernels.h"

namespace pyengines::nnue {

/// The activations of a net's mixing layer for every cell, and their sums by region.
class CellMixer {
public:
    CellMixer(const CellNetwork& network, const Kernels& kernels)
        : network_(network),
          kernels_(kernels),
          activations_(std::size_t{kGridSlots} * network.hidden),
          sums_(std::size_t{kRegions} * network.hidden) {}

    /// Only while every cell is clear.
    void set_board_size(int size) {
        for (int slot = 0; slot < kGridSlots; ++slot) regions_[slot] = grid_region(slot, size);
    }

    void clear(std::uint16_t slot) {
        const std::ptrdiff_t width = network_.hidden;
        std::int16_t* const sums = sums_.data() + regions_[slot] * width;
        kernels_.accumulate(sums, sums, activations_.data(), network_.hidden, {}, {&slot, 1});
        std::fill_n(activations_.begin() + slot * width, width, 0);
    }

    /// `inputs` is the grid of the input layer's activations.
    void update(RowList slots, const std::int16_t* inputs) {
        kernels_.mix_cells(activations_.data(), sums_.data(), slots, regions_.data(), inputs,
                           network_.mixing.data(), network_.hidden);
    }

    const std::int16_t* activations() const { return activations_.data(); }
    void pool(std::int16_t* out) const {
        kernels_.pool_regions(out, sums_.data(), network_.hidden);
    }

private:
    const CellNetwork& network_;
    const Kernels& kernels_;
    std::array<std::uint8_t, kGridSlots> regions_{};
    AlignedVector activations_;
    AlignedVector sums_;
};

}  // namespace pyengines::nnue
