#include "games/hatetris/nnue/evaluator.h"

#include "games/hatetris/stack.h"

namespace pyengines::hatetris {

Eval builtin_eval(const Geometry& geometry, const Well& well) {
    const Stack stack(geometry, well);
    // The weights are from a cross-entropy search over games at width 60.
    int cost = 40 * stack.buried + 11 * stack.open() + 15 * stack.extra_gaps(geometry, well) +
               4 * std::max(0, stack.height + 4 - geometry.bar());
    for (int index = Well::kFloor + stack.buried; index < Well::kFloor + stack.height; ++index) {
        const unsigned empty = geometry.full_row() & ~well.rows[index];
        cost += 8 * std::popcount(empty & well.rows[index + 1]);
        // Some pieces can fill such a gap and some cannot, which gives the enemy a choice.
        if (const int cells = std::popcount(empty); cells == 2 || cells == 3) cost += 8;
    }
    return kEvalOne - cost * (kEvalOne / 512);
}

void Evaluator::evaluate_children(const Geometry& geometry, const Well& parent, Children children,
                                  Eval* evals) const {
    if (net) {
        net->evaluate_children(geometry, parent, children, *kernels, evals);
        return;
    }
    for (const Landing* child : children) *evals++ = builtin_eval(geometry, child->well);
}

}  // namespace pyengines::hatetris
