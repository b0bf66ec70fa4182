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

    /// The sums of the board's position: the mover's, with the threat inputs, and the other side's.
    std::array<const std::int16_t*, 2> current(TreeBoard<G>& board) {
        const G& position = board.position();
        const int ply = board.ply();
        const Label label{board.key_at(ply), orientations(position)};
        if (label_at(ply) != label) update(board, position, label);
        const std::int16_t* mover = sums(ply, position.side());
        if constexpr (HasThreatInputs<G>) {
            if (network_.has_threat_inputs) mover = with_threat_inputs(position, mover);
        }
        return {mover, sums(ply, position.side() ^ 1)};
    }

private:
    static constexpr int kSlots = 32;
    /// From farther away, summing the position afresh is cheaper.
    static constexpr int kFarthestAncestor = 8;
    static_assert(kFarthestAncestor * kMostChanges <= FeatureList::kCapacity);

    using Orientations = std::array<int, 2>;

    /// Which position a slot holds. Going by key, stale slots need no clearing.
    struct Label {
        std::optional<Key> key;
        Orientations orientations{};

        bool operator==(const Label&) const = default;
    };

    static Orientations orientations([[maybe_unused]] const G& position) {
        if constexpr (Incremental<G>) {
            return {Features<G>::orientation(position, 0), Features<G>::orientation(position, 1)};
        }
        return {};
    }

    void update(const TreeBoard<G>& board, const G& position, const Label& label) {
        const int ply = board.ply();
        int ancestor = -1;
        if constexpr (Incremental<G>) {
            ancestor = nearest_ancestor(board);
            // The position's siblings will want their parent too.
            if (ancestor >= 0 && ancestor < ply - 1 &&
                label.orientations == label_at(ancestor).orientations) {
                for (const int side : {0, 1}) advance(board, ancestor, ply - 1, side);
                label_at(ancestor = ply - 1) = {board.key_at(ply - 1), label.orientations};
            }
        }
        for (const int side : {0, 1}) {
            if (ancestor >= 0 &&
                label.orientations[side] == label_at(ancestor).orientations[side]) {
                advance(board, ancestor, ply, side);
            } else {
                FeatureList active;
                Features<G>::active(position, side, active);
                accumulate(sums(ply, side), network_.input_biases.data(), active, {});
            }
        }
        label_at(ply) = label;
    }

    /// That has its sums; or -1.
    int nearest_ancestor(const TreeBoard<G>& board) {
        const int earliest = std::max(0, board.ply() - kFarthestAncestor);
        for (int ply = board.ply() - 1; ply >= earliest; --ply) {
            if (label_at(ply).key == board.key_at(ply)) return ply;
        }
        return -1;
    }

    void advance(const TreeBoard<G>& board, int from, int to, int side) {
        if constexpr (Incremental<G>) {
            FeatureList added;
            FeatureList removed;
            const int orientation = label_at(from).orientations[side];
            for (int ply = from + 1; ply <= to; ++ply) {
                Features<G>::changes(board.delta_at(ply), side, orientation, added, removed);
            }
            accumulate(sums(to, side), sums(from, side), added, {removed.begin(), removed.size()});
        }
    }

    const std::int16_t* with_threat_inputs(const G& position, const std::int16_t* plain) {
        if (threat_key_ != position.key()) {
            FeatureList threat_inputs;
            Features<G>::threat_inputs(position, threat_inputs);
            accumulate(threat_sums_.data(), plain, threat_inputs, {});
            threat_key_ = position.key();
        }
        return threat_sums_.data();
    }

    void accumulate(std::int16_t* out, const std::int16_t* base, const FeatureList& added,
                    RowList removed) const {
        kernels_.accumulate(out, base, network_.input_weights.data(), network_.hidden,
                            {added.begin(), added.size()}, removed);
    }

    static int slot(int ply) { return ply & (kSlots - 1); }
    std::int16_t* sums(int ply, int side) {
        return sums_.data() + std::ptrdiff_t{2 * slot(ply) + side} * network_.hidden;
    }
    Label& label_at(int ply) { return labels_[slot(ply)]; }

    const Network& network_;
    const Kernels& kernels_;
    AlignedVector sums_;
    std::array<Label, kSlots> labels_{};
    AlignedVector threat_sums_;
    std::optional<Key> threat_key_;
};

}  // namespace pyengines::nnue
