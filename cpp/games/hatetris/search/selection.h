// Picks a beam's next wells from the children of its present ones.
#pragma once

#include <limits>
#include <vector>

#include "base/parallel.h"
#include "games/hatetris/nnue/well_net.h"
#include "games/hatetris/search/key_index.h"

namespace pyengines::hatetris {

inline constexpr Eval kLowestEval = std::numeric_limits<Eval>::min();

struct BeamEntry {
    Well well;
    Eval eval;
    std::int32_t score;
    /// Among the beam's back-pointers.
    std::uint32_t step;
};

/// Wells are ranked by eval, and then by key.
bool ranks_before(const BeamEntry& one, const BeamEntry& other);

/// The eval that has `rank` better ones. It reorders them.
Eval eval_at(std::vector<Eval>& evals, std::size_t rank);

struct Child {
    Eval eval;
    /// Its place among the wells.
    std::uint32_t parent;
    Placement placement;
};

/// The children of one batch of parents after another.
using ChildBatches = std::vector<std::vector<Child>>;

class Selection {
public:
    struct Chosen {
        Child child;
        Key key;
    };

    /// The best `width` distinct wells, in the order of `batches`. Of a well's copies, that of the
    /// best parent is chosen.
    const std::vector<Chosen>& choose(const Geometry& geometry, std::span<const BeamEntry> parents,
                                      const ChildBatches& batches, std::size_t width,
                                      ParallelFor& parallel);

    /// An eval that about `wanted` children reach.
    Eval estimate_cutoff(const ChildBatches& batches, std::size_t wanted);

private:
    void gather(const Geometry& geometry, std::span<const BeamEntry> parents,
                const ChildBatches& batches, Eval least, ParallelFor& parallel);
    void drop_copies(std::span<const BeamEntry> parents, ParallelFor& parallel);
    void keep_best(std::size_t width);

    std::vector<Chosen> chosen_;
    // The rest only saves allocations.
    std::vector<Eval> evals_;
    std::vector<std::size_t> starts_;
    std::vector<std::uint8_t> is_copy_;
    KeyIndex index_;
};

}  // namespace pyengines::hatetris
