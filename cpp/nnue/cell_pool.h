#pragma once

#include <algorithm>
#include <functional>

#include "nnue/cell_network.h"
#include "nnue/kernels.h"

namespace pyengines::nnue {

/// The sums of all the cells' activations, for a net without a mixing layer. A whole board's need
/// more than the kernels' 16 bits, so those hold only the change that the latest cells have made.
class CellPool {
public:
    CellPool(const CellNetwork& network, const Kernels& kernels)
        : network_(network), kernels_(kernels), changes_(network.hidden), sums_(network.hidden) {}

    void remove(const std::int16_t* activations, std::uint16_t slot) {
        make_room(1);
        kernels_.accumulate(changes_.data(), changes_.data(), activations, network_.hidden, {},
                            {&slot, 1});
    }

    /// Sets those rows of `activations`, as `Kernels::activate_cells` does.
    void update(std::int16_t* activations, RowList slots, const std::int16_t* base,
                const std::uint16_t* inputs) {
        for (std::ptrdiff_t first = 0; first < slots.count; first += kMostCells) {
            const int count = std::min(kMostCells, slots.count - static_cast<int>(first));
            make_room(count);
            kernels_.activate_cells(activations, changes_.data(), {slots.rows + first, count}, base,
                                    network_.input_weights.data(), inputs + kInputsPerCell * first,
                                    network_.hidden);
        }
    }

    void write(std::int16_t* out) {
        settle();
        std::ranges::transform(sums_, out, [](std::uint32_t sum) {
            return static_cast<std::int16_t>((sum + kPoolStep / 2) / kPoolStep);
        });
    }

private:
    static constexpr int kMostCells = INT16_MAX / kActivationOne;

    void make_room(int cells) {
        if (changed_cells_ + cells > kMostCells) settle();
        changed_cells_ += cells;
    }

    void settle() {
        std::ranges::transform(sums_, changes_, sums_.begin(), std::plus());
        std::ranges::fill(changes_, 0);
        changed_cells_ = 0;
    }

    const CellNetwork& network_;
    const Kernels& kernels_;
    AlignedVector changes_;
    int changed_cells_ = 0;
    std::vector<std::uint32_t> sums_;
};

}  // namespace pyengines::nnue
