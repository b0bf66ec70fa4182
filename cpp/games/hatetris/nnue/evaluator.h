// What ranks the wells of a beam.
#pragma once

#include <memory>

#include "games/hatetris/nnue/well_net.h"

namespace pyengines::hatetris {

/// The hand-written heuristic, for wells of any size in which the game goes on.
Eval builtin_eval(const Geometry& geometry, const Well& well);

/// A net, or without one the heuristic. Any number of threads may share it.
struct Evaluator {
    Eval operator()(const Geometry& geometry, const Well& well) const {
        return net ? net->evaluate(geometry, well, *kernels) : builtin_eval(geometry, well);
    }

    void evaluate_children(const Geometry& geometry, const Well& parent, Children children,
                           Eval* evals) const;

    std::shared_ptr<const WellNet> net;
    const nnue::Kernels* kernels = nnue::available_kernels().front();
};

}  // namespace pyengines::hatetris
