#include "games/hatetris/training/backups.h"

#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>

#include "base/parallel.h"

namespace pyengines::hatetris {
namespace {

/// What a trail's line may waste beyond the best one, in rows.
constexpr float kTrailMargin = 0.5F;
constexpr std::size_t kTrailWellsPerPiece = 6;

float lost_value(const Geometry& geometry) {
    return 1 - kRowCost * static_cast<float>(geometry.bar() + 1);
}

/// The label of a well whose best child is worth `next`.
float label_of(const Geometry& geometry, const Well& well, float next,
               const BackupSettings& settings) {
    const Stack stack(geometry, well);
    const float waste =
        static_cast<float>(stack.buried) +
        settings.open_row_waste * static_cast<float>(stack.open()) +
        settings.extra_gap_waste * static_cast<float>(stack.extra_gaps(geometry, well));
    return std::lerp(1 - kRowCost * waste, next, settings.discount);
}

/// Labels the wells of one beam.
class Backups {
public:
    Backups(const Geometry& geometry, BeamSettings beam, const BackupSettings& settings)
        : geometry_(geometry), settings_(settings), beam_(geometry, for_labels(std::move(beam))) {}

    std::vector<Labelled> from(const Well& start) {
        beam_.start(start);
        search();
        back_up([&](const Edge& edge) {
            return std::lerp(edge.value, label_or_value(edge), settings_.trace);
        });
        return wells_;
    }

    std::vector<Labelled> trail_from(const Well& start) {
        beam_.start(Emulator(geometry_, true, start, {}));
        search();
        const auto worth = [&](const Edge& edge) {
            return edge.child == kDropped ? lost_value(geometry_) : label_or_value(edge);
        };
        back_up(worth);

        // What the best line through each well gives up.
        std::vector<float> regrets(wells_.size(), std::numeric_limits<float>::infinity());
        regrets.front() = 0;
        for (const Edge& edge : edges_) {
            if (edge.child >= wells_.size()) continue;
            const float regret = regrets[edge.parent] + bests_[edge.parent] - worth(edge);
            regrets[edge.child] = std::min(regrets[edge.child], regret);
        }

        // Lines that part from the best one near the end have not been put to the test.
        std::vector<std::size_t> order(firsts_[3 * firsts_.size() / 4]);
        std::iota(order.begin(), order.end(), 0);
        std::erase_if(order, [&](std::size_t i) { return regrets[i] > kTrailMargin * kRowCost; });
        std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(regrets[i], i); });
        order.resize(std::min(order.size(), kTrailWellsPerPiece * firsts_.size()));
        std::vector<Labelled> trail(order.size());
        std::ranges::transform(order, trail.begin(), [&](std::size_t i) { return wells_[i]; });
        return trail;
    }

private:
    static constexpr std::size_t kDropped = SIZE_MAX;

    struct Edge {
        std::size_t parent;
        /// Past the last well, unless the beam expanded the child too.
        std::size_t child;
        float value;
    };

    /// Every well needs its best child's eval, however bad that is.
    static BeamSettings for_labels(BeamSettings beam) {
        beam.threads = 1;
        beam.futility_pruning = false;
        return beam;
    }

    void search() {
        while (beam_.depth() < settings_.depth) {
            const std::size_t first = firsts_.emplace_back(wells_.size());
            for (const BeamEntry& entry : beam_.wells()) wells_.push_back({entry.well, 0});
            if (!beam_.advance()) break;
            add_edges(first);
        }
    }

    /// To the children that the beam has just kept, and to the best other one of each parent.
    void add_edges(std::size_t first_parent) {
        const std::vector<BeamEntry>& kept = beam_.wells();
        const auto key_of = [&](KeyIndex::Number place) { return kept[place].well.key(); };
        places_.reset(kept.size());
        for (KeyIndex::Number i = 0; i < kept.size(); ++i) places_.insert(i, key_of, std::less());
        const Eval least = std::ranges::min_element(kept, {}, &BeamEntry::eval)->eval;

        std::size_t dropped = SIZE_MAX;  // the parent's edge for those
        for (const auto& [eval, place, placement] : beam_.children() | std::views::join) {
            const std::size_t parent = first_parent + place;
            const float value = std::clamp(value_of(eval), lost_value(geometry_), 1.0F);
            const auto child =
                eval < least
                    ? KeyIndex::kNone
                    : places_.find(lock(geometry_, wells_[parent].well, placement).well.key(),
                                   key_of);
            if (child != KeyIndex::kNone) {
                edges_.push_back({parent, wells_.size() + child, value});
            } else if (dropped < edges_.size() && edges_[dropped].parent == parent) {
                edges_[dropped].value = std::max(edges_[dropped].value, value);
            } else {
                dropped = edges_.size();
                edges_.push_back({parent, kDropped, value});
            }
        }
    }

    float label_or_value(const Edge& edge) const {
        return edge.child < wells_.size() ? wells_[edge.child].label : edge.value;
    }

    /// A well's children come after it, so each label is whole before `worth` reads it.
    template <class Worth>
    void back_up(Worth worth) {
        bests_.assign(wells_.size(), lost_value(geometry_));
        std::size_t end = edges_.size();
        for (std::size_t index = wells_.size(); index-- > 0;) {
            float& best = bests_[index];
            for (; end > 0 && edges_[end - 1].parent == index; --end) {
                best = std::max(best, worth(edges_[end - 1]));
            }
            wells_[index].label = label_of(geometry_, wells_[index].well, best, settings_);
        }
    }

    Geometry geometry_;
    BackupSettings settings_;
    Beam beam_;
    std::vector<Labelled> wells_;
    /// For each well, the worth of its best child.
    std::vector<float> bests_;
    /// Where each depth starts among the wells.
    std::vector<std::size_t> firsts_;
    /// In the order of their parents.
    std::vector<Edge> edges_;
    KeyIndex places_;
};

std::vector<Labelled> from_each(const Geometry& geometry, std::span<const Well> starts,
                                const BeamSettings& beam, const BackupSettings& settings,
                                std::vector<Labelled> (Backups::*label)(const Well&)) {
    std::vector<std::vector<Labelled>> parts(starts.size());
    ParallelFor parallel(beam.threads);
    parallel(starts.size(), [&](std::size_t i) {
        Backups backups(geometry, beam, settings);
        parts[i] = (backups.*label)(starts[i]);
    });
    std::vector<Labelled> all;
    for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

}  // namespace

std::vector<Labelled> back_up_beams(const Geometry& geometry, std::span<const Well> starts,
                                    const BeamSettings& beam, const BackupSettings& settings) {
    return from_each(geometry, starts, beam, settings, &Backups::from);
}

std::vector<Labelled> find_trails(const Geometry& geometry, std::span<const Well> starts,
                                  const BeamSettings& beam, const BackupSettings& settings) {
    return from_each(geometry, starts, beam, settings, &Backups::trail_from);
}

std::vector<Labelled> label_game(const Geometry& geometry, std::span<const Well> wells,
                                 const BackupSettings& settings) {
    std::vector<Labelled> labelled(wells.size());
    float label = lost_value(geometry);
    for (std::size_t index = wells.size(); index-- > 0;) {
        label = label_of(geometry, wells[index], label, settings);
        labelled[index] = {wells[index], label};
    }
    return labelled;
}

}  // namespace pyengines::hatetris
