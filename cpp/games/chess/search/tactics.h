#pragma once

#include "games/chess/nnue/features.h"
#include "games/chess/search/mate_solver.h"
#include "games/chess/search/pvs.h"
#include "games/chess/search/structures.h"
#include "search/tactics.h"

namespace pyengines {

template <>
struct Tactics<chess::Position> {
    using Position = chess::Position;
    using Board = TreeBoard<Position>;
    using Solver = chess::MateSolver;
    using Pvs = chess::Pvs;

    /// Sees a mate in one, and the drawn endings of king and pawn against king.
    static Proof prove(Board& board, const Position::MoveList& legal);
    /// A quiescence search over the captures that do not lose material.
    static Value value(Board& board, const Position::MoveList& legal,
                       Evaluator<Position>& evaluator);
    static bool is_quiet(const Position& position, Move best);

    static std::array<Key, 3> structures(const Position& position) {
        return chess::structures_of(position);
    }
};

}  // namespace pyengines
