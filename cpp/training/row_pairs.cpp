#include "training/row_pairs.h"

#include <algorithm>

#include "game/game.h"
#include "nnue/kernels.h"
#include "training/float_rows.h"

namespace pyengines::nnue {
namespace {

/// A first matrix of more numbers than this is not in the cache, so its rows are fetched ahead.
constexpr std::size_t kMostCached = 1 << 20;

}  // namespace

void RowPairs::add(Floats first, Floats scales, std::span<float> second) const {
    check(first.size(), second.size());
    if (!scales.empty() && scales.size() != firsts_.size()) {
        throw InputError("each pair of rows needs one scale");
    }
    with_wide_vectors([&] {
        const std::size_t width = width_;
        for (std::size_t i = 0; i < firsts_.size(); ++i) {
            if (first.size() > kMostCached && i + kRowsAhead < firsts_.size()) {
                prefetch_row(&first[firsts_[i + kRowsAhead] * width], width);
            }
            const float scale = scales.empty() ? 1 : scales[i];
            const float* const from = &first[firsts_[i] * width];
            float* const to = &second[seconds_[i] * width];
            for (std::size_t at = 0; at < width; ++at) to[at] += scale * from[at];
        }
    });
}

void RowPairs::dot(Floats first, Floats second, std::span<float> out) const {
    check(first.size(), second.size());
    with_wide_vectors([&] {
        for (std::size_t i = 0; i < firsts_.size(); ++i) {
            out[i] =
                dot_product(&first[firsts_[i] * width_], &second[seconds_[i] * width_], width_);
        }
    });
}

void RowPairs::check(std::size_t first, std::size_t second) const {
    const auto fit = [&](Rows rows, std::size_t numbers) {
        std::uint32_t last = 0;
        for (const std::int32_t row : rows) last = std::max(last, static_cast<std::uint32_t>(row));
        return rows.empty() || last < numbers / width_;
    };
    if (width_ == 0 || width_ % kWidthStep != 0 || firsts_.size() != seconds_.size() ||
        !fit(firsts_, first) || !fit(seconds_, second)) {
        throw InputError("the batch does not fit the table");
    }
}

}  // namespace pyengines::nnue
