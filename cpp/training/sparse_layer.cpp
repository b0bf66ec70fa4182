#include "training/sparse_layer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "nnue/weight_reader.h"

namespace pyengines::nnue {
namespace {

constexpr float kMomentRate = 0.01F;
/// Parts take the rows in blocks, in turn, since rows near each other are used alike. A block is a
/// plane, or so many rows if there are none.
constexpr int kRowsPerBlock = 64;
/// Left to decay for ever, numbers would become denormal, and slow.
constexpr float kNegligible = 1e-12F;

/// A table with more numbers is seldom in the cache.
constexpr std::size_t kLargeTable = 1 << 21;

void require(bool fits) {
    if (!fits) throw InputError("the batch does not fit the layer");
}

/// Null if there are no numbers.
const float* at(std::span<const float> numbers, std::size_t index) {
    return numbers.empty() ? nullptr : numbers.data() + index;
}

void prefetch_rows(std::span<const float> table, int width, const Bags& bags, int group) {
    if (table.size() < kLargeTable || group >= bags.groups()) return;
    const BagList list = bags.of(group);
    for (const auto [rows, count] : std::span(list.bags, list.count)) {
        for (const int row : std::span(rows, count)) prefetch_row(table.data(), width, row);
    }
}

}  // namespace

SparseLayer::SparseLayer(Floats weights, Settings settings, const Kernels& kernels)
    : settings_(settings),
      kernels_(kernels.training),
      weights_(weights.begin(), weights.end()),
      moments_(weights.size() / checked_width(settings.width)),
      kept_(rows(), 1),
      parts_(std::max(1, settings.parts),
             {Table(weights.size()), std::vector<std::uint8_t>(rows())}),
      zeros_(settings.width) {
    const auto [planes, ranks, files] = settings.planes;
    require(rows() > 0 && weights.size() == start_of(rows()));
    require(ranks > 0 && files > 0 && planes * ranks * files <= rows());
    for (int plane = 0; plane < planes; ++plane) add_factors(plane * ranks * files);
}

void SparseLayer::add_factors(int first_row) {
    const auto [planes, ranks, files] = settings_.planes;
    std::vector<Factor>& factors = factors_.emplace_back(ranks + files + 1);
    for (int cell = 0; cell < ranks * files; ++cell) {
        for (const int factor : {cell / files, ranks + cell % files, ranks + files}) {
            factors[factor].rows.push_back(first_row + cell);
        }
    }
}

FloatTable SparseLayer::table_for(const Bags& bags) const {
    require(std::ssize(bags.used_rows()) <= rows() - int{settings_.has_bias});
    return {weights_.data(), width(), settings_.has_bias ? rows() - 1 : -1, settings_.is_screlu};
}

void SparseLayer::pool(const Bags& bags, Floats scales, std::span<float> out) const {
    const FloatTable table = table_for(bags);
    require(out.size() == start_of(bags.groups()));
    require(scales.empty() || std::ssize(scales) == bags.size());
    for (int group = 0; group < bags.groups(); ++group) {
        prefetch_rows(weights_, width(), bags, group + 1);
        kernels_.pool(table, bags.of(group), at(scales, bags.first(group)), &out[start_of(group)]);
    }
}

void SparseLayer::project(const Bags& bags, Floats vectors, std::span<float> out) const {
    const FloatTable table = table_for(bags);
    require(vectors.size() == start_of(bags.groups()) && std::ssize(out) == bags.size());
    for (int group = 0; group < bags.groups(); ++group) {
        kernels_.project(table, bags.of(group), &vectors[start_of(group)],
                         out.data() + bags.first(group));
    }
}

void SparseLayer::backward(int part, const Bags& bags, const Gradients& gradients) {
    const FloatTable table = table_for(bags);
    const auto [pooled, pooled_gradient, vectors, product_gradients] = gradients;
    for (const Floats numbers : {pooled, pooled_gradient, vectors}) {
        require(numbers.empty() || numbers.size() == start_of(bags.groups()));
    }
    require(product_gradients.empty() || std::ssize(product_gradients) == bags.size());

    float* const sums = gradients_for(part, bags);
    for (int group = 0; group < bags.groups(); ++group) {
        const auto row_of = [&](Floats numbers) {
            return numbers.empty() ? zeros_.data() : &numbers[start_of(group)];
        };
        prefetch_rows(weights_, width(), bags, group + 1);
        prefetch_rows(parts_[part].gradients, width(), bags, group + 1);
        const BagList own = bags.of(group);
        kernels_.scatter(table, own,
                         {row_of(pooled_gradient), at(product_gradients, bags.first(group)),
                          row_of(vectors), own.count == 1 ? at(pooled, start_of(group)) : nullptr},
                         sums);
    }
}

float* SparseLayer::gradients_for(int part, const Bags& bags) {
    auto& [sums, used_rows, beta_power] = parts_.at(part);
    std::ranges::transform(bags.used_rows(), used_rows, used_rows.begin(), std::bit_or());
    used_rows.back() |= int{settings_.has_bias};
    return sums.data();
}

/// Sums the row's gradients into the first part's. Returns whether any part has used the row.
bool SparseLayer::collect_gradients(int row) {
    bool is_used = std::exchange(parts_.front().used_rows[row], 0) != 0;
    float* const total = &parts_.front().gradients[start_of(row)];
    for (auto& [sums, used_rows, beta_power] : std::span(parts_).subspan(1)) {
        if (std::exchange(used_rows[row], 0) == 0) continue;
        float* const own = &sums[start_of(row)];
        // A step of -1 times them, which also zeroes them.
        kernels_.descend({total, own, 1, -1, std::numeric_limits<float>::max()}, width());
        is_used = true;
    }
    return is_used;
}

float SparseLayer::step_scale(float& moment, const float* gradients, float rate) const {
    moment += kMomentRate * kernels_.mean_square(gradients, width());
    return rate / std::sqrt(moment + settings_.floor * settings_.floor);
}

void SparseLayer::move_together(Factor& factor, float rate, float* scratch) {
    const Bag bag{factor.rows.data(), static_cast<int>(factor.rows.size())};
    const FloatTable gradients{parts_.front().gradients.data(), width(), -1, false};
    kernels_.pool(gradients, {&bag, 1}, nullptr, scratch);
    factor.moment = std::max(kNegligible, (1 - kMomentRate) * factor.moment);
    const float scale = -step_scale(factor.moment, scratch, rate);
    kernels_.scatter(gradients, {&bag, 1}, {zeros_.data(), &scale, scratch, nullptr},
                     weights_.data());
}

void SparseLayer::descend(int part, float rate, float decay) {
    const int parts = static_cast<int>(parts_.size());
    require(0 <= part && part < parts);
    const auto [planes, ranks, files] = settings_.planes;
    const int block_rows = planes > 0 ? ranks * files : kRowsPerBlock;
    float& beta_power = parts_[part].beta_power;
    beta_power = std::max(kNegligible, (1 - kMomentRate) * beta_power);
    rate *= std::sqrt(1 - beta_power);  // Adam's bias correction
    std::vector<float> scratch(width());
    std::vector<int> moving;
    for (int block = part; block * block_rows < rows(); block += parts) {
        moving.clear();
        for (int row = block * block_rows; row < std::min(rows(), (block + 1) * block_rows);
             ++row) {
            const bool is_bias = settings_.has_bias && row == rows() - 1;
            moments_[row] = std::max(kNegligible, (1 - kMomentRate) * moments_[row]);
            kept_[row] = is_bias ? 1 : std::max(kNegligible, (1 - decay) * kept_[row]);
            if (collect_gradients(row) || block < planes) moving.push_back(row);
        }
        if (block < planes) {
            for (Factor& factor : factors_[block]) move_together(factor, rate, scratch.data());
        }
        for (const int row : moving) {
            prefetch_row(parts_.front().gradients.data(), width(), row);
            prefetch_row(weights_.data(), width(), row);
        }
        for (const int row : moving) {
            float* const gradients = &parts_.front().gradients[start_of(row)];
            kernels_.descend({&weights_[start_of(row)], gradients, std::exchange(kept_[row], 1),
                              step_scale(moments_[row], gradients, rate), settings_.limit},
                             width());
        }
    }
}

void SparseLayer::copy_to(std::span<float> weights) const {
    require(weights.size() == weights_.size());
    for (int row = 0; row < rows(); ++row) {
        for (std::size_t i = start_of(row); i < start_of(row + 1); ++i) {
            weights[i] = kept_[row] * weights_[i];
        }
    }
}

}  // namespace pyengines::nnue
