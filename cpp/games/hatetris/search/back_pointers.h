#pragma once

#include <span>
#include <vector>

#include "base/memory.h"
#include "games/hatetris/pieces.h"
#include "games/hatetris/well.h"

namespace pyengines::hatetris {

/// The paths that led to a beam's wells. It gives their moves, and the visit counts that loop
/// prevention needs. A step comes after its parent, and paths that have died out are dropped.
class BackPointers {
public:
    using Index = std::uint32_t;
    static constexpr Index kNone = UINT32_MAX;

    struct Step {
        Key key;
        Index parent;
        Placement placement;
    };

    /// Throws InputError unless the steps form a tree.
    explicit BackPointers(std::vector<Step> steps = {});

    Index add(const Step& step);
    /// How often the path that ends at `last` has been at that well.
    int visits(Index last, Key key) const;
    /// Starts to fetch what `visits` reads first.
    void prefetch(Key key) const { pyengines::prefetch(&slots_[key & (slots_.size() - 1)]); }
    /// The whole path's placements.
    std::vector<Placement> path(Index last) const;

    /// Whether enough has been added since the last pruning to make another worth its cost.
    bool is_overgrown() const { return steps_.size() > 2 * pruned_size_ + 1024; }
    /// Keeps only the paths to `leaves`, which it renumbers.
    void prune(std::span<Index* const> leaves);

    const std::vector<Step>& steps() const { return steps_; }

private:
    /// Part of a key, and the first step that has it.
    struct Slot {
        std::uint32_t tag = 0;
        Index oldest = kNone;
    };

    std::size_t find(Key key) const;
    void index_steps();

    std::vector<Step> steps_;
    /// Nearly every well is on no path at all, and this says so without walking one.
    std::vector<Slot, TableAllocator<Slot>> slots_;
    std::size_t pruned_size_;
};

}  // namespace pyengines::hatetris
