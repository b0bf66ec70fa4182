#include "games/hatetris/search/back_pointers.h"

namespace pyengines::hatetris {
namespace {

std::uint32_t tag_of(Key key) { return static_cast<std::uint32_t>(key >> 32); }

}  // namespace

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
    index_steps();
}

BackPointers::Index BackPointers::add(const Step& step) {
    const auto index = static_cast<Index>(steps_.size());
    steps_.push_back(step);
    if (2 * steps_.size() > slots_.size()) {
        index_steps();
    } else if (Slot& slot = slots_[find(step.key)]; slot.oldest == kNone) {
        slot = {tag_of(step.key), index};
    }
    return index;
}

int BackPointers::visits(Index last, Key key) const {
    const Index oldest = slots_[find(key)].oldest;
    int count = 0;
    for (Index index = last; index != kNone && index >= oldest; index = steps_[index].parent) {
        count += int{steps_[index].key == key};
    }
    return count;
}

std::vector<Placement> BackPointers::path(Index last) const {
    std::vector<Placement> placements;
    for (; last != kNone; last = steps_[last].parent) placements.push_back(steps_[last].placement);
    std::ranges::reverse(placements);
    return placements;
}

void BackPointers::prune(std::span<Index* const> leaves) {
    std::vector<Index> renumbered(steps_.size(), kNone);
    for (const Index* leaf : leaves) renumbered[*leaf] = 0;
    for (std::size_t index = steps_.size() - 1; index > 0; --index) {
        if (renumbered[index] != kNone) renumbered[steps_[index].parent] = 0;
    }
    Index kept = 1;
    for (Index index = 1; index < steps_.size(); ++index) {
        if (renumbered[index] == kNone) continue;
        steps_[kept] = steps_[index];
        steps_[kept].parent = renumbered[steps_[index].parent];
        renumbered[index] = kept++;
    }
    for (Index* leaf : leaves) *leaf = renumbered[*leaf];
    steps_.resize(kept);
    pruned_size_ = kept;
    index_steps();
}

std::size_t BackPointers::find(Key key) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = key & mask;
    while (slots_[at].oldest != kNone && slots_[at].tag != tag_of(key)) at = (at + 1) & mask;
    return at;
}

void BackPointers::index_steps() {
    slots_.assign(std::max(slots_.size(), std::bit_ceil(3 * steps_.size() + 16)), {});
    for (Index index = 0; index < steps_.size(); ++index) {
        const Key key = steps_[index].key;
        if (Slot& slot = slots_[find(key)]; slot.oldest == kNone) slot = {tag_of(key), index};
    }
}

}  // namespace pyengines::hatetris
