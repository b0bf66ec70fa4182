#pragma once

#include <memory>
#include <numeric>

#include "nnue/cell_sums.h"
#include "nnue/evaluator.h"
#include "nnue/network.h"
#include "nnue/value_head.h"

namespace pyengines::nnue {

/// Runs a CellNetwork. It sees the board only as the side to move does.
template <Game G>
class CellEvaluator final : public Evaluator<G> {
public:
    CellEvaluator(std::shared_ptr<const CellNetwork> network, const Kernels& kernels)
        : network_(std::move(network)),
          kernels_(kernels),
          perspectives_{{{*network_, kernels}, {*network_, kernels}}},
          pool_(network_->pool_width()),
          first_(network_->units),
          second_(network_->second_units),
          shown_(pool_.size()),
          worths_(network_->hidden),
          sums_(std::max({network_->hidden, network_->units, network_->second_units})),
          every_row_(sums_.size()) {
        std::iota(every_row_.begin(), every_row_.end(), std::uint16_t{0});
    }

    Value value(TreeBoard<G>& board) override {
        run_trunk(board);
        run(network_->second, first_, second_, 0, kUnitCeiling);
        const int bucket = Features<G>::bucket(board.position());
        const ValueSums sums = value_sums({second_.data(), network_->second_units, &kernels_},
                                          network_->value.weights.data(), bucket);
        return value_of(sums, network_->value.biases.data(), bucket, kPolicyOne * kWeightOne);
    }

    void policy(TreeBoard<G>& board, const typename G::MoveList& moves, float* logits) override {
        run_trunk(board);
        run(network_->move, first_, worths_, -INT16_MAX, INT16_MAX);

        PerMove<G, PolicyIndices> features;
        Features<G>::describe(board.position(), moves, features.data());
        std::array<std::uint16_t, G::MoveList::kCapacity + 3> rows;
        std::array<std::int32_t, G::MoveList::kCapacity + 3> sums;
        int count = 0;
        for (; count < moves.size(); ++count) rows[count] = features[count].outputs[0];
        while (count % 4 != 0) rows[count++] = 0;
        kernels_.dot(sums.data(), worths_.data(),
                     perspectives_[board.position().side()].activations(), network_->hidden,
                     {rows.data(), count});

        for (int i = 0; i < moves.size(); ++i) {
            std::int64_t sum = sums[i];
            for (const std::uint16_t move_feature : features[i].move_features)
                sum += std::int64_t{network_->move_feature_biases[move_feature]} *
                       (kLogitOne / kMoveFeatureOne);
            const bool has_cell = features[i].outputs[1] == 0;
            logits[i] = has_cell ? static_cast<float>(sum) / kLogitOne : kFarLogit;
        }
    }

    Activations activations(TreeBoard<G>& board) override {
        run_trunk(board);
        shown_ = pool_;
        return {shown_.data(), network_->pool_width(), &kernels_};
    }

private:
    static constexpr int kUnitCeiling = kPolicyCeiling * kPolicyOne;
    static constexpr int kLogitOne = kPolicyOne * kActivationOne;
    static_assert(kPoolStep * kPolicyOne == kCellsPerPool * kActivationOne);

    void run_trunk(TreeBoard<G>& board) {
        const G& position = board.position();
        if (trunk_key_ == position.key()) return;
        trunk_key_ = position.key();
        CellSums<G>& perspective = perspectives_[position.side()];
        perspective.catch_up(board);
        perspective.pool(pool_.data());
        run(network_->first, pool_, first_, 0, kUnitCeiling);
    }

    /// 1.0 is kPolicyOne in both `in` and `out`.
    void run(const CellNetwork::Layer& layer, const AlignedVector& in, AlignedVector& out, int low,
             int high) {
        const int count = static_cast<int>(out.size());
        kernels_.dot(sums_.data(), in.data(), layer.weights.data(), static_cast<int>(in.size()),
                     {every_row_.data(), count});
        constexpr int kShift = std::countr_zero(unsigned{kWeightOne});
        for (int i = 0; i < count; ++i) {
            // Unsigned, so that the sum is defined for any weights that a file may hold.
            const auto sum = static_cast<std::int32_t>(static_cast<std::uint32_t>(sums_[i]) +
                                                       layer.biases[i] + kWeightOne / 2);
            out[i] = static_cast<std::int16_t>(std::clamp(sum >> kShift, low, high));
        }
    }

    std::shared_ptr<const CellNetwork> network_;
    const Kernels& kernels_;
    std::array<CellSums<G>, 2> perspectives_;
    std::optional<Key> trunk_key_;
    AlignedVector pool_;
    AlignedVector first_;
    AlignedVector second_;
    AlignedVector shown_;
    AlignedVector worths_;
    std::vector<std::int32_t> sums_;
    std::vector<std::uint16_t> every_row_;
};

}  // namespace pyengines::nnue
