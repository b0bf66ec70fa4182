#include "training/cell_batch.h"

#include <algorithm>

#include "game/game.h"

namespace pyengines::nnue {
namespace {

constexpr std::size_t kInputs = FloatCell::kInputs;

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

FloatCell CellBatch::cell(std::size_t index) const {
    return {weights_.data(), &inputs_[kInputs * index], static_cast<int>(width_)};
}

std::size_t CellBatch::row_start(std::size_t index) const {
    return owners_[kInputs * index] / 2 * width_;
}

void CellBatch::pool(Floats scales, std::span<float> out) const {
    for (std::size_t i = 0; i < size(); ++i) {
        if (scales[i] != 0) kernels_.pool_cell(cell(i), scales[i], &out[row_start(i)]);
    }
}

void CellBatch::project(Floats vectors, std::span<float> out) const {
    for (std::size_t i = 0; i < size(); ++i) {
        out[i] = kernels_.project_cell(cell(i), &vectors[row_start(i)]);
    }
}

void CellBatch::differentiate(Floats scales, Floats vectors, std::span<float> out) const {
    for (std::size_t i = 0; i < size(); ++i) {
        if (scales[i] == 0) continue;
        kernels_.differentiate_cell(cell(i), scales[i], &vectors[row_start(i)], out.data());
    }
}

}  // namespace pyengines::nnue
