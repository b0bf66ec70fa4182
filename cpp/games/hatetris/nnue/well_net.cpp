#include "games/hatetris/nnue/well_net.h"

#include "base/bmi.h"
#include "nnue/weight_reader.h"

namespace pyengines::hatetris {

using nnue::AlignedVector;

WellNet::WellNet(std::span<const std::uint8_t> weights, Features features, int hidden)
    : features_(std::move(features)), input_{nnue::checked_width(hidden), {}, {}} {
    nnue::WeightReader reader(weights);
    const int inputs = std::visit([](const auto& kind) { return kind.inputs(); }, features_);
    input_.weights = reader.read<nnue::AlignedBytes>(inputs, hidden);
    input_.biases = reader.read<AlignedVector>(hidden);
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

const Geometry& WellNet::geometry() const {
    return *std::visit([](const auto& kind) { return &kind.geometry(); }, features_);
}

Eval WellNet::evaluate(const Geometry& geometry, const Well& well,
                       const nnue::Kernels& kernels) const {
    alignas(64) std::array<std::int16_t, nnue::kWidestLayer> sums;
    const Stack stack(geometry, well);
    const auto run_input_layer = [&](const auto& kind) {
        InputList list;
        list.set(kind, well, stack, geometry.bar());
        input_.add(kind, sums.data(), input_.start(kind), list, kernels);
        input_.finish(kind, sums.data(), 1, kernels);
    };
    std::visit(run_input_layer, features_);
    Eval head;
    run_heads(sums.data(), 1, kernels, &head);
    return with_row_terms(head, stack);
}

/// A parent's running sums of its band, from which a child takes all but the rows near its piece.
template <class Kind>
class WellNet::ChildEvaluator {
public:
    ChildEvaluator(const WellNet& net, const Kind& features, const Geometry& geometry,
                   const Well& parent, const nnue::Kernels& kernels)
        : net_(net),
          input_(net.input_),
          features_(features),
          geometry_(geometry),
          kernels_(kernels),
          picture_(geometry, parent),
          stack_(geometry, parent, air_),
          band_(Kind::whole_band(stack_)) {
        InputList& list = group_.front().list;
        std::int16_t* sums = running_.data();
        std::fill_n(sums, input_.width, 0);
        for (int row = band_.first; row < band_.end; ++row, sums += input_.width) {
            list.set_to_band(features, picture_, stack_, geometry.bar(), {row, row + 1});
            input_.add(features, sums + input_.width, sums, list, kernels);
        }
    }

    void evaluate(Children children, Eval* evals) {
        for (std::size_t first = 0; first < children.size(); first += kGroup) {
            const Children some =
                children.subspan(first, std::min(kGroup, children.size() - first));
            for (Child* child = group_.data(); const Landing* landing : some) {
                const Band fresh = compare(*landing, *child);
                child->list.set(features_, picture_, child->stack, geometry_.bar(), fresh);
                input_.prefetch(child++->list);
            }
            evaluate_group(static_cast<int>(some.size()), evals + first);
        }
    }

private:
    /// A group is described before any of it is summed, which gives its weights time to arrive.
    static constexpr std::size_t kGroup = 8;
    static constexpr std::size_t kMostSums = Geometry::kTallest + 4;

    struct Child {
        Stack stack;
        /// Running sums.
        std::array<std::uint16_t, 2> added;
        std::array<std::uint16_t, 2> removed;
        InputList list;
    };

    /// Returns the part of the child's band that it does not have from its parent.
    Band compare(const Landing& landing, Child& child) {
        picture_.show(landing.well);
        if (landing.lines > 0) {
            child.stack = Stack(geometry_, landing.well);
            child.added = child.removed = {};
            return Kind::whole_band(child.stack);
        }
        // The rows stay in place, and no fewer are buried.
        const Shape cells = landing.placement.cells();
        const int box = landing.placement.bottom - Well::kFloor;
        const Band filled{box + std::countr_zero(cells) / 16, box + rows_used(cells)};
        child.stack = stack_.with_cells(geometry_, air_, landing.well, filled.first, filled.end);
        const Band fresh = features_.changed_band(stack_, child.stack, filled);
        child.added = {sum_below(fresh.first), sum_below(band_.end)};
        child.removed = {sum_below(Kind::whole_band(child.stack).first), sum_below(fresh.end)};
        return fresh;
    }

    void evaluate_group(int count, Eval* evals) const {
        alignas(64) std::array<std::int16_t, kGroup * nnue::kWidestLayer> sums;
        for (std::int16_t* out = sums.data(); const Child& child : std::span(group_).first(count)) {
            kernels_.accumulate(out, input_.start(features_), running_.data(), input_.width,
                                {child.added.data(), 2}, {child.removed.data(), 2});
            input_.add(features_, out, out, child.list, kernels_);
            out += input_.width;
        }
        input_.finish(features_, sums.data(), count, kernels_);
        net_.run_heads(sums.data(), count, kernels_, evals);
        for (int i = 0; i < count; ++i) evals[i] = net_.with_row_terms(evals[i], group_[i].stack);
    }

    std::uint16_t sum_below(int bottom) const {
        return static_cast<std::uint16_t>(std::min(bottom, band_.end) - band_.first);
    }

    alignas(64) std::array<std::int16_t, kMostSums * nnue::kWidestLayer> running_;
    std::array<Child, kGroup> group_;
    const WellNet& net_;
    const InputLayer& input_;
    const Kind& features_;
    const Geometry& geometry_;
    const nnue::Kernels& kernels_;
    typename Kind::Picture picture_;
    Stack::Air air_;
    Stack stack_;
    Band band_;
};

void WellNet::evaluate_children(const Geometry& geometry, const Well& parent, Children children,
                                const nnue::Kernels& kernels, Eval* evals) const {
    // Summing the parent takes as long as two children.
    if (children.size() <= 1) {
        if (!children.empty()) *evals = evaluate(geometry, children.front()->well, kernels);
        return;
    }
    const auto evaluate_by = [&]<class Kind>(const Kind& kind) {
        with_bmi([&] {
            ChildEvaluator<Kind>(*this, kind, geometry, parent, kernels).evaluate(children, evals);
        });
    };
    std::visit(evaluate_by, features_);
}

void WellNet::run_heads(const std::int16_t* activations, int count, const nnue::Kernels& kernels,
                        Eval* evals) const {
    kernels.run_heads(
        evals, activations, count, input_.width,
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
