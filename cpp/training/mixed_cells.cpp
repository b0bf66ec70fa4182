#include "training/mixed_cells.h"

#include <algorithm>
#include <array>

#include "base/errors.h"

namespace pyengines::nnue {
namespace {

void require(bool fits) {
    if (!fits) throw InputError("the batch's cells do not fit the mixing layer");
}

/// Every cell uses all of a mixing layer's weights.
const Bags& mixing_rows() {
    static constexpr std::array<std::int32_t, 3> kRows{kOwnWeights, kEdgeWeights, kCornerWeights};
    static constexpr std::array<std::int32_t, 3> kOwners{};
    static const Bags kBags = Bags::one_each(kRows, kOwners, 1);
    return kBags;
}

/// Bag i has row i alone.
const std::array<Bag, kGridSlots>& lone_rows() {
    static std::array<std::int32_t, kGridSlots> rows;
    static const auto kBags = [] {
        std::array<Bag, kGridSlots> bags;
        for (int i = 0; i < kGridSlots; ++i) bags[i] = {&(rows[i] = i), 1};
        return bags;
    }();
    return kBags;
}

}  // namespace

MixedCells::MixedCells(SparseLayer& inputs, SparseLayer& mixing, const Bags& bags,
                       Bags::Numbers places)
    : inputs_(inputs),
      mixing_(mixing),
      kernels_(inputs.kernels()),
      slots_(places.size() / 2),
      regions_(slots_.size()),
      sums_(start_of(bags.size())) {
    require(mixing.rows() == kMixingRows && mixing.width() == width());
    for (std::size_t i = 0; i < slots_.size(); ++i) {
        slots_[i] = places[2 * i];
        regions_[i] = places[2 * i + 1];
        require(kGridStride < slots_[i] && slots_[i] < kGridSlots - kGridStride - 1);
        require(0 <= regions_[i] && regions_[i] < kRegions);
    }
    const FloatTable table = inputs.table_for(bags);
    Rows grid(start_of(kGridSlots));
    for (int group = 0; group < bags.groups(); ++group) {
        const GridCells own = cells(bags, group);
        kernels_.clamp_cells(table, own, grid.data());
        kernels_.convolve(own, grid.data(), mixing_weights(),
                          sums_.data() + start_of(bags.first(group)));
        zero(grid, own);
    }
}

GridCells MixedCells::cells(const Bags& bags, int group) const {
    const BagList own = bags.of(group);
    require(bags.size() == std::ssize(slots_) && own.count <= kGridSlots);
    return {slots_.data() + bags.first(group), own.bags, own.count, width()};
}

FloatTable MixedCells::mixed(const Bags& bags, int group) const {
    return {sums_.data() + start_of(bags.first(group)), width(), -1, true};
}

const float* MixedCells::mixing_weights() const { return mixing_.table_for(mixing_rows()).weights; }

void MixedCells::zero(Rows& grid, GridCells cells) const {
    for (const int slot : std::span(cells.slots, cells.count)) {
        std::fill_n(&grid[start_of(slot)], width(), 0.0F);
    }
}

void MixedCells::pool(const Bags& bags, Floats scales, std::span<float> out) const {
    require(out.size() == start_of(bags.groups() * (scales.empty() ? kRegions : 1)));
    require(scales.empty() || std::ssize(scales) == bags.size());
    std::array<std::vector<Bag>, kRegions> regions;
    for (int group = 0; group < bags.groups(); ++group) {
        const int count = cells(bags, group).count;
        const int first = bags.first(group);
        if (!scales.empty()) {
            kernels_.pool(mixed(bags, group), {lone_rows().data(), count}, scales.data() + first,
                          &out[start_of(group)]);
            continue;
        }
        for (int i = 0; i < count; ++i) regions[regions_[first + i]].push_back(lone_rows()[i]);
        for (int row = group * kRegions; std::vector<Bag>& own : regions) {
            kernels_.pool(mixed(bags, group), {own.data(), static_cast<int>(own.size())}, nullptr,
                          &out[start_of(row++)]);
            own.clear();
        }
    }
}

void MixedCells::project(const Bags& bags, Floats vectors, std::span<float> out) const {
    require(vectors.size() == start_of(bags.groups()) && std::ssize(out) == bags.size());
    for (int group = 0; group < bags.groups(); ++group) {
        kernels_.project(mixed(bags, group), {lone_rows().data(), cells(bags, group).count},
                         &vectors[start_of(group)], out.data() + bags.first(group));
    }
}

void MixedCells::backward(int part, const Bags& bags, const SparseLayer::Gradients& gradients) {
    require(gradients.pooled_gradient.size() == start_of(bags.groups() * kRegions));
    require(gradients.vectors.size() == start_of(bags.groups()));
    require(std::ssize(gradients.product_gradients) == bags.size());
    const FloatTable table = inputs_.table_for(bags);
    const MixingGradients totals{inputs_.gradients_for(part, bags),
                                 mixing_.gradients_for(part, mixing_rows())};
    Rows upstream(start_of(kGridSlots));
    for (int group = 0; group < bags.groups(); ++group) {
        const GridCells own = cells(bags, group);
        const int first = bags.first(group);
        kernels_.mixed_gradients(own, mixed(bags, group).weights, regions_.data() + first,
                                 {&gradients.pooled_gradient[start_of(group * kRegions)],
                                  gradients.product_gradients.data() + first,
                                  &gradients.vectors[start_of(group)], nullptr},
                                 upstream.data());
        kernels_.convolve_back(table, own, upstream.data(), mixing_weights(), totals);
        zero(upstream, own);
    }
}

}  // namespace pyengines::nnue
