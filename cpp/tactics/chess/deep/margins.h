// The tuned numbers that decide what alpha-beta skips. Scores are on the scale of score.h, and
// reductions in kPly to a ply.
#pragma once

#include <map>
#include <string>

#include "games/game.h"

namespace pyengines::chess::deep {

inline constexpr int kPly = 1024;
/// The policy costs about three nodes, so it is asked only where so many plies are left.
inline constexpr int kPolicyDepth = 3;

// name, default. All are above zero. The defaults are from SPSA at 7,000 nodes a move.
#define PYENGINES_MARGINS(X)                                                                       \
    /* An iteration first looks this far to either side of the last one's score. */                \
    X(window, 12)                                                                                  \
    /* A node is cut if it leads beta by this for each ply left; by less if it is improving. */    \
    X(safe_lead, 57)                                                                               \
    X(improving_lead, 67)                                                                          \
    /* One that trails alpha by this for each ply gets only a quiescence search. */                \
    X(hopeless_gap, 308)                                                                           \
    /* A pass is tried if the node leads by the first for each ply short of six. */                \
    /* It is searched a ply less for each multiple of the second. */                               \
    X(pass_margin, 10)                                                                             \
    X(pass_lead, 183)                                                                              \
    /* A capture that beats beta by this in a shallow search is taken to beat it in a deep one. */ \
    X(capture_cut_lead, 208)                                                                       \
    /* A reduced move that gained this much by the evaluator is reduced further. */                \
    X(hindsight_gain, 59)                                                                          \
    /* In hundredths: the moves tried at any depth, before those that depth adds. */               \
    X(least_moves, 338)                                                                            \
    /* The most that a quiet move is expected to gain: at once, and for each ply left. */          \
    X(quiet_gain, 102)                                                                             \
    X(quiet_gain_per_ply, 88)                                                                      \
    /* A quiet move is skipped if its merit is this far below zero for each ply left. */           \
    X(demerit_per_ply, 2900)                                                                       \
    /* What a move may give away: for each ply squared if it is quiet, else for each ply. */       \
    X(quiet_sacrifice, 33)                                                                         \
    X(noisy_sacrifice, 84)                                                                         \
    /* Quiescence tries an even trade only if it stands within this of alpha. */                   \
    X(trade_gain, 127)                                                                             \
    /* In hundredths for each ply: a move is singular if no other comes this near it. */           \
    X(singular_gap, 93)                                                                            \
    /* With these further gaps it is extended twice, and three times. */                           \
    X(double_gap, 17)                                                                              \
    X(triple_gap, 76)                                                                              \
    /* The reduction is reduction + reduction_slope * log(depth) * log(moves tried), and these. */ \
    X(reduction, 893)                                                                              \
    X(reduction_slope, 446)                                                                        \
    X(less_by_merit, 154)                                                                          \
    X(less_by_logit, 134)                                                                          \
    X(less_if_noisy, 1245)                                                                         \
    X(less_if_check, 1019)                                                                         \
    X(less_if_principal, 461)                                                                      \
    X(less_if_was_principal, 884)                                                                  \
    X(more_if_cutoff_expected, 1359)                                                               \
    X(more_if_not_improving, 526)                                                                  \
    X(more_if_capture_stored, 891)                                                                 \
    X(more_if_replies_cut, 1061)                                                                   \
    /* A reduced move that beats the best by this is searched again a ply deeper. */               \
    X(deeper_lead, 42)                                                                             \
    /* What a cutoff adds to a move's merit for each ply, and takes from those tried before it. */ \
    X(reward, 233)                                                                                 \
    X(penalty, 262)                                                                                \
    X(largest_reward, 1744)                                                                        \
    /* The merit that makes up for a logit of the policy, and for being the last cutoff at this    \
     * ply. */                                                                                     \
    X(merit_per_logit, 4300)                                                                       \
    X(killer_merit, 12471)                                                                         \
    /* The weight of the evaluator's past errors, in 1,600ths. */                                  \
    X(correction, 102)

struct Margins {
    using ByName = std::map<std::string, int>;

    /// For tuning: the defaults, but for `changes`.
    explicit Margins(const ByName& changes = {}) {
#define PYENGINES_READ(name, value) \
    if (changes.contains(#name)) this->name = std::max(1, changes.at(#name));
        PYENGINES_MARGINS(PYENGINES_READ)
#undef PYENGINES_READ
    }

    static ByName defaults() {
#define PYENGINES_LIST(name, value) {#name, value},
        return {PYENGINES_MARGINS(PYENGINES_LIST)};
#undef PYENGINES_LIST
    }

#define PYENGINES_DECLARE(name, value) int name = value;
    PYENGINES_MARGINS(PYENGINES_DECLARE)
#undef PYENGINES_DECLARE
};

}  // namespace pyengines::chess::deep
