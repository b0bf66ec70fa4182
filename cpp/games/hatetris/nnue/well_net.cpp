#include "games/hatetris/nnue/well_net.h"

#include <numeric>
#include <optional>

#include "nnue/weight_reader.h"

namespace pyengines::hatetris {

using nnue::AlignedVector;

WellNet::WellNet(std::span<const std::uint8_t> weights, Patches patches, int hidden)
    : patches_(std::move(patches)), hidden_(nnue::checked_width(hidden)) {
    nnue::WeightReader reader(weights);
    input_weights_ = reader.read<nnue::AlignedBytes>(patches_.inputs(), hidden);
    input_biases_ = reader.read<AlignedVector>(hidden);
    unit_weights_ = reader.read<AlignedVector>(kUnits, hidden);
    unit_biases_ = reader.read<std::vector<std::int32_t>>(kUnits);
    value_weights_ = reader.read<std::vector<std::int16_t>>(kUnits);
    value_bias_ = reader.read<std::vector<std::int32_t>>(1).front();
    buried_weight_ = reader.read<std::vector<std::int32_t>>(1).front();
    open_weight_ = reader.read<std::vector<std::int32_t>>(1).front();
    reader.finish();
}

Eval WellNet::evaluate(const Geometry& geometry, const Well& well,
                       const nnue::Kernels& kernels) const {
    Patches::Inputs inputs;
    alignas(64) std::array<std::int16_t, nnue::kWidestLayer> sums;
    const Stack stack(geometry, well);
    const int active = patches_.describe(well, stack, geometry.bar(), inputs);
    kernels.accumulate_bytes(sums.data(), input_biases_.data(), input_weights_.data(), hidden_,
                             {inputs.data(), active});
    return eval_from(sums.data(), stack, kernels);
}

/// A parent's running sums of its band, from which a child takes all but the rows near its piece.
class WellNet::ChildEvaluator {
public:
    struct Child {
        std::optional<Stack> stack;
        Patches::Inputs inputs;
        int active;
        /// Running sums.
        std::array<std::uint16_t, 2> added;
        std::array<std::uint16_t, 2> removed;
    };

    ChildEvaluator(const WellNet& net, const Geometry& geometry, const Well& parent,
                   const nnue::Kernels& kernels)
        : net_(net),
          geometry_(geometry),
          kernels_(kernels),
          picture_(geometry, parent),
          band_(Patches::whole_band(Stack(geometry, parent))) {
        std::fill_n(running_.begin(), net.hidden_, 0);
        std::int16_t* sums = running_.data();
        Patches::Inputs inputs;
        for (int bottom = band_.first; bottom < band_.end; ++bottom, sums += net.hidden_) {
            const int active = net.patches_.describe(picture_, {bottom, bottom + 1}, inputs);
            kernels.accumulate_bytes(sums + net.hidden_, sums, net.input_weights_.data(),
                                     net.hidden_, {inputs.data(), active});
        }
    }

    /// Starts to fetch the child's weights as well, since most are not in the cache.
    void describe(const Landing& landing, Child& child) {
        const Stack& stack = child.stack.emplace(geometry_, landing.well);
        const Patches::Band whole = Patches::whole_band(stack);
        Patches::Band fresh = whole;
        child.added = child.removed = {};
        // Then the rows stay in place, and no fewer are buried.
        if (landing.lines == 0) {
            const Shape cells = landing.placement.cells();
            const int box = landing.placement.bottom - Well::kFloor;
            const int lowest = box + std::countr_zero(cells) / 16;
            fresh.first = std::max(whole.first, lowest + 1 - net_.patches_.band_reach());
            fresh.end = std::max(fresh.first, box + rows_used(cells));
            child.added = {sum_below(fresh.first), sum_below(band_.end)};
            child.removed = {sum_below(whole.first), sum_below(fresh.end)};
        }
        picture_.show(landing.well);
        child.active =
            net_.patches_.describe(picture_, stack, geometry_.bar(), fresh, child.inputs);
        for (int index = 0; index < child.active; ++index) {
            const auto* row = &net_.input_weights_[std::size_t{child.inputs[index]} * net_.hidden_];
            prefetch(row);
            if (net_.hidden_ > int{kCacheLine}) prefetch(row + kCacheLine);
        }
    }

    Eval eval(const Child& child) const {
        alignas(64) std::array<std::int16_t, nnue::kWidestLayer> inherited;
        alignas(64) std::array<std::int16_t, nnue::kWidestLayer> sums;
        kernels_.accumulate(inherited.data(), net_.input_biases_.data(), running_.data(),
                            net_.hidden_, {child.added.data(), 2}, {child.removed.data(), 2});
        kernels_.accumulate_bytes(sums.data(), inherited.data(), net_.input_weights_.data(),
                                  net_.hidden_, {child.inputs.data(), child.active});
        return net_.eval_from(sums.data(), *child.stack, kernels_);
    }

private:
    static constexpr std::size_t kMostSums = Geometry::kTallest + Patches::kSeenBuried + 1;

    std::uint16_t sum_below(int bottom) const {
        return static_cast<std::uint16_t>(std::min(bottom, band_.end) - band_.first);
    }

    alignas(64) std::array<std::int16_t, kMostSums * nnue::kWidestLayer> running_;
    const WellNet& net_;
    const Geometry& geometry_;
    const nnue::Kernels& kernels_;
    Patches::Picture picture_;
    Patches::Band band_;
};

void WellNet::evaluate_children(const Geometry& geometry, const Well& parent,
                                std::span<const Landing> children, const nnue::Kernels& kernels,
                                Eval* evals) const {
    // Each is described a turn before it is evaluated, which gives its weights time to arrive.
    ChildEvaluator children_evaluator(*this, geometry, parent, kernels);
    std::array<ChildEvaluator::Child, 2> pair;
    for (std::size_t turn = 0; turn <= children.size(); ++turn) {
        if (turn < children.size() && !children[turn].lost) {
            children_evaluator.describe(children[turn], pair[turn % 2]);
        }
        if (turn > 0 && !children[turn - 1].lost) {
            evals[turn - 1] = children_evaluator.eval(pair[(turn - 1) % 2]);
        }
    }
}

Eval WellNet::eval_from(std::int16_t* sums, const Stack& stack,
                        const nnue::Kernels& kernels) const {
    static constexpr auto kAllUnits = [] {
        std::array<std::uint16_t, kUnits> rows{};
        std::iota(rows.begin(), rows.end(), 0);
        return rows;
    }();
    std::array<std::int32_t, kUnits> units;
    kernels.activate(sums, sums, hidden_);
    kernels.dot(units.data(), sums, unit_weights_.data(), hidden_, {kAllUnits.data(), kUnits});
    // Unsigned, so that no file's weights can make a sum undefined.
    auto eval = value_bias_ + static_cast<std::uint32_t>(buried_weight_) * stack.buried +
                static_cast<std::uint32_t>(open_weight_) * stack.open();
    for (int unit = 0; unit < kUnits; ++unit) {
        const auto sum = static_cast<std::int32_t>(static_cast<std::uint32_t>(units[unit]) +
                                                   unit_biases_[unit] + nnue::kWeightOne / 2);
        eval += std::clamp(sum / nnue::kWeightOne, 0, kUnitCeiling * nnue::kActivationOne) *
                value_weights_[unit];
    }
    return static_cast<Eval>(eval);
}

}  // namespace pyengines::hatetris
