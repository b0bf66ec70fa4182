#include "games/hatetris/training/labels.h"

#include "base/parallel.h"

namespace pyengines::hatetris {
namespace {

/// Whether the beam gets that far.
bool run_to(Beam& beam, int depth) {
    while (beam.depth() < depth) {
        if (!beam.advance()) return false;
    }
    return true;
}

float by_survival(Beam& beam, int depth) {
    if (!run_to(beam, depth)) return -1;
    const float best = std::clamp(value_of(beam.leader().eval), -1.0F, 1.0F);
    run_to(beam, 2 * depth);
    return -1 + (best + 1) * static_cast<float>(beam.depth() - depth) / static_cast<float>(depth);
}

}  // namespace

std::vector<float> label_by_survival(const Geometry& geometry, std::span<const Well> wells,
                                     const BeamSettings& settings, int depth) {
    std::vector<float> labels(wells.size());
    ParallelFor parallel(settings.threads);
    parallel(wells.size(), [&](std::size_t index) {
        Beam beam(geometry, settings.for_labelling());
        beam.start(wells[index]);
        labels[index] = by_survival(beam, depth);
    });
    return labels;
}

}  // namespace pyengines::hatetris
