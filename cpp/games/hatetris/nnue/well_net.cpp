#include "games/hatetris/nnue/well_net.h"

#include "base/bmi.h"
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
    alignas(64) std::array<std::int16_t, nnue::kWidestLayer> sums;
    const Stack stack(geometry, well);
    Patches::Inputs inputs;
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
    ChildEvaluator(const WellNet& net, const Geometry& geometry, const Well& parent,
                   const nnue::Kernels& kernels)
        : net_(net),
          geometry_(geometry),
          kernels_(kernels),
          picture_(geometry, parent),
          stack_(geometry, parent, air_),
          band_(Patches::whole_band(stack_)) {
        std::fill_n(running_.begin(), net.hidden_, 0);
        Child& own = group_.front();
        for (int row = 0; row < band_.end - band_.first; ++row) {
            const Patches::Band band{band_.first + row, band_.first + row + 1};
            list(own, picture_, band);
            std::int16_t* const sums = &running_[std::size_t{1} * row * net.hidden_];
            kernels.accumulate_bytes(sums + net.hidden_, sums, net.input_weights_.data(),
                                     net.hidden_, {own.inputs.data(), own.active});
        }
    }

    void evaluate(std::span<const Landing> children, Eval* evals) {
        for (std::size_t next = 0; next < children.size();) {
            int count = 0;
            for (; next < children.size() && count < kGroup; ++next) {
                if (children[next].lost) continue;
                Child& child = group_[count];
                const Patches::Band fresh = compare(children[next], child);
                list(child, picture_, child.stack, geometry_.bar(), fresh);
                child.eval = &evals[next];
                prefetch_weights(child);
                ++count;
            }
            evaluate_group(count);
        }
    }

private:
    /// A group is described before any of it is summed, which gives its weights time to arrive.
    static constexpr int kGroup = 8;
    static constexpr std::size_t kMostSums = Geometry::kTallest + Patches::kSeenBuried + 1;

    struct Child {
        Eval* eval;
        Stack stack;
        /// Running sums.
        std::array<std::uint16_t, 2> added;
        std::array<std::uint16_t, 2> removed;
        int active;
        Patches::Inputs inputs;
    };

    /// Returns the part of the child's band that it does not have from its parent.
    Patches::Band compare(const Landing& landing, Child& child) {
        picture_.show(landing.well);
        Patches::Band fresh{};
        if (landing.lines > 0) {
            child.stack = Stack(geometry_, landing.well);
            fresh = Patches::whole_band(child.stack);
            child.added = child.removed = {};
        } else {  // the rows stay in place, and no fewer are buried
            const Shape cells = landing.placement.cells();
            const int box = landing.placement.bottom - Well::kFloor;
            const int first = box + std::countr_zero(cells) / 16;
            const int end = box + rows_used(cells);
            child.stack = stack_.with_cells(geometry_, air_, landing.well, first, end);
            const int lowest = Patches::whole_band(child.stack).first;
            fresh.first = std::max(lowest, first + 1 - net_.patches_.band_reach());
            fresh.end = std::max(fresh.first, end);
            child.added = {sum_below(fresh.first), sum_below(band_.end)};
            child.removed = {sum_below(lowest), sum_below(fresh.end)};
        }
        return fresh;
    }

    /// Takes the inputs of that part of a picture.
    template <class... Part>
    void list(Child& child, const Part&... part) const {
        std::uint16_t* next = child.inputs.data();
        net_.patches_.for_each_input(
            part..., [&](int input) { *next++ = static_cast<std::uint16_t>(input); });
        child.active = static_cast<int>(next - child.inputs.data());
    }

    /// Most are not in the cache.
    void prefetch_weights(const Child& child) const {
        for (int index = 0; index < child.active; ++index) {
            const auto* row = &net_.input_weights_[std::size_t{child.inputs[index]} * net_.hidden_];
            prefetch(row);
            if (net_.hidden_ > int{kCacheLine}) prefetch(row + kCacheLine);
        }
    }

    void evaluate_group(int count) const {
        alignas(64) std::array<std::int16_t, std::size_t{kGroup} * nnue::kWidestLayer> sums;
        for (std::int16_t* out = sums.data(); const Child& child : std::span(group_).first(count)) {
            kernels_.accumulate(out, net_.input_biases_.data(), running_.data(), net_.hidden_,
                                {child.added.data(), 2}, {child.removed.data(), 2});
            kernels_.accumulate_bytes(out, out, net_.input_weights_.data(), net_.hidden_,
                                      {child.inputs.data(), child.active});
            out += net_.hidden_;
        }
        std::array<Eval, kGroup> heads;
        net_.run_heads(sums.data(), count, kernels_, heads.data());
        for (int i = 0; i < count; ++i)
            *group_[i].eval = net_.with_row_terms(heads[i], group_[i].stack);
    }

    std::uint16_t sum_below(int bottom) const {
        return static_cast<std::uint16_t>(std::min(bottom, band_.end) - band_.first);
    }

    alignas(64) std::array<std::int16_t, kMostSums * nnue::kWidestLayer> running_;
    std::array<Child, kGroup> group_;
    const WellNet& net_;
    const Geometry& geometry_;
    const nnue::Kernels& kernels_;
    Patches::Picture picture_;
    Stack::Air air_;
    Stack stack_;
    Patches::Band band_;
};

void WellNet::evaluate_children(const Geometry& geometry, const Well& parent,
                                std::span<const Landing> children, const nnue::Kernels& kernels,
                                Eval* evals) const {
    with_bmi([&] { ChildEvaluator(*this, geometry, parent, kernels).evaluate(children, evals); });
}

void WellNet::run_heads(std::int16_t* sums, int count, const nnue::Kernels& kernels,
                        Eval* evals) const {
    kernels.activate(sums, sums, count * hidden_);
    kernels.run_heads(
        evals, sums, count, hidden_,
        {unit_weights_.data(), unit_biases_.data(), std::countr_zero(unsigned{nnue::kWeightOne}),
         kUnitCeiling * nnue::kActivationOne, value_weights_.data()});
}

Eval WellNet::with_row_terms(std::uint32_t head, const Stack& stack) const {
    // Unsigned, so that no file's weights can make a sum undefined.
    return static_cast<Eval>(head + value_bias_ +
                             static_cast<std::uint32_t>(buried_weight_) * stack.buried +
                             static_cast<std::uint32_t>(open_weight_) * stack.open());
}

}  // namespace pyengines::hatetris
