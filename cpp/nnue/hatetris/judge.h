// What ranks the wells of a beam.
#pragma once

#include <memory>

#include "nnue/hatetris/well_net.h"

namespace pyengines::hatetris {

/// The hand-written heuristic, for wells of any size in which the game goes on.
Merit builtin_merit(const Geometry& geometry, const Well& well);

/// A net, or without one the heuristic. Any number of threads may share it.
struct Judge {
    Merit operator()(const Geometry& geometry, const Well& well) const {
        return net ? net->evaluate(geometry, well, *kernels) : builtin_merit(geometry, well);
    }

    /// For each landing that does not lose.
    void rate_children(const Geometry& geometry, const Well& parent,
                       std::span<const Landing> children, Merit* merits) const;

    std::shared_ptr<const WellNet> net;
    const nnue::Kernels* kernels = nnue::available_kernels().front();
};

}  // namespace pyengines::hatetris
