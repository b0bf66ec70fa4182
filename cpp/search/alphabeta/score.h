// Alpha-beta's scores are whole numbers for the side to move, with a small lead at about 100.
#pragma once

#include <array>
#include <cmath>

#include "search/proof.h"

namespace pyengines::alphabeta {

inline constexpr int kMaxPly = 120;
/// Less the plies from the root to the mate.
inline constexpr int kMate = 30'000;
inline constexpr int kInfinite = kMate + 1;
inline constexpr int kNoScore = kMate + 2;
/// Mates from the TT may lie beyond the last ply.
inline constexpr int kLongestMate = 1000;
/// A win that a tablebase knows, less the plies to its position.
inline constexpr int kTablebaseWin = kMate - kLongestMate;

constexpr bool is_win(int score) { return score > kTablebaseWin - kLongestMate; }
constexpr bool is_loss(int score) { return is_win(-score); }
constexpr bool is_decisive(int score) { return is_win(score) || is_loss(score); }
constexpr bool is_mate(int score) { return score > kTablebaseWin || -score > kTablebaseWin; }

// A value's score levels off as the result becomes certain, and margins would mean little there.
// So the scale is that of log odds, and then a straight line through the bonuses for progress.
inline constexpr float kPerLogOdds = 150;
inline constexpr float kKnee = 0.85F;
inline constexpr float kSlope = 2 * kPerLogOdds / (1 - kKnee * kKnee);

inline constexpr int kLogOddsSteps = 1024;
inline constexpr auto kLogOdds = [] {
    std::array<std::int16_t, kLogOddsSteps> scores{};
    for (int step = 1; step < kLogOddsSteps; ++step) {
        const float size = (static_cast<float>(step) + 0.5F) / kLogOddsSteps;
        scores[step] =
            static_cast<std::int16_t>(kPerLogOdds * portable_log((1 + size) / (1 - size)));
    }
    return scores;
}();

/// The curve is looked up, since a logarithm would take longer than the net's last layer.
inline int score_of(Value value) {
    const float size = std::abs(value.score);
    const float curved = std::min(size, kKnee);
    const float score = static_cast<float>(kLogOdds[static_cast<int>(curved * kLogOddsSteps)]) +
                        kSlope * (size - curved);
    return static_cast<int>(std::copysign(score, value.score));
}

/// The inverse.
inline float value_score_of(int score) {
    if (is_decisive(score)) return score > 0 ? Proof::kWinScore : -Proof::kWinScore;
    const auto size = static_cast<float>(std::abs(score));
    const float curved = std::min(size, kPerLogOdds * portable_log((1 + kKnee) / (1 - kKnee)));
    const float odds = portable_exp(curved / kPerLogOdds);
    const float value = (odds - 1) / (odds + 1) + (size - curved) / kSlope;
    return std::copysign(std::min(value, Proof::kWinScore - 0.01F), static_cast<float>(score));
}

inline Proof proof_of(int score) {
    if (!is_mate(score)) return {};
    return score > 0 ? Proof::win(kMate - score) : Proof::loss(kMate + score);
}

}  // namespace pyengines::alphabeta
