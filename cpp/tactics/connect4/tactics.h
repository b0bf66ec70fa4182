#pragma once

#include "nnue/connect4/features.h"
#include "tactics/connect4/solver.h"
#include "tactics/tactics.h"

namespace pyengines {

template <>
struct Tactics<connect4::Position> {
    using Position = connect4::Position;
    using Board = TreeBoard<Position>;
    using Solver = connect4::Solver;

    /// Sees a four that can be made now, and one that no move can prevent.
    static Proof prove(Board& board, const Position::MoveList& /*legal*/) {
        const auto standing = connect4::Standing::of(board.position());
        if (standing.our_threats & standing.playable()) return Proof::win(1);
        return standing.safe_moves() ? Proof() : Proof::loss(2);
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
