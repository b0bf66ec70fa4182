#include "nnue/cell_batch.h"

#include <algorithm>
#include <array>

#include "games/game.h"
#include "nnue/kernels.h"

namespace pyengines::nnue {
namespace {

/// With the base input.
constexpr std::size_t kInputs = kInputsPerCell + 1;
using Block = std::array<float, kWidthStep>;

}  // namespace

CellBatch::CellBatch(Floats weights, std::size_t width, Integers inputs, Integers owners,
                     std::size_t positions)
    : weights_(weights), width_(width), inputs_(inputs), owners_(owners) {
    const auto are_below = [](Integers numbers, std::size_t limit) {
        std::uint32_t largest = 0;
        for (const std::int32_t number : numbers) {
            largest = std::max(largest, static_cast<std::uint32_t>(number));
        }
        return numbers.empty() || largest < limit;
    };
    if (width == 0 || width % kWidthStep != 0 || inputs.size() != owners.size() ||
        !are_below(inputs, weights.size() / width) || !are_below(owners, 2 * positions)) {
        throw InputError("these cells do not fit the weights");
    }
}

std::size_t CellBatch::size() const { return inputs_.size() / kInputs; }

/// Calls `action(cell, unit, place, sums)` with a block of a cell's sums, clipped. They start at
/// that unit, which has that place among the positions' rows.
template <class Action>
void CellBatch::for_each_block(Action action) const {
    for (std::size_t cell = 0; cell < size(); ++cell) {
        const Integers rows = inputs_.subspan(kInputs * cell, kInputs);
        for (std::size_t unit = 0; unit < width_; unit += kWidthStep) {
            std::array<const float*, kInputs> weights{};
            for (std::size_t k = 0; k < kInputs; ++k)
                weights[k] = &weights_[rows[k] * width_ + unit];
            Block sums;
            for (int i = 0; i < kWidthStep; ++i) {
                float sum = weights[0][i];
                for (std::size_t k = 1; k < kInputs; ++k) sum += weights[k][i];
                sums[i] = std::min(std::max(sum, 0.0F), 1.0F);
            }
            action(cell, unit, owners_[kInputs * cell] / 2 * width_ + unit, sums);
        }
    }
}

void CellBatch::pool(Floats scales, std::span<float> out) const {
    for_each_block([&](std::size_t cell, std::size_t, std::size_t place, const Block& sums) {
        const float scale = scales[cell];
        for (int i = 0; i < kWidthStep; ++i) out[place + i] += scale * sums[i] * sums[i];
    });
}

void CellBatch::project(Floats vectors, std::span<float> out) const {
    for_each_block([&](std::size_t cell, std::size_t, std::size_t place, Block sums) {
        for (int i = 0; i < kWidthStep; ++i) sums[i] *= sums[i] * vectors[place + i];
        std::array<float, 4> lanes{};
        for (int i = 0; i < kWidthStep; i += 4) {
            for (int lane = 0; lane < 4; ++lane) lanes[lane] += sums[i + lane];
        }
        out[cell] += (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    });
}

void CellBatch::differentiate(Floats scales, Floats vectors, std::span<float> out) const {
    for_each_block([&](std::size_t cell, std::size_t unit, std::size_t place, Block slopes) {
        const float scale = 2 * scales[cell];
        if (scale == 0) return;
        for (int i = 0; i < kWidthStep; ++i) {
            slopes[i] = (slopes[i] < 1 ? slopes[i] : 0.0F) * scale * vectors[place + i];
        }
        for (const std::int32_t row : inputs_.subspan(kInputs * cell, kInputs)) {
            float* const target = &out[row * width_ + unit];
            for (int i = 0; i < kWidthStep; ++i) target[i] += slopes[i];
        }
    });
}

}  // namespace pyengines::nnue
