#include "training/row_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "nnue/kernels.h"
#include "nnue/weight_reader.h"
#include "training/float_rows.h"
#include "training/row_pairs.h"

namespace pyengines::nnue {
namespace {

constexpr float kMemory = 0.99F;
/// A row whose gradients are smaller than this takes steps in proportion to them. So a pattern that
/// is met once moves its row a little, and not by the whole learning rate.
constexpr float kFloor = 0.01F;

/// Summing the picked rows a tile at a time keeps the sums in registers.
void add_rows(float* out, const float* table, std::size_t width,
              std::span<const std::int32_t> picked) {
    for (std::size_t first = 0; first < width; first += kWidthStep) {
        std::array<float, kWidthStep> tile{};
        for (const std::int32_t row : picked) {
            const float* numbers = table + row * width + first;
            for (int i = 0; i < kWidthStep; ++i) tile[i] += numbers[i];
        }
        std::ranges::copy(tile, out + first);
    }
}

float mean_square(std::span<const float> numbers) {
    return dot_product(numbers.data(), numbers.data(), numbers.size()) /
           static_cast<float>(numbers.size());
}

}  // namespace

RowTable::RowTable(std::span<const float> weights, std::size_t width, float limit)
    : weights_(weights.begin(), weights.end()),
      moments_(weights.size() / checked_width(static_cast<int>(width))),
      width_(width),
      limit_(limit) {}

void RowTable::sum(Active active, std::span<float> sums) const {
    std::ranges::fill(sums, 0.0F);
    const std::lock_guard lock(mutex_);
    RowPairs(active.inputs, active.owners, width_).add(weights_, {}, sums);
}

void RowTable::descend(Active active, std::span<const float> gradients, float rate) {
    RowPairs(active.inputs, active.owners, width_).check(weights_.size(), gradients.size());
    // A counting sort lists each row's samples together.
    std::vector<std::size_t> starts(rows() + 1);
    for (const std::int32_t input : active.inputs) ++starts[input];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::int32_t> samples(active.inputs.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[--starts[active.inputs[i]]] = active.owners[i];
    }

    const std::lock_guard lock(mutex_);
    with_wide_vectors([&] { move_rows(starts, samples, gradients, rate); });
}

void RowTable::move_rows(std::span<const std::size_t> starts, std::span<const std::int32_t> samples,
                         std::span<const float> gradients, float rate) {
    std::vector<float> gradient(width_);
    std::vector<std::size_t> used;
    for (std::size_t row = 0; row < rows(); ++row) {
        if (starts[row] != starts[row + 1]) used.push_back(row);
    }
    // Left to decay for ever, a moment would become denormal, and slow.
    for (float& moment : moments_) moment = std::max(kMemory * moment, kFloor * kFloor / 1024);
    for (std::size_t turn = 0; turn < used.size(); ++turn) {
        if (turn + kRowsAhead < used.size()) {
            prefetch_row(&weights_[used[turn + kRowsAhead] * width_], width_);
        }
        const std::size_t row = used[turn];
        add_rows(gradient.data(), gradients.data(), width_,
                 samples.subspan(starts[row], starts[row + 1] - starts[row]));
        moments_[row] += (1 - kMemory) * mean_square(gradient);
        const float scale = rate / std::sqrt(moments_[row] + kFloor * kFloor);
        const float limit = limit_;
        float* weights = &weights_[row * width_];
        for (std::size_t i = 0; i < width_; ++i) {
            weights[i] = std::min(limit, std::max(-limit, weights[i] - scale * gradient[i]));
        }
    }
}

void RowTable::copy_to(std::span<float> weights) const {
    const std::lock_guard lock(mutex_);
    std::ranges::copy(weights_, weights.begin());
}

}  // namespace pyengines::nnue
