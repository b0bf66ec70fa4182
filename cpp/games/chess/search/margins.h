// The tuned numbers of chess's alpha-beta. Scores are on the scale of search/alphabeta/score.h, and
// reductions in kPly to a ply.
#pragma once

#include "search/alphabeta/margins.h"

namespace pyengines::chess {

inline constexpr int kPly = 1024;
/// The policy costs about three nodes, so it is asked only where so many plies are left.
inline constexpr int kPolicyDepth = 3;

// name, default. The defaults are from SPSA at 7,000 nodes a move.
#define PYENGINES_CHESS_MARGINS(X)                                                              \
    X(aspiration_window, 12)                                                                    \
    /* Reverse futility pruning (RFP): the lead for each ply left, and less if improving. */    \
    X(rfp_margin, 57)                                                                           \
    X(rfp_improving, 67)                                                                        \
    /* Razoring: how far below alpha, for each ply left. */                                     \
    X(razoring_margin, 308)                                                                     \
    /* Null-move pruning (NMP): the lead for each ply short of six, and the lead that takes */  \
    /* a further ply off its search. */                                                         \
    X(nmp_margin, 10)                                                                           \
    X(nmp_eval_divisor, 183)                                                                    \
    /* ProbCut: how far above beta. */                                                          \
    X(probcut_margin, 208)                                                                      \
    /* Hindsight: a reduced move that gained this much in static eval is reduced further. */    \
    X(hindsight_margin, 59)                                                                     \
    /* Late-move pruning (LMP), in hundredths: the moves tried before those that depth adds. */ \
    X(lmp_base, 338)                                                                            \
    /* Futility pruning: the most that a quiet move gains, at once and for each ply left. */    \
    X(futility_base, 102)                                                                       \
    X(futility_per_ply, 88)                                                                     \
    /* History pruning: how far below zero, for each ply left. */                               \
    X(history_pruning_margin, 2900)                                                             \
    /* SEE pruning: what a move may lose, for each ply squared if quiet, else for each ply. */  \
    X(see_quiet_margin, 33)                                                                     \
    X(see_noisy_margin, 84)                                                                     \
    /* Quiescence tries an even trade only if the static eval is within this of alpha. */       \
    X(qsearch_futility_margin, 127)                                                             \
    /* Singular extension, in hundredths for each ply: no other move may come this near. */     \
    X(singular_margin, 93)                                                                      \
    X(double_extension_margin, 17)                                                              \
    X(triple_extension_margin, 76)                                                              \
    /* A line gets no more of those two once they have added so many plies to it. */            \
    X(multiple_extensions, 3)                                                                   \
    /* Late-move reductions (LMR): lmr_base + lmr_slope * log(depth) * log(move count). */      \
    X(lmr_base, 893)                                                                            \
    X(lmr_slope, 446)                                                                           \
    /* These reduce less. */                                                                    \
    X(lmr_history, 154)                                                                         \
    X(lmr_policy, 134)                                                                          \
    X(lmr_noisy, 1245)                                                                          \
    X(lmr_gives_check, 1019)                                                                    \
    X(lmr_pv, 461)                                                                              \
    X(lmr_tt_pv, 884)                                                                           \
    /* These reduce more. */                                                                    \
    X(lmr_cut_node, 1359)                                                                       \
    X(lmr_not_improving, 526)                                                                   \
    X(lmr_tt_capture, 891)                                                                      \
    X(lmr_cutoff_count, 1061)                                                                   \
    /* A reduced move that beats the best by this is searched again a ply deeper. */            \
    X(lmr_deeper_margin, 42)                                                                    \
    /* For each ply: a cutoff's bonus, and the malus of the moves tried before it. */           \
    X(history_bonus, 233)                                                                       \
    X(history_malus, 262)                                                                       \
    X(history_max_bonus, 1744)                                                                  \
    /* In move ordering, the history score that equals a logit of the policy, or a killer. */   \
    X(history_per_logit, 4300)                                                                  \
    X(killer_bonus, 12471)                                                                      \
    /* The weight of correction history, in 1,600ths. */                                        \
    X(correction_weight, 102)

PYENGINES_DEFINE_MARGINS(PYENGINES_CHESS_MARGINS);

}  // namespace pyengines::chess
