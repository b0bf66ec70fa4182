#pragma once

#include <algorithm>

#include "base/portable_math.h"

namespace pyengines {

/// How a position looks to the side to move.
struct Value {
    /// P(win) - P(loss). A game's tactics may go past 1 to rank won positions by their progress.
    float score = 0;
    float draw = 0;

    static Value from_logits(float win, float draw, float loss) {
        const float wins = portable_exp(win - draw);
        const float losses = portable_exp(loss - draw);
        const float draws = 1 / (wins + 1 + losses);
        return {(wins - losses) * draws, draws};
    }

    Value operator-() const { return {-score, draw}; }

    /// The nearest value that is three probabilities.
    Value bounded() const {
        const float lead = std::clamp(score, -1.0F, 1.0F);
        return {lead, std::min(draw, 1 - std::max(lead, -lead))};
    }
    float win() const { return (1 - draw + score) / 2; }
    float loss() const { return (1 - draw - score) / 2; }
};

inline constexpr Value kDrawn{0, 1};

}  // namespace pyengines
