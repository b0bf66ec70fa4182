#include "games/hatetris/search/history.h"

namespace pyengines::hatetris {
namespace {

/// Learning is serial, so a step learns from about so many batches, or one in `kWidestStride`.
constexpr std::size_t kLearnedBatches = 128;
constexpr std::size_t kWidestStride = 32;
/// Changes of eval are clamped to this, since every child that is so much worse is futile.
constexpr Eval kGreatestChange = kEvalOne * 3 / 8;
/// One over the learning rate, for a term that rises and for one that falls. Too low an estimate
/// loses a good well, and too high a one only wastes an evaluation.
constexpr int kRiseDivisor = 3;
constexpr int kFallDivisor = 24;

}  // namespace

History::Parent::Parent(const Geometry& geometry, const BeamEntry& parent) : entry(parent) {
    const int buried = Stack(geometry, parent.well).buried;
    shaft = parent.well.box(Well::kFloor + buried) << 32 | buried << 8;
}

History::History(std::span<const Term> terms) {
    if (terms.size() == std::size_t{1} << kBits) terms_.assign(terms.begin(), terms.end());
}

void History::learn(const Geometry& geometry, std::span<const BeamEntry> parents,
                    const ChildBatches& batches) {
    terms_.resize(std::size_t{1} << kBits);
    const auto learn_from = [&](const Parent& parent, const Child& child) {
        const auto change = std::clamp<std::int64_t>(std::int64_t{child.eval} - parent.entry.eval,
                                                     -kGreatestChange, kGreatestChange);
        const Slots slots = slots_of(parent, child.placement);
        const int error = static_cast<int>(change) / kUnit - sum(slots);
        const int step = error > 0 ? error / kRiseDivisor : error / kFallDivisor;
        for (const std::uint32_t slot : slots)
            terms_[slot] = static_cast<Term>(std::clamp(terms_[slot] + step, INT16_MIN, INT16_MAX));
    };
    const std::size_t stride = std::min(1 + batches.size() / kLearnedBatches, kWidestStride);
    for (std::size_t batch = 0; batch < batches.size(); batch += stride) {
        const std::vector<Child>& children = batches[batch];
        for (auto child = children.begin(); child != children.end();) {
            const std::uint32_t place = child->parent;
            const Parent parent(geometry, parents[place]);
            for (; child != children.end() && child->parent == place; ++child)
                learn_from(parent, *child);
        }
    }
}

}  // namespace pyengines::hatetris
