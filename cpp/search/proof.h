#pragma once

#include <compare>
#include <cstdint>

#include "game/game.h"
#include "nnue/value.h"

namespace pyengines {

/// A certain result for the side to move, and the plies it takes at most. Or nothing.
class Proof {
public:
    /// Beyond every unproven score, bonuses for progress included.
    static constexpr float kWinScore = 3;

    constexpr Proof() = default;

    static constexpr Proof win(int plies) { return Proof(kDecisive - plies); }
    static constexpr Proof loss(int plies) { return Proof(plies - kDecisive); }
    static constexpr Proof draw(int plies) { return Proof(1 + plies); }
    static constexpr Proof of(Outcome outcome) {
        if (outcome == Outcome::kDraw) return draw(0);
        return outcome == Outcome::kWin ? win(0) : loss(0);
    }

    /// Of a proof and perhaps another of the same result, the one with fewer plies.
    static constexpr Proof tighter(Proof proof, Proof other) {
        return other && !other.is_draw() && other.plies() < proof.plies() ? other : proof;
    }

    constexpr explicit operator bool() const { return code_ != 0; }
    constexpr bool is_win() const { return code_ > kDecisive / 2; }
    constexpr bool is_loss() const { return code_ < 0; }
    constexpr bool is_draw() const { return code_ > 0 && !is_win(); }

    constexpr int plies() const {
        if (is_draw()) return code_ - 1;
        return is_win() ? kDecisive - code_ : kDecisive + code_;
    }

    /// The same proof for the player who moved here.
    constexpr Proof for_parent() const {
        if (is_draw()) return draw(plies() + 1);
        return is_win() ? loss(plies() + 1) : win(plies() + 1);
    }

    constexpr Value value() const {
        if (is_draw()) return kDrawn;
        return {is_win() ? kWinScore : -kWinScore, 0};
    }

    /// Better is greater: quick wins, slow wins, draws, nothing known, slow losses, quick losses.
    constexpr auto operator<=>(const Proof&) const = default;

private:
    static constexpr int kDecisive = 32'000;

    constexpr explicit Proof(int code) : code_(static_cast<std::int16_t>(code)) {}

    std::int16_t code_ = 0;
};

}  // namespace pyengines
