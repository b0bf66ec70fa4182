// The tuned numbers of Gomoku's alpha-beta. A score is 150 times the log odds of a win, and depths
// and reductions are in kPly to a ply.
#pragma once

#include "search/alphabeta/margins.h"

namespace pyengines::gomoku {

inline constexpr int kPly = 256;

// name, default. The defaults are from factorial matches at 4 to 20 ms a move.
#define PYENGINES_GOMOKU_MARGINS(X)                                                              \
    X(aspiration_window, 25)                                                                     \
    /* The most fours that the quiescence search tries. */                                       \
    X(vcf_fours, 40)                                                                             \
    /* Reverse futility pruning (RFP) and razoring: the margin, and more for each ply left. */   \
    X(rfp_base, 40)                                                                              \
    X(rfp_margin, 68)                                                                            \
    X(razoring_base, 50)                                                                         \
    X(razoring_margin, 130)                                                                      \
    /* The depth that the answer to a threat takes. Any other move takes a ply. */               \
    X(answer_cost, 90)                                                                           \
    /* Internal iterative reduction (IIR), of a node without a move in the TT. */                \
    X(iir, 200)                                                                                  \
    /* Late-move reductions (LMR): for each logit below the best move's, and more for each */    \
    /* four plies left; and for each doubling of the move count. */                              \
    X(lmr_policy, 210)                                                                           \
    X(lmr_depth, 25)                                                                             \
    X(lmr_count, 112)                                                                            \
    X(lmr_cut_node, 100)                                                                         \
    X(lmr_pv, 300)                                                                               \
    /* The percentages of its reduction with which a move that beats alpha is searched again. */ \
    X(lmr_second_search, 60)                                                                     \
    X(lmr_third_search, 30)                                                                      \
    /* Late-move pruning (LMP): after so many moves, those whose reduction is more than */       \
    /* this percentage of the depth, and the margin. */                                          \
    X(lmp_moves, 3)                                                                              \
    X(lmp_depth, 72)                                                                             \
    X(lmp_margin, 260)                                                                           \
    /* For each ply: a cutoff's bonus, and the malus of the moves tried before it. */            \
    X(history_bonus, 300)                                                                        \
    X(history_malus, 200)                                                                        \
    /* In 64ths of a logit, for the highest history score. */                                    \
    X(history_weight, 50)                                                                        \
    /* The weight of correction history, in 1,600ths. */                                         \
    X(correction_weight, 50)

PYENGINES_DEFINE_MARGINS(PYENGINES_GOMOKU_MARGINS);

}  // namespace pyengines::gomoku
