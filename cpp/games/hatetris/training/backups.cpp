#include "games/hatetris/training/backups.h"

#include <cmath>
#include <numeric>
#include <ranges>

#include "base/parallel.h"

namespace pyengines::hatetris {
namespace {

float lost_value(const Geometry& geometry) {
    return 1 - kRowCost * static_cast<float>(geometry.bar() + 1);
}

float bounded(const Geometry& geometry, float value) {
    return std::clamp(value, lost_value(geometry), 1.0F);
}

/// What a well would be worth if it kept these rows for ever.
float value_of_rows(int wasted, int open, const BackupSettings& settings) {
    return 1 - kRowCost * (static_cast<float>(wasted) +
                           settings.open_row_waste * static_cast<float>(open));
}

/// The label of a well whose best child is worth `next`.
float label_of(const Geometry& geometry, const Well& well, float next,
               const BackupSettings& settings) {
    const Stack stack(geometry, well);
    const float gaps =
        settings.extra_gap_waste * static_cast<float>(stack.extra_gaps(geometry, well));
    const float now = value_of_rows(stack.buried, stack.open(), settings) - kRowCost * gaps;
    return std::lerp(now, next, settings.discount);
}

/// From the bottom.
int rows_in_common(const Well& one, const Well& other) {
    const auto first_change = std::ranges::mismatch(one.rows, other.rows).in1;
    return static_cast<int>(first_change - one.rows.begin()) - Well::kFloor;
}

/// Labels the wells of one beam.
class Backups {
public:
    Backups(const Geometry& geometry, const BeamSettings& beam, const BackupSettings& settings)
        : geometry_(geometry), settings_(settings), beam_(geometry, beam.for_labelling()) {}

    std::vector<Labelled> from(const Well& start) {
        beam_.start(start);
        search();
        back_up();
        return wells_;
    }

private:
    static constexpr std::size_t kDropped = SIZE_MAX;

    struct Edge {
        std::size_t parent;
        /// Past the last well, unless the beam expanded the child too.
        std::size_t child;
        float value;
    };

    void search() {
        while (beam_.depth() < settings_.depth) {
            const std::size_t first = wells_.size();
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

        std::size_t dropped = edges_.max_size();  // the parent's edge for those, once it has one
        for (const auto& [eval, place, placement] : beam_.children() | std::views::join) {
            const std::size_t parent = first_parent + place;
            const float value = bounded(geometry_, value_of(eval));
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

    float worth(const Edge& edge) const {
        if (edge.child >= wells_.size()) return edge.value;
        return std::lerp(edge.value, wells_[edge.child].label, settings_.trace);
    }

    /// A well's children come after it, so each label is whole before `worth` reads it.
    void back_up() {
        std::size_t end = edges_.size();
        for (std::size_t index = wells_.size(); index-- > 0;) {
            float best = lost_value(geometry_);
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
    /// In the order of their parents.
    std::vector<Edge> edges_;
    KeyIndex places_;
};

}  // namespace

std::vector<Labelled> back_up_beams(const Geometry& geometry, std::span<const Well> starts,
                                    const BeamSettings& beam, const BackupSettings& settings) {
    std::vector<std::vector<Labelled>> parts(starts.size());
    ParallelFor parallel(beam.threads);
    parallel(starts.size(),
             [&](std::size_t i) { parts[i] = Backups(geometry, beam, settings).from(starts[i]); });
    std::vector<Labelled> all;
    for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

std::vector<float> back_up_game(const Geometry& geometry, std::span<const Well> wells,
                                std::span<const float> values, const BackupSettings& settings) {
    if (values.size() != wells.size()) throw InputError("each well needs one value");
    std::vector<float> labels(wells.size());
    int lost_rows = geometry.bar();
    std::optional<float> next;
    for (std::size_t index = wells.size(); index-- > 0;) {
        const Well& well = wells[index];
        lost_rows = std::min(lost_rows, next ? rows_in_common(well, wells[index + 1])
                                             : Stack(geometry, well).buried);
        // Without this ceiling, labels and values would raise each other without end.
        const float ceiling = value_of_rows(lost_rows, well.height() - lost_rows, settings);
        const float value = std::min(ceiling, bounded(geometry, values[index]));
        const float label = labels[index] =
            next ? std::lerp(ceiling, *next, settings.discount) : value;
        next = std::max(label, std::midpoint(label, value));
    }
    return labels;
}

}  // namespace pyengines::hatetris
