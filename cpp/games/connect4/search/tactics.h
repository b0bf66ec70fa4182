#pragma once

#include "games/connect4/nnue/features.h"
#include "games/connect4/search/solver.h"
#include "games/connect4/search/split_evaluator.h"
#include "search/tactics.h"

namespace pyengines {

template <>
struct Tactics<connect4::Position> {
    using Position = connect4::Position;
    using Board = TreeBoard<Position>;
    using Solver = connect4::Solver;
    using BatchEvaluator = connect4::SplitEvaluator;

    static Solver make_solver(std::size_t bytes, const Player& player, int threads) {
        return {bytes, player.own<connect4::Settings>().book, threads};
    }
    static EvalQueue* value_queue(const Player& player) {
        const auto& own = player.own<connect4::Settings>().value_queue;
        return own ? own.get() : player.queue.get();
    }

    /// Sees a four that can be made now, and one that no move can prevent.
    static Proof prove(Board& board, const Position::MoveList& /*legal*/) {
        const auto state = connect4::SolverPosition::of(board.position());
        if (state.our_threats & state.playable()) return Proof::win(1);
        return state.safe_moves() ? Proof() : Proof::loss(2);
    }

    static Value value(Board& board, const Position::MoveList& /*legal*/,
                       Evaluator<Position>& evaluator) {
        return evaluator.value(board);
    }

    static bool is_quiet(const Position& /*position*/, Move /*best*/) { return true; }

    /// The empty cells where each side would make a four.
    static std::array<Key, 2> structures(const Position& position) {
        return {position.threats(0), position.threats(1)};
    }
};

}  // namespace pyengines
