#pragma once

namespace pyengines {

// Name, default. The defaults are from SPSA, and a game may change them. Scores run from -1 to 1.
// Both searches use `root_temperature` and `solver_share`, and the rest are MCTS's.
#define PYENGINES_SEARCH_PARAMETERS(X)                                                        \
    /* PUCT's constant at a node with few visits. */                                          \
    X(cpuct, 0.78F)                                                                           \
    /* How much it grows with the logarithm of the node's visits. */                          \
    X(cpuct_growth, 0.2F)                                                                     \
    /* The share of it that remains when the result is certain and scores differ little. */   \
    X(cpuct_floor, 0.55F)                                                                     \
    /* How much it grows as the node's score moves away from its raw value. */                \
    X(cpuct_surprise, 2.6F)                                                                   \
    /* First play urgency (FPU): an untried move starts up to this far below its parent. */   \
    X(fpu_reduction, 0.113F)                                                                  \
    X(policy_temperature, 1.88F)                                                              \
    X(root_temperature, 2.05F)                                                                \
    /* The visits that a node's raw value counts for in its score. */                         \
    X(own_weight, 1.64F)                                                                      \
    /* How fast a child's weight in its parent's score falls as it scores below it: */        \
    /* at a new node, and at one with many visits, where PUCT has done most of that work. */  \
    X(refuted_discount, 7.7F)                                                                 \
    X(late_refuted_discount, 1.9F)                                                            \
    /* How fast corrections are learned (0 for not at all), and the weight of each kind. */   \
    X(correction_rate, 0.053F)                                                                \
    X(structure_correction, 0.27F)                                                            \
    X(last_move_correction, 0.195F)                                                           \
    X(two_move_correction, 0.12F)                                                             \
    /* How fast the online heads learn, and the share of that which the next search keeps. */ \
    X(head_rate, 0.025F)                                                                      \
    X(head_memory, 0.8F)                                                                      \
    /* How fast the history of moves is learned (0 for not at all), and its weights. */       \
    X(history_rate, 0.1F)                                                                     \
    X(move_history, 6.3F)                                                                     \
    X(reply_history, 9.1F)                                                                    \
    /* A solver's work relative to the playouts', until the position looks won. */            \
    X(solver_share, 0.02F)

struct SearchParameters {
#define PYENGINES_DECLARE(name, value) float name = value;
    PYENGINES_SEARCH_PARAMETERS(PYENGINES_DECLARE)
#undef PYENGINES_DECLARE
};

}  // namespace pyengines
