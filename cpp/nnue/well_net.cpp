#include "nnue/well_net.h"

#include <numeric>

#include "nnue/weight_reader.h"

namespace pyengines::hatetris {

using nnue::AlignedVector;

WellNet::WellNet(std::span<const std::uint8_t> weights, Patches patches, int hidden)
    : patches_(std::move(patches)), hidden_(nnue::checked_width(hidden)) {
    nnue::WeightReader reader(weights);
    input_weights_ = reader.read<AlignedVector>(patches_.inputs(), hidden);
    input_biases_ = reader.read<AlignedVector>(hidden);
    unit_weights_ = reader.read<AlignedVector>(kUnits, hidden);
    unit_biases_ = reader.read<std::vector<std::int32_t>>(kUnits);
    value_weights_ = reader.read<std::vector<std::int16_t>>(kUnits);
    value_bias_ = reader.read<std::vector<std::int32_t>>(1).front();
    buried_weight_ = reader.read<std::vector<std::int32_t>>(1).front();
    open_weight_ = reader.read<std::vector<std::int32_t>>(1).front();
    reader.finish();
}

void WellNet::evaluate(const Geometry& geometry, std::span<const Well* const> wells, Merit* merits,
                       const nnue::Kernels& kernels) const {
    std::array<Description, 2> described;
    for (std::size_t index = 0; index <= wells.size(); ++index) {
        if (index < wells.size()) describe(geometry, *wells[index], described[index % 2]);
        if (index > 0) merits[index - 1] = merit_of(described[(index - 1) % 2], kernels);
    }
}

void WellNet::describe(const Geometry& geometry, const Well& well, Description& out) const {
    const Stack stack(geometry, well);
    out.active = patches_.describe(well, stack, geometry.bar(), out.inputs);
    out.buried = stack.buried;
    out.open = stack.open();
    for (int index = 0; index < out.active; ++index) {
        prefetch(&input_weights_[std::size_t{out.inputs[index]} * hidden_]);
    }
}

Merit WellNet::merit_of(const Description& well, const nnue::Kernels& kernels) const {
    static constexpr auto kAllUnits = [] {
        std::array<std::uint16_t, kUnits> rows{};
        std::iota(rows.begin(), rows.end(), 0);
        return rows;
    }();
    alignas(64) std::array<std::int16_t, nnue::kWidestLayer> sums;
    std::array<std::int32_t, kUnits> units;

    kernels.accumulate(sums.data(), input_biases_.data(), input_weights_.data(), hidden_,
                       {well.inputs.data(), well.active}, {});
    kernels.activate(sums.data(), sums.data(), hidden_);
    kernels.dot(units.data(), sums.data(), unit_weights_.data(), hidden_,
                {kAllUnits.data(), kUnits});
    // Unsigned, so that no file's weights can make a sum undefined.
    auto merit = value_bias_ + static_cast<std::uint32_t>(buried_weight_) * well.buried +
                 static_cast<std::uint32_t>(open_weight_) * well.open;
    for (int unit = 0; unit < kUnits; ++unit) {
        const auto sum = static_cast<std::int32_t>(static_cast<std::uint32_t>(units[unit]) +
                                                   unit_biases_[unit] + nnue::kWeightOne / 2);
        merit +=
            std::min(std::max(sum, 0) / nnue::kWeightOne, kUnitCeiling * nnue::kActivationOne) *
            value_weights_[unit];
    }
    return static_cast<Merit>(merit);
}

Merit builtin_merit(const Geometry& geometry, const Well& well) {
    const Stack stack(geometry, well);
    // The weights are from a cross-entropy search over games at width 60.
    int cost = 40 * stack.buried + 11 * stack.open() + 15 * stack.extra_gaps(geometry, well) +
               4 * std::max(0, stack.height + 4 - geometry.bar());
    for (int index = Well::kFloor + stack.buried; index < Well::kFloor + stack.height; ++index) {
        const unsigned empty = geometry.full_row() & ~well.rows[index];
        cost += 8 * std::popcount(empty & well.rows[index + 1]);
        // Some pieces can fill such a gap and some cannot, which gives the enemy a choice.
        if (const int cells = std::popcount(empty); cells == 2 || cells == 3) cost += 8;
    }
    return kMeritOne - cost * (kMeritOne / 512);
}

}  // namespace pyengines::hatetris
