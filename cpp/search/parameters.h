#pragma once

namespace pyengines {

// name, default. The defaults are from SPSA in chess at 2,500 playouts a move.
// Scores run from -1 to 1.
#define PYENGINES_SEARCH_PARAMETERS(X)                                                       \
    /* PUCT's constant at a node with few visits. */                                         \
    X(exploration, 1.05F)                                                                    \
    /* How much it grows with the logarithm of the node's visits. */                         \
    X(exploration_growth, 0.2F)                                                              \
    /* The share of it that remains when the result is certain and scores differ little. */  \
    X(exploration_floor, 0.55F)                                                              \
    /* An untried move starts this far below its parent, if all the prior has been tried. */ \
    X(first_play_reduction, 0.085F)                                                          \
    X(policy_temperature, 1.8F)                                                              \
    X(root_temperature, 2.05F)                                                               \
    /* How fast a child's weight in its parent's score falls as it scores below it. */       \
    X(refuted_discount, 5.0F)

struct SearchParameters {
#define PYENGINES_DECLARE(name, value) float name = value;
    PYENGINES_SEARCH_PARAMETERS(PYENGINES_DECLARE)
#undef PYENGINES_DECLARE
};

}  // namespace pyengines
