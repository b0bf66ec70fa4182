#pragma once

#include <array>
#include <optional>

#include "game/tree_board.h"
#include "nnue/kernels.h"
#include "nnue/network.h"

namespace pyengines::nnue {

/// The first layer's sums along a tree board's path. Nothing happens on make or undo: a position
/// that is evaluated catches up from its nearest evaluated ancestor, in one pass over the deltas.
template <Game G>
class Accumulators {
public:
    Accumulators(const Network& network, const Kernels& kernels)
        : network_(network),
          kernels_(kernels),
          sums_(std::size_t{2} * kSlots * network.hidden),
          threat_sums_(network.hidden) {}

    /// The sums of the board's position as `side` sees it.
    const std::int16_t* current(TreeBoard<G>& board, int side) {
        const G& position = board.position();
        const int ply = board.ply();
        int orientation = 0;
        if constexpr (Incremental<G>) orientation = Features<G>::orientation(position, side);
        std::int16_t* const out = sums(ply, side);
        if (holds(board, ply, side, orientation)) return out;

        FeatureList added;
        FeatureList removed;
        const std::int16_t* base = nullptr;
        if constexpr (Incremental<G>) base = catch_up(board, side, orientation, added, removed);
        if (!base) {
            base = network_.input_biases.data();
            Features<G>::active(position, side, added);
        }
        kernels_.accumulate(out, base, network_.input_weights.data(), network_.hidden,
                            {added.begin(), added.size()}, {removed.begin(), removed.size()});
        labels_[slot(ply, side)] = {board.key_at(ply), orientation};
        return out;
    }

    /// The same for the side to move, with the threat inputs added.
    const std::int16_t* of_mover(TreeBoard<G>& board) {
        const std::int16_t* const plain = current(board, board.position().side());
        if constexpr (HasThreatInputs<G>) {
            if (network_.has_threat_inputs) return with_threat_inputs(board.position(), plain);
        }
        return plain;
    }

private:
    static constexpr int kSlots = 32;
    /// From farther away, summing the position afresh is cheaper.
    static constexpr int kFarthestAncestor = 8;
    static_assert(kFarthestAncestor * kMostChanges <= FeatureList::kCapacity);

    /// Which position a slot holds. Going by key, stale slots need no clearing.
    struct Label {
        Key key = 0;
        int orientation = -1;
    };

    /// The sums of the nearest ancestor that has them, if any, and the changes since.
    const std::int16_t* catch_up(TreeBoard<G>& board, int side, int orientation, FeatureList& added,
                                 FeatureList& removed) {
        const int ply = board.ply();
        const int earliest = std::max(0, ply - kFarthestAncestor);
        int ancestor = ply - 1;
        while (ancestor >= earliest && !holds(board, ancestor, side, orientation)) --ancestor;
        if (ancestor < earliest) return nullptr;
        for (int step = ancestor + 1; step <= ply; ++step) {
            Features<G>::changes(board.delta_at(step), side, orientation, added, removed);
        }
        return sums(ancestor, side);
    }

    const std::int16_t* with_threat_inputs(const G& position, const std::int16_t* plain) {
        if (threat_key_ != position.key()) {
            FeatureList threat_inputs;
            Features<G>::threat_inputs(position, threat_inputs);
            kernels_.accumulate(threat_sums_.data(), plain, network_.input_weights.data(),
                                network_.hidden, {threat_inputs.begin(), threat_inputs.size()}, {});
            threat_key_ = position.key();
        }
        return threat_sums_.data();
    }

    static int slot(int ply, int side) { return 2 * (ply % kSlots) + side; }
    std::int16_t* sums(int ply, int side) {
        return sums_.data() + std::ptrdiff_t{slot(ply, side)} * network_.hidden;
    }
    bool holds(const TreeBoard<G>& board, int ply, int side, int orientation) const {
        const Label& label = labels_[slot(ply, side)];
        return label.key == board.key_at(ply) && label.orientation == orientation;
    }

    const Network& network_;
    const Kernels& kernels_;
    AlignedVector sums_;
    std::array<Label, std::size_t{2} * kSlots> labels_{};
    AlignedVector threat_sums_;
    std::optional<Key> threat_key_;
};

}  // namespace pyengines::nnue
