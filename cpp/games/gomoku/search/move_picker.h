#pragma once

#include "games/gomoku/search/history.h"
#include "games/gomoku/search/margins.h"
#include "nnue/evaluator.h"

namespace pyengines::gomoku {

/// Hands out a node's moves, the likeliest first by the policy and the history. Most nodes take
/// only a few, so the rest are never sorted.
class MovePicker {
public:
    /// 1.0 in a logit.
    static constexpr int kLogitOne = 256;

    struct Pick {
        Point move;
        /// How far its logit is below the best one.
        int deficit;
    };

    MovePicker(TreeBoard<Position>& board, const PointList& moves, Evaluator<Position>& evaluator,
               const History& history, const Margins& margins) {
        PerMove<Position, float> logits;
        evaluator.policy(board, moves, logits.data());
        const auto& scores = history.moves[board.made_position().side()];
        for (int i = 0; i < moves.size(); ++i) {
            const int learned = margins.history_weight * scores[moves[i]].get();
            const float logit = std::clamp(logits[i], -kMostLogit, kMostLogit);
            keys_.push_back((static_cast<int>(kLogitOne * logit) + learned / 4096) * kCodes +
                            moves[i]);
        }
        best_logit_ = highest_key() >> kCodeBits;
    }

    std::optional<Pick> next() {
        if (keys_.empty()) return std::nullopt;
        const int key = highest_key();
        keys_.remove(key);
        return Pick{static_cast<Point>(key & (kCodes - 1)), best_logit_ - (key >> kCodeBits)};
    }

private:
    static constexpr float kMostLogit = 1000;
    static constexpr int kCodeBits = 10;
    static constexpr int kCodes = 1 << kCodeBits;
    static_assert(kPointCodes <= kCodes);

    int highest_key() const {
        int highest = INT32_MIN;
        for (const int key : keys_) highest = std::max(highest, key);
        return highest;
    }

    /// A move's logit, and the move in the low bits.
    SmallList<int, kMostPoints> keys_;
    int best_logit_ = 0;
};

}  // namespace pyengines::gomoku
