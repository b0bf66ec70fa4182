#pragma once

#include <optional>

#include "game/game.h"
#include "nnue/value.h"

namespace pyengines {

/// Ends a game once both players' searches have agreed on its result for a while.
class Adjudicator {
public:
    /// No game goes on longer than this, adjudicated or not.
    static constexpr int kLongestGame = 500;

    /// Takes each search's value in turn, and gives the result for the player who made it.
    std::optional<Outcome> update(Value value) {
        const bool decided = std::abs(value.score) > kDecidedScore;
        const bool agrees = (value.score > 0) != (last_score_ > 0);
        decided_plies_ = decided ? (agrees ? decided_plies_ : 0) + 1 : 0;
        drawn_plies_ =
            value.draw > kDrawnChance && std::abs(value.score) < 0.06F ? drawn_plies_ + 1 : 0;
        last_score_ = value.score;
        if (decided_plies_ >= 6) return value.score > 0 ? Outcome::kWin : Outcome::kLoss;
        if (drawn_plies_ >= 12) return Outcome::kDraw;
        return std::nullopt;
    }

private:
    static constexpr float kDecidedScore = 0.94F;
    static constexpr float kDrawnChance = 0.85F;

    float last_score_ = 0;
    int decided_plies_ = 0;
    int drawn_plies_ = 0;
};

inline Outcome opposite(Outcome outcome) {
    return static_cast<Outcome>(-static_cast<int>(outcome));
}

}  // namespace pyengines
