#pragma once

#include <array>
#include <atomic>

#include "search/mcts/mcts.h"
#include "training/adjudicator.h"
#include "training/openings.h"

namespace pyengines {

/// Two players at a fixed number of playouts a move, on the calling thread.
///
/// Its loop is not SelfPlay's, which has one player, records every move and can pause between two.
/// They share the openings and the adjudicator. A match between programs is refereed in Python.
template <Game G>
class GatingMatch {
public:
    GatingMatch(const Player& first, const Player& second, int playouts, std::string variant = "")
        : searches_{{{first, 1, graph_bytes(playouts)}, {second, 1, graph_bytes(playouts)}}},
          playouts_(playouts),
          variant_(std::move(variant)) {}

    /// Plays the opening that `seed` picks with both colours. Returns the first player's half
    /// points, from 0 to 4, or nothing if cancelled.
    std::optional<int> play_pair(std::uint64_t seed, int opening_plies,
                                 const std::atomic<bool>& cancel) {
        Random random(seed);
        const TreeBoard<G> opening = fair_opening(opening_plies, random);
        const Outcome moving_first = play(opening, 0, cancel);
        const Outcome moving_second = opposite(play(opening, 1, cancel));
        if (cancel) return std::nullopt;
        return 2 + static_cast<int>(moving_first) + static_cast<int>(moving_second);
    }

private:
    static std::size_t graph_bytes(int playouts) {
        return std::clamp<std::size_t>(std::size_t{2048} * playouts, 1 << 20, 256 << 20);
    }

    /// A lopsided opening would give each player one win and say nothing about either.
    TreeBoard<G> fair_opening(int plies, Random& random) {
        for (int attempt = 0;; ++attempt) {
            TreeBoard<G> board = random_opening<G>(plies, variant_, random);
            searches_[1].clear();
            const int best = think(searches_[1], board, std::min(playouts_, 64));
            if (attempt == 20 || std::abs(searches_[1].root().value(best).score) < 0.4F)
                return board;
        }
    }

    static int think(Mcts<G>& mcts, TreeBoard<G>& board, int playouts) {
        mcts.set_root(board, training_moves(mcts.player(), board), true);
        mcts.root().let_scores_overtake();
        mcts.run(playouts, 1, [] { return true; });
        return mcts.root().ranking().front();
    }

    /// The result for `starter`.
    Outcome play(TreeBoard<G> board, int starter, const std::atomic<bool>& cancel) {
        for (Mcts<G>& mcts : searches_) mcts.clear();
        Adjudicator adjudicator;
        for (int mover = starter; board.ply() < Adjudicator::kLongestGame && !cancel; mover ^= 1) {
            Mcts<G>& mcts = searches_[mover];
            const int best = think(mcts, board, playouts_);
            std::optional<Outcome> result = adjudicator.update(mcts.root().value(best));
            board.push(mcts.root().move(best));
            if (const auto over = board.result()) result = opposite(*over);
            if (result) return mover == starter ? *result : opposite(*result);
        }
        return Outcome::kDraw;
    }

    std::array<Mcts<G>, 2> searches_;
    int playouts_;
    std::string variant_;
};

}  // namespace pyengines
