#include "games/hatetris/search/back_pointers.h"

#include <utility>

namespace pyengines::hatetris {

BackPointers::BackPointers(std::vector<Step> steps)
    : steps_(std::move(steps)), pruned_size_(steps_.size()) {
    for (Index index = 0; index < steps_.size(); ++index) {
        const auto [piece, turns, left, bottom] = steps_[index].placement;
        const bool fits =
            piece < kPieces && turns < 4 && left < 16 && bottom <= Geometry::kTallest - 2;
        if (!fits || (index == 0 ? steps_[0].parent != kNone : steps_[index].parent >= index)) {
            throw InputError("its paths are damaged");
        }
    }
}

std::span<BackPointers::Step> BackPointers::extend(std::size_t count) {
    steps_.resize(steps_.size() + count);
    return std::span(steps_).last(count);
}

void BackPointers::prune(std::size_t last_steps, Index& other_leaf) {
    if (steps_.size() <= 2 * pruned_size_ + 1024) return;
    // At first, 1 for a step that is kept.
    std::vector<Index> renumbered(steps_.size());
    std::ranges::fill(std::span(renumbered).last(last_steps), 1);
    renumbered[other_leaf] = 1;
    // Without branches, since about half of the steps are dead.
    for (std::size_t index = steps_.size() - 1; index > 0; --index) {
        renumbered[steps_[index].parent] |= renumbered[index];
    }
    Index kept = 1;
    renumbered[0] = 0;
    for (Index index = 1; index < steps_.size(); ++index) {
        const Step step = steps_[index];
        steps_[kept] = {step.key, renumbered[step.parent], step.placement};
        kept += std::exchange(renumbered[index], kept);
    }
    other_leaf = renumbered[other_leaf];
    steps_.resize(kept);
    pruned_size_ = kept;
    indexed_ = 0;
}

std::size_t BackPointers::end_of_repeatable(Index last, int shortest_loop) const {
    if (shortest_loop == 1) return steps_.size();
    for (int loop = 2; loop < shortest_loop && last > 0; ++loop) last = steps_[last].parent;
    return last;
}

void BackPointers::update_index(std::size_t end, ParallelFor& parallel) {
    end = std::min(end, steps_.size());
    if (end <= indexed_) return;
    if (indexed_ == 0 || end > oldest_.room()) {
        oldest_.reset(2 * end);
        indexed_ = 0;
    }
    constexpr std::size_t kAhead = 8;
    const auto key_of = [&](Index index) { return steps_[index].key; };
    parallel.in_blocks(end - indexed_, [&](std::size_t from, std::size_t to) {
        for (std::size_t index = indexed_ + from; index < indexed_ + to; ++index) {
            prefetch(steps_[std::min(index + kAhead, end - 1)].key);
            oldest_.insert(static_cast<Index>(index), key_of, std::less());
        }
    });
    indexed_ = end;
}

int BackPointers::visits_since(Index oldest, Index last) const {
    int count = 0;
    for (Index index = last; index != kNone && index >= oldest; index = steps_[index].parent) {
        count += int{steps_[index].key == steps_[oldest].key};
    }
    return count;
}

std::vector<Placement> BackPointers::path(Index last) const {
    std::vector<Placement> placements;
    for (; last != kNone; last = steps_[last].parent) placements.push_back(steps_[last].placement);
    std::ranges::reverse(placements);
    return placements;
}

}  // namespace pyengines::hatetris
