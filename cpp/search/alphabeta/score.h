// Alpha-beta's scores are whole numbers for the side to move, with a small lead at about 100.
#pragma once

#include <cmath>

#include "search/proof.h"

namespace pyengines::alphabeta {

inline constexpr int kMaxPly = 120;
/// Less the plies from the root to the mate.
inline constexpr int kMate = 30'000;
inline constexpr int kInfinite = kMate + 1;
inline constexpr int kNoScore = kMate + 2;
/// Mates from the table may lie beyond the seldepth ply.
inline constexpr int kLongestMate = 1000;

constexpr bool is_win(int score) { return score > kMate - kLongestMate; }
constexpr bool is_loss(int score) { return is_win(-score); }
constexpr bool is_mate(int score) { return is_win(score) || is_loss(score); }

// A value's score levels off as the result becomes certain, and margins would mean little there.
// So the scale is that of log odds, and then a straight line through the bonuses for progress.
inline constexpr float kPerLogOdds = 150;
inline constexpr float kKnee = 0.85F;
inline constexpr float kSlope = 2 * kPerLogOdds / (1 - kKnee * kKnee);

inline int score_of(Value value) {
    const float size = std::abs(value.score);
    const float curved = std::min(size, kKnee);
    const float score =
        kPerLogOdds * portable_log((1 + curved) / (1 - curved)) + kSlope * (size - curved);
    return static_cast<int>(std::copysign(score, value.score));
}

/// The inverse, for a score that is no mate.
inline float value_score_of(int score) {
    const auto size = static_cast<float>(std::abs(score));
    const float curved = std::min(size, kPerLogOdds * portable_log((1 + kKnee) / (1 - kKnee)));
    const float odds = portable_exp(curved / kPerLogOdds);
    return std::copysign((odds - 1) / (odds + 1) + (size - curved) / kSlope,
                         static_cast<float>(score));
}

inline Proof proof_of(int score) {
    if (!is_mate(score)) return {};
    return score > 0 ? Proof::win(kMate - score) : Proof::loss(kMate + score);
}

}  // namespace pyengines::alphabeta
