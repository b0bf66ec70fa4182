#include "selfplay/hatetris/backups.h"

#include <cmath>

#include "search/parallel.h"

namespace pyengines::hatetris {
namespace {

class Backups {
public:
    Backups(const Geometry& geometry, BeamSettings beam, const BackupSettings& settings)
        : geometry_(geometry),
          settings_(settings),
          beam_(geometry, alone(std::move(beam))),
          lost_(1 - kRowCost * static_cast<float>(geometry.bar() + 1)) {}

    std::vector<Labelled> from(const Well& start) {
        search(start);
        // A well's children come after it, so each label is whole before a parent reads it.
        std::size_t end = links_.size();
        for (std::size_t index = wells_.size(); index-- > 0;) {
            float best = lost_;
            for (; end > 0 && links_[end - 1].parent == index; --end) {
                const auto& [parent, child, value] = links_[end - 1];
                const float label = child < wells_.size() ? wells_[child].label : value;
                best = std::max(best, std::lerp(value, label, settings_.trace));
            }
            wells_[index].label = std::lerp(tidiness(wells_[index].well), best, settings_.discount);
        }
        return wells_;
    }

private:
    struct Link {
        std::size_t parent;
        /// Past the last well, unless the beam expanded the child too.
        std::size_t child;
        float value;
    };

    static BeamSettings alone(BeamSettings beam) {
        beam.threads = 1;
        beam.lists_children = true;
        return beam;
    }

    void search(const Well& start) {
        wells_.clear();
        links_.clear();
        beam_.start(start);
        while (beam_.depth() < settings_.depth) {
            const std::size_t first = wells_.size();
            for (const Beam::Entry& entry : beam_.wells()) wells_.push_back({entry.well, 0});
            if (!beam_.advance()) break;
            for (const auto& [parent, place, merit] : beam_.children()) {
                const float value = std::clamp(value_of(merit), lost_, 1.0F);
                links_.push_back(
                    {first + parent, place ? wells_.size() + *place : SIZE_MAX, value});
            }
        }
        std::ranges::sort(links_, {}, &Link::parent);
    }

    float tidiness(const Well& well) const {
        const Stack stack(geometry_, well);
        const float waste =
            static_cast<float>(stack.buried) +
            settings_.open_row_waste * static_cast<float>(stack.open()) +
            settings_.extra_gap_waste * static_cast<float>(stack.extra_gaps(geometry_, well));
        return 1 - kRowCost * waste;
    }

    Geometry geometry_;
    BackupSettings settings_;
    Beam beam_;
    float lost_;
    std::vector<Labelled> wells_;
    std::vector<Link> links_;
};

}  // namespace

std::vector<Labelled> back_up_beams(const Geometry& geometry, std::span<const Well> starts,
                                    const BeamSettings& beam, const BackupSettings& settings) {
    std::vector<std::vector<Labelled>> parts(starts.size());
    for_each_index(
        beam.threads, starts.size(), [&] { return Backups(geometry, beam, settings); },
        [&](Backups& backups, std::size_t index) { parts[index] = backups.from(starts[index]); });
    std::vector<Labelled> all;
    for (const auto& part : parts) all.insert(all.end(), part.begin(), part.end());
    return all;
}

}  // namespace pyengines::hatetris
