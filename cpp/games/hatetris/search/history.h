// What placements have lately done to a well's eval, for futility pruning.
#pragma once

#include "games/hatetris/search/selection.h"

namespace pyengines::hatetris {

/// Estimates a child's eval as its parent's plus a term for each of three contexts of the
/// placement. The wells of a wide beam have most of their rows in common, so the terms are learned
/// from the search itself, and suit any evaluator.
class History {
public:
    using Term = std::int16_t;

    /// What the contexts of one well's placements share.
    struct Parent {
        Parent(const Geometry& geometry, const BeamEntry& entry);

        const BeamEntry& entry;
        /// The two lowest open rows, and their height.
        std::uint64_t shaft;
    };

    /// Takes what `terms` gave. Any other number of them is dropped, and learned again in a step.
    explicit History(std::span<const Term> terms = {});

    /// False until it has learned.
    bool is_ready() const { return !terms_.empty(); }
    std::span<const Term> terms() const { return terms_; }

    Eval estimate(const Parent& parent, Placement placement) const {
        const std::int64_t change = std::int64_t{sum(slots_of(parent, placement))} * kUnit;
        return static_cast<Eval>(
            std::clamp<std::int64_t>(parent.entry.eval + change, INT32_MIN, INT32_MAX));
    }

    /// From one step's children, in their order. Of a very wide beam's, a sample is enough.
    void learn(const Geometry& geometry, std::span<const BeamEntry> parents,
               const ChildBatches& batches);

private:
    using Slots = std::array<std::uint32_t, 3>;

    static constexpr int kBits = 18;
    /// A term times this is on the scale of `Eval`.
    static constexpr int kUnit = 32;

    static Slots slots_of(const Parent& parent, Placement placement) {
        const Shape cells = placement.cells();
        const int lowest = placement.bottom + std::countr_zero(cells) / 16;
        const Shape halves = cells | std::rotl(cells, 32);
        const Shape columns = halves | std::rotl(halves, 16);
        const Well& well = parent.entry.well;
        const std::uint64_t three_rows = well.box(lowest) << 16;
        const std::uint64_t surroundings =
            well.box(lowest - 1) & (columns << 1 | columns | columns >> 1);

        const std::uint64_t move = (placement.piece * 4 + placement.turns) * 16 + placement.left;
        const auto slot = [&](std::uint64_t context, std::uint64_t kind) {
            const std::uint64_t bits = context + (move + 1) * scramble(kind);
            return static_cast<std::uint32_t>((bits ^ bits >> 29) * kGoldenRatio >> (64 - kBits));
        };
        return {slot(three_rows, 1), slot(surroundings, 2),
                slot(parent.shaft | placement.bottom, 3)};
    }

    int sum(const Slots& slots) const {
        return terms_[slots[0]] + terms_[slots[1]] + terms_[slots[2]];
    }

    std::vector<Term, TableAllocator<Term>> terms_;
};

}  // namespace pyengines::hatetris
