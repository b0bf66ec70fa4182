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

Merit WellNet::evaluate(const Geometry& geometry, const Well& well,
                        const nnue::Kernels& kernels) const {
    static constexpr auto kAllUnits = [] {
        std::array<std::uint16_t, kUnits> rows{};
        std::iota(rows.begin(), rows.end(), 0);
        return rows;
    }();
    Patches::Inputs inputs;
    alignas(64) std::array<std::int16_t, nnue::kWidestLayer> sums;
    std::array<std::int32_t, kUnits> units;

    const Stack stack(geometry, well);
    const int active = patches_.describe(well, stack, geometry.bar(), inputs);
    kernels.accumulate(sums.data(), input_biases_.data(), input_weights_.data(), hidden_,
                       {inputs.data(), active}, {});
    kernels.activate(sums.data(), sums.data(), hidden_);
    kernels.dot(units.data(), sums.data(), unit_weights_.data(), hidden_,
                {kAllUnits.data(), kUnits});
    // Unsigned, so that no file's weights can make a sum undefined.
    auto merit = value_bias_ + static_cast<std::uint32_t>(buried_weight_) * stack.buried +
                 static_cast<std::uint32_t>(open_weight_) * stack.open();
    for (int unit = 0; unit < kUnits; ++unit) {
        const auto sum = static_cast<std::int32_t>(static_cast<std::uint32_t>(units[unit]) +
                                                   unit_biases_[unit] + nnue::kWeightOne / 2);
        merit += std::clamp(sum / nnue::kWeightOne, 0, kUnitCeiling * nnue::kActivationOne) *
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
