#pragma once

#include "nnue/chess/features.h"
#include "tactics/chess/mate_solver.h"
#include "tactics/tactics.h"

namespace pyengines {

template <>
struct Tactics<chess::Position> {
    using Position = chess::Position;
    using Board = TreeBoard<Position>;
    using Solver = chess::MateSolver;

    /// Sees a mate in one, and the drawn endings of king and pawn against king.
    static Proof prove(Board& board, const Position::MoveList& legal);
    /// A quiescence search over the captures that do not lose material.
    static Value value(Board& board, const Position::MoveList& legal,
                       Evaluator<Position>& evaluator);
    static bool is_quiet(const Position& position, Move best);

    /// Where the pawns stand, and where each side's other pieces do.
    static std::array<Key, 3> structures(const Position& position) {
        using namespace chess;
        const Bitboard pawns = position.pieces(kPawn);
        return {scramble(pawns) ^ (pawns & position.army(kWhite)), position.army(kWhite) & ~pawns,
                position.army(kBlack) & ~pawns};
    }
};

}  // namespace pyengines
