#include "games/hatetris/nnue/well_net.h"

#include "nnue/weight_reader.h"

namespace pyengines::hatetris {

using nnue::AlignedVector;

WellNet::WellNet(std::span<const std::uint8_t> weights, Patches patches, int hidden)
    : patches_(std::move(patches)), hidden_(nnue::checked_width(hidden)) {
    nnue::WeightReader reader(weights);
    input_weights_ = reader.read<nnue::AlignedBytes>(patches_.inputs(), hidden);
    input_biases_ = reader.read<AlignedVector>(hidden);
    const auto by_unit = reader.read<std::vector<std::int16_t>>(kUnits, hidden);
    for (int pair = 0; pair < hidden; pair += 2) {
        for (int unit = 0; unit < kUnits; ++unit) {
            for (const int input : {pair, pair + 1})
                unit_weights_.push_back(by_unit[unit * hidden + input]);
        }
    }
    for (const std::uint32_t bias : reader.read<std::vector<std::uint32_t>>(kUnits)) {
        unit_biases_.push_back(static_cast<std::int32_t>(bias + nnue::kWeightOne / 2));  // to round
    }
    const auto value_weights = reader.read<std::vector<std::int16_t>>(kUnits);
    value_weights_.assign(value_weights.begin(), value_weights.end());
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
    Eval head;
    run_heads(sums.data(), 1, kernels, &head);
    return with_row_terms(head, stack);
}

/// A parent's running sums of its band, from which a child takes all but the rows near its piece.
class WellNet::ChildEvaluator {
public:
    struct Child {
        Stack stack;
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
        const Stack& stack = child.stack = Stack(geometry_, landing.well);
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

    void accumulate(const Child& child, std::int16_t* sums) const {
        alignas(64) std::array<std::int16_t, nnue::kWidestLayer> inherited;
        kernels_.accumulate(inherited.data(), net_.input_biases_.data(), running_.data(),
                            net_.hidden_, {child.added.data(), 2}, {child.removed.data(), 2});
        kernels_.accumulate_bytes(sums, inherited.data(), net_.input_weights_.data(), net_.hidden_,
                                  {child.inputs.data(), child.active});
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
    // A group is described before any of it is summed, which gives its weights time to arrive.
    constexpr int kGroup = 8;
    ChildEvaluator evaluator(*this, geometry, parent, kernels);
    std::array<ChildEvaluator::Child, kGroup> group;
    std::array<std::size_t, kGroup> places;
    std::array<Eval, kGroup> heads;
    alignas(64) std::array<std::int16_t, std::size_t{kGroup} * nnue::kWidestLayer> sums;
    for (std::size_t next = 0; next < children.size();) {
        int count = 0;
        for (; next < children.size() && count < kGroup; ++next) {
            if (children[next].lost) continue;
            evaluator.describe(children[next], group[count]);
            places[count++] = next;
        }
        for (int i = 0; i < count; ++i)
            evaluator.accumulate(group[i], &sums[std::size_t{1} * i * hidden_]);
        run_heads(sums.data(), count, kernels, heads.data());
        for (int i = 0; i < count; ++i) evals[places[i]] = with_row_terms(heads[i], group[i].stack);
    }
}

void WellNet::run_heads(std::int16_t* sums, int count, const nnue::Kernels& kernels,
                        Eval* evals) const {
    kernels.activate(sums, sums, count * hidden_);
    kernels.run_heads(
        evals, sums, count, hidden_,
        {unit_weights_.data(), unit_biases_.data(), std::countr_zero(unsigned{nnue::kWeightOne}),
         kUnitCeiling * nnue::kActivationOne, value_weights_.data()});
}

Eval WellNet::with_row_terms(Eval head, const Stack& stack) const {
    // Unsigned, so that no file's weights can make a sum undefined.
    return static_cast<Eval>(static_cast<std::uint32_t>(head) + value_bias_ +
                             static_cast<std::uint32_t>(buried_weight_) * stack.buried +
                             static_cast<std::uint32_t>(open_weight_) * stack.open());
}

}  // namespace pyengines::hatetris
