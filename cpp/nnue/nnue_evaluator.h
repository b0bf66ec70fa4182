#pragma once

#include <memory>
#include <numeric>

#include "nnue/accumulators.h"
#include "nnue/evaluator.h"
#include "nnue/value_head.h"

namespace pyengines::nnue {

/// Both heads read the activated accumulators, the side to move's first. The value head is one
/// layer, to which a net may add a hidden one's outputs. The policy has a small hidden layer, and
/// computes only the outputs of legal moves.
template <Game G>
class NnueEvaluator final : public Evaluator<G> {
public:
    NnueEvaluator(std::shared_ptr<const Network> network, const Kernels& kernels)
        : network_(std::move(network)),
          kernels_(kernels),
          accumulators_(*network_, kernels),
          activations_(std::size_t{2} * network_->hidden),
          shown_activations_(std::size_t{2} * network_->hidden),
          policy_units_(network_->policy_hidden),
          value_units_(network_->value_hidden),
          unit_sums_(std::max(network_->policy_hidden, network_->value_hidden)),
          every_row_(unit_sums_.size()) {
        std::iota(every_row_.begin(), every_row_.end(), std::uint16_t{0});
    }

    Value value(TreeBoard<G>& board) override {
        activate(board, activations_);
        const Network& net = *network_;
        const int bucket = Features<G>::bucket(board.position());
        ValueSums sums = value_sums({activations_.data(), 2 * net.hidden, &kernels_},
                                    net.value_weights.data(), bucket);
        if (net.value_hidden > 0) {
            fill_units(net.value_unit_weights, net.value_unit_biases, value_units_);
            const ValueSums more = value_sums({value_units_.data(), net.value_hidden, &kernels_},
                                              net.unit_value_weights.data(), bucket);
            for (int i = 0; i < 3; ++i) sums[i] += more[i] * (kActivationOne / kPolicyOne);
        }
        return value_of(sums, net.value_biases.data(), bucket, kActivationOne * kWeightOne);
    }

    void policy(TreeBoard<G>& board, const typename G::MoveList& moves, float* logits) override {
        activate(board, activations_);
        fill_units(network_->policy_weights, network_->policy_biases, policy_units_);

        PerMove<G, PolicyIndices> features;
        Features<G>::describe(board.position(), moves, features.data());
        std::array<std::uint16_t, 2 * G::MoveList::kCapacity + 3> rows;
        std::array<std::int32_t, 2 * G::MoveList::kCapacity + 3> sums;
        // The second outputs, then the first ones, which runs of moves share.
        PerMove<G, int> first_row;
        int count = moves.size();
        for (int i = 0, previous = -1; i < moves.size(); ++i) {
            const auto [first, second] = features[i].outputs;
            rows[i] = second;
            count += int{first != previous};
            rows[first_row[i] = count - 1] = first;
            previous = first;
        }
        while (count % 4 != 0) rows[count++] = 0;
        kernels_.dot(sums.data(), policy_units_.data(), network_->move_weights.data(),
                     network_->policy_hidden, {rows.data(), count});

        for (int i = 0; i < moves.size(); ++i) {
            std::int64_t sum = std::int64_t{sums[first_row[i]]} + sums[i];
            for (const std::uint16_t move_feature : features[i].move_features)
                sum += network_->move_feature_biases[move_feature];
            logits[i] = static_cast<float>(sum) / (kPolicyOne * kWeightOne);
        }
    }

    Activations activations(TreeBoard<G>& board) override {
        activate(board, shown_activations_);
        return {shown_activations_.data(), 2 * network_->hidden, &kernels_};
    }

private:
    void activate(TreeBoard<G>& board, AlignedVector& out) {
        const auto [mover, other] = accumulators_.current(board);
        const int width = network_->hidden;
        kernels_.activate(out.data(), mover, width);
        kernels_.activate(out.data() + width, other, width);
    }

    void fill_units(const AlignedVector& weights, const std::vector<std::int32_t>& biases,
                    AlignedVector& units) {
        constexpr int kStep = kActivationOne * kWeightOne / kPolicyOne;
        const int width = static_cast<int>(units.size());
        kernels_.dot(unit_sums_.data(), activations_.data(), weights.data(), 2 * network_->hidden,
                     {every_row_.data(), width});
        for (int i = 0; i < width; ++i) {
            // Unsigned, so that the sum is defined for any weights that a file may hold.
            const auto sum = static_cast<std::int32_t>(static_cast<std::uint32_t>(unit_sums_[i]) +
                                                       biases[i] + kStep / 2);
            units[i] = static_cast<std::int16_t>(
                std::clamp(sum, 0, kPolicyCeiling * kPolicyOne * kStep) / kStep);
        }
    }

    std::shared_ptr<const Network> network_;
    const Kernels& kernels_;
    Accumulators<G> accumulators_;
    AlignedVector activations_;
    AlignedVector shown_activations_;
    AlignedVector policy_units_;
    AlignedVector value_units_;
    std::vector<std::int32_t> unit_sums_;
    std::vector<std::uint16_t> every_row_;
};

}  // namespace pyengines::nnue
