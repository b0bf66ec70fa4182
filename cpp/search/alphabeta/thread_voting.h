#pragma once

#include <algorithm>
#include <span>
#include <tuple>

#include "search/alphabeta/score.h"

namespace pyengines::alphabeta {

/// One thread's best move, and its last whole iteration.
struct Vote {
    Move move;
    int score;
    int depth;
};

/// The index of the thread whose line is to be played. There must be one.
///
/// The quickest proven win is taken. Otherwise each thread gives its move
/// (score - lowest score + kLeastLead) * depth votes, and the deepest thread speaks for the winner.
/// A move that any thread has proven to lose comes last, the slowest loss first.
inline std::size_t elect(std::span<const Vote> votes) {
    constexpr int kLeastLead = 10;
    int lowest = kInfinite;
    for (const Vote& vote : votes) {
        if (!is_loss(vote.score)) lowest = std::min(lowest, vote.score);
    }
    const auto rank_of = [&](const Vote& candidate) {
        int total = 0;
        int proven = is_win(candidate.score) ? candidate.score : 0;
        for (const Vote& vote : votes) {
            if (vote.move != candidate.move) continue;
            if (is_loss(vote.score)) proven = std::min(proven, vote.score);
            total += (vote.score - lowest + kLeastLead) * vote.depth;
        }
        return std::tuple(proven, total, candidate.depth);
    };
    return std::ranges::max_element(votes, {}, rank_of) - votes.begin();
}

}  // namespace pyengines::alphabeta
