#include "games/hatetris/search/selection.h"

#include <numeric>

namespace pyengines::hatetris {
namespace {

/// About so many of the sampled children pass an estimated cutoff.
constexpr std::size_t kSampleSize = 256;

/// `std::erase_if`, without the branch that half of them would mispredict.
template <class T, class IsKept>
void keep_if(std::vector<T>& items, IsKept is_kept) {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < items.size(); ++index) {
        const bool stays = is_kept(index);
        items[kept] = items[index];
        kept += stays;
    }
    items.resize(kept);
}

}  // namespace

Eval eval_at(std::vector<Eval>& evals, std::size_t rank) {
    const auto place = evals.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(evals.begin(), place, evals.end(), std::greater());
    return *place;
}

bool ranks_before(const BeamEntry& one, const BeamEntry& other) {
    return one.eval != other.eval ? one.eval > other.eval : one.well.key() < other.well.key();
}

const std::vector<Selection::Chosen>& Selection::choose(const Geometry& geometry,
                                                        std::span<const BeamEntry> parents,
                                                        const ChildBatches& batches,
                                                        std::size_t width, ParallelFor& parallel) {
    // Few children are copies, so it is seldom that this has to try again.
    for (std::size_t wanted = width + width / 3 + 4;; wanted *= 2) {
        const Eval least = estimate_cutoff(batches, wanted);
        gather(geometry, parents, batches, least, parallel);
        drop_copies(parents, parallel);
        if (chosen_.size() >= width || least == kLowestEval) break;
    }
    keep_best(width);
    return chosen_;
}

Eval Selection::estimate_cutoff(const ChildBatches& batches, std::size_t wanted) {
    const std::size_t stride = 1 + wanted / kSampleSize;
    evals_.clear();
    for (std::size_t at = 0; const std::vector<Child>& batch : batches) {
        for (; at < batch.size(); at += stride) evals_.push_back(batch[at].eval);
        at -= batch.size();
    }
    return wanted / stride < evals_.size() ? eval_at(evals_, wanted / stride) : kLowestEval;
}

void Selection::gather(const Geometry& geometry, std::span<const BeamEntry> parents,
                       const ChildBatches& batches, Eval least, ParallelFor& parallel) {
    const auto passes = [&](const Child& child) { return child.eval >= least; };
    starts_.assign(batches.size() + 1, 0);
    parallel(batches.size(), [&](std::size_t batch) {
        starts_[batch + 1] = std::ranges::count_if(batches[batch], passes);
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    chosen_.resize(starts_.back());
    parallel(batches.size(), [&](std::size_t batch) {
        for (std::size_t at = starts_[batch]; const Child& child : batches[batch]) {
            if (!passes(child)) continue;
            const Landing landing = lock(geometry, parents[child.parent].well, child.placement);
            chosen_[at++] = {child, landing.well.key()};
        }
    });
}

void Selection::drop_copies(std::span<const BeamEntry> parents, ParallelFor& parallel) {
    using Number = KeyIndex::Number;
    constexpr std::size_t kAhead = 8;
    const auto key_of = [&](Number number) { return chosen_[number].key; };
    const auto is_before = [&](Number one, Number other) {
        return ranks_before(parents[chosen_[one].child.parent],
                            parents[chosen_[other].child.parent]);
    };
    index_.reset(chosen_.size());
    is_copy_.assign(chosen_.size(), 0);
    parallel.in_blocks(chosen_.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t number = first; number < end; ++number) {
            index_.prefetch(chosen_[std::min(number + kAhead, end - 1)].key);
            const Number copy = index_.insert(static_cast<Number>(number), key_of, is_before);
            if (copy != KeyIndex::kNone) is_copy_[copy] = 1;
        }
    });
    keep_if(chosen_, [&](std::size_t number) { return is_copy_[number] == 0; });
}

void Selection::keep_best(std::size_t width) {
    if (chosen_.size() <= width) return;
    evals_.resize(chosen_.size());
    std::ranges::transform(chosen_, evals_.begin(), [](const Chosen& it) { return it.child.eval; });
    const Eval least = eval_at(evals_, width - 1);

    std::vector<Key> tied;
    for (const auto& [child, key] : chosen_) {
        width -= std::size_t{child.eval > least};
        if (child.eval == least) tied.push_back(key);
    }
    const auto last = tied.begin() + static_cast<std::ptrdiff_t>(width - 1);
    std::ranges::nth_element(tied, last);
    keep_if(chosen_, [&](std::size_t number) {
        const auto& [child, key] = chosen_[number];
        return child.eval == least ? key <= *last : child.eval > least;
    });
}

}  // namespace pyengines::hatetris
