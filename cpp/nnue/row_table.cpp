#include "nnue/row_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "nnue/kernels.h"
#include "nnue/weight_reader.h"

namespace pyengines::nnue {
namespace {

constexpr float kMemory = 0.99F;
/// A row whose slopes are smaller than this takes steps in proportion to them. So a pattern that
/// is met once moves its row a little, and not by the whole learning rate.
constexpr float kFloor = 0.01F;
/// The table is larger than the cache, so rows are fetched this long before they are used.
constexpr std::size_t kRowsAhead = 16;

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
    std::array<float, 8> lanes{};
    for (std::size_t first = 0; first < numbers.size(); first += lanes.size()) {
        for (std::size_t i = 0; i < lanes.size(); ++i) {
            lanes[i] += numbers[first + i] * numbers[first + i];
        }
    }
    return std::accumulate(lanes.begin(), lanes.end(), 0.0F) / static_cast<float>(numbers.size());
}

/// Runs `work`, compiled for AVX2 if the processor has it. The results are the same.
template <class Work>
void with_wide_vectors(Work work) {
#if defined(__x86_64__) && defined(__GNUC__)
    if (__builtin_cpu_supports("avx2")) {
        [&]() __attribute__((flatten, target("avx2"))) { work(); }();
        return;
    }
#endif
    work();
}

}  // namespace

RowTable::RowTable(std::span<const float> weights, std::size_t width, float limit)
    : weights_(weights.begin(), weights.end()),
      moments_(weights.size() / checked_width(static_cast<int>(width))),
      width_(width),
      limit_(limit) {}

void RowTable::sum(Active active, std::span<float> sums) const {
    check(active, sums.size());
    const std::lock_guard lock(mutex_);
    with_wide_vectors([&] { add_up(active, sums); });
}

void RowTable::add_up(Active active, std::span<float> sums) const {
    std::ranges::fill(sums, 0.0F);
    for (std::size_t i = 0; i < active.inputs.size(); ++i) {
        if (i + kRowsAhead < active.inputs.size()) prefetch_row(active.inputs[i + kRowsAhead]);
        const float* row = &weights_[active.inputs[i] * width_];
        float* sum = &sums[active.owners[i] * width_];
        for (std::size_t first = 0; first < width_; first += kWidthStep) {
            std::array<float, kWidthStep> tile;
            for (int k = 0; k < kWidthStep; ++k) tile[k] = sum[first + k] + row[first + k];
            for (int k = 0; k < kWidthStep; ++k) sum[first + k] = tile[k];
        }
    }
}

void RowTable::descend(Active active, std::span<const float> slopes, float rate) {
    check(active, slopes.size());
    // A counting sort lists each row's samples together.
    std::vector<std::size_t> starts(rows() + 1);
    for (const std::int32_t input : active.inputs) ++starts[input];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::int32_t> samples(active.inputs.size());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[--starts[active.inputs[i]]] = active.owners[i];
    }

    const std::lock_guard lock(mutex_);
    with_wide_vectors([&] { move_rows(starts, samples, slopes, rate); });
}

void RowTable::move_rows(std::span<const std::size_t> starts, std::span<const std::int32_t> samples,
                         std::span<const float> slopes, float rate) {
    std::vector<float> slope(width_);
    std::vector<std::size_t> used;
    for (std::size_t row = 0; row < rows(); ++row) {
        if (starts[row] != starts[row + 1]) used.push_back(row);
    }
    // Left to decay for ever, a moment would become denormal, and slow.
    for (float& moment : moments_) moment = std::max(kMemory * moment, kFloor * kFloor / 1024);
    for (std::size_t turn = 0; turn < used.size(); ++turn) {
        if (turn + kRowsAhead < used.size()) prefetch_row(used[turn + kRowsAhead]);
        const std::size_t row = used[turn];
        add_rows(slope.data(), slopes.data(), width_,
                 samples.subspan(starts[row], starts[row + 1] - starts[row]));
        moments_[row] += (1 - kMemory) * mean_square(slope);
        const float scale = rate / std::sqrt(moments_[row] + kFloor * kFloor);
        const float limit = limit_;
        float* weights = &weights_[row * width_];
        for (std::size_t i = 0; i < width_; ++i) {
            weights[i] = std::min(limit, std::max(-limit, weights[i] - scale * slope[i]));
        }
    }
}

void RowTable::copy_to(std::span<float> weights) const {
    const std::lock_guard lock(mutex_);
    std::ranges::copy(weights_, weights.begin());
}

void RowTable::prefetch_row(std::size_t row) const {
    for (std::size_t at = 0; at < width_; at += kCacheLine / sizeof(float)) {
        prefetch(&weights_[row * width_ + at]);
    }
}

void RowTable::check(Active active, std::size_t numbers) const {
    const auto all_below = [](std::span<const std::int32_t> indices, std::size_t bound) {
        return std::ranges::all_of(indices, [=](std::size_t index) { return index < bound; });
    };
    if (active.inputs.size() != active.owners.size() || !all_below(active.inputs, rows()) ||
        !all_below(active.owners, numbers / width_)) {
        throw InputError("the batch does not fit the table");
    }
}

}  // namespace pyengines::nnue
