#pragma once

#include <array>
#include <atomic>

#include "search/report.h"
#include "training/adjudicator.h"
#include "training/alpha_beta_mover.h"
#include "training/mcts_movers.h"
#include "training/openings.h"

namespace pyengines {

/// Two players at a fixed number of nodes or playouts a move, on the calling thread.
///
/// Its loop is not SelfPlay's, which has one player, records every move and can pause between two.
/// They share the openings and the adjudicator. A match between programs is refereed in Python.
template <Game G>
class GatingMatch {
public:
    GatingMatch(const Player& first, const Player& second, Method method, int nodes,
                std::string variant)
        : movers_{make_mover(first, method, nodes), make_mover(second, method, nodes)},
          variant_(std::move(variant)) {}

    /// Plays the opening that `seed` picks with both colours. Returns the first player's half
    /// points, from 0 to 4, or nothing if cancelled.
    std::optional<int> play_pair(std::uint64_t seed, int opening_plies,
                                 const std::atomic<bool>& cancel) {
        random_ = Random(seed);
        const TreeBoard<G> opening = fair_opening(opening_plies);
        const Outcome moving_first = play(opening, 0, cancel);
        const Outcome moving_second = opposite(play(opening, 1, cancel));
        if (cancel) return std::nullopt;
        return 2 + static_cast<int>(moving_first) + static_cast<int>(moving_second);
    }

private:
    static constexpr int kOpeningTries = 60;
    static constexpr float kFairScore = 0.25F;

    static std::unique_ptr<Mover<G>> make_mover(const Player& player, Method method, int nodes) {
        if (method == Method::kAlphaBeta) return make_alpha_beta_mover<G>(player, nodes);
        return std::make_unique<PuctMover<G>>(player, nodes);
    }

    /// A lopsided opening would give each player one win and say nothing about either.
    TreeBoard<G> fair_opening(int plies) {
        for (int attempt = 0;; ++attempt) {
            TreeBoard<G> board = random_opening<G>(plies, variant_, random_);
            movers_[1]->clear();
            const Value value = movers_[1]->choose(board, 0, random_).value;
            if (attempt == kOpeningTries || std::abs(value.score) < kFairScore) return board;
        }
    }

    /// The result for `starter`.
    Outcome play(TreeBoard<G> board, int starter, const std::atomic<bool>& cancel) {
        for (const auto& mover : movers_) mover->clear();
        Adjudicator adjudicator;
        for (int turn = starter; board.ply() < Adjudicator::kLongestGame && !cancel; turn ^= 1) {
            const Choice choice = movers_[turn]->choose(board, 0, random_);
            std::optional<Outcome> result = adjudicator.update(choice.value);
            board.push(choice.move);
            if (const auto over = board.result()) result = opposite(*over);
            if (result) return turn == starter ? *result : opposite(*result);
        }
        return Outcome::kDraw;
    }

    std::array<std::unique_ptr<Mover<G>>, 2> movers_;
    std::string variant_;
    Random random_{0};
};

}  // namespace pyengines
