#pragma once

#include <span>
#include <vector>

#include "base/parallel.h"
#include "games/hatetris/pieces.h"
#include "games/hatetris/search/key_index.h"
#include "games/hatetris/well.h"

namespace pyengines::hatetris {

/// The paths that led to a beam's wells. It gives their moves, and the visit counts that loop
/// prevention needs. Steps are in the order of their depth, and paths that have died out are
/// dropped.
class BackPointers {
public:
    using Index = KeyIndex::Number;
    static constexpr Index kNone = KeyIndex::kNone;

    struct Step {
        Key key;
        Index parent;
        Placement placement;
    };

    /// Throws InputError unless the steps form a tree.
    explicit BackPointers(std::vector<Step> steps = {});

    /// Makes room for more steps, which the caller fills in.
    std::span<Step> extend(std::size_t count);
    /// Keeps only the paths to the last steps and to `other_leaf`, which it renumbers, if enough
    /// steps have been added since the last time to make that worth its cost.
    void prune(std::size_t last_steps, Index& other_leaf);
    /// A child of `last`, or of any step as deep, can repeat only the steps before this one. That
    /// leaves out the last few depths, which hold most of the steps.
    std::size_t end_of_repeatable(Index last, int shortest_loop) const;
    /// Must follow `extend` and `prune`. `visits` may overlook the steps from `end` on.
    void update_index(std::size_t end, ParallelFor& parallel);

    /// How often the path that ends at `last` has been at that well.
    int visits(Index last, Key key) const {
        const Index oldest = oldest_.find(key, [&](Index index) { return steps_[index].key; });
        return oldest == kNone ? 0 : visits_since(oldest, last);
    }
    /// Starts to fetch what `visits` reads first.
    void prefetch(Key key) const { oldest_.prefetch(key); }
    /// The whole path's placements.
    std::vector<Placement> path(Index last) const;

    const std::vector<Step>& steps() const { return steps_; }

private:
    int visits_since(Index oldest, Index last) const;

    std::vector<Step> steps_;
    /// The first step that has each key. Nearly every well is on no path at all, and this says so
    /// without walking one.
    KeyIndex oldest_;
    std::size_t indexed_ = 0;
    std::size_t pruned_size_;
};

}  // namespace pyengines::hatetris
