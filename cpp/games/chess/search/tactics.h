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
    /// A quiescence search over a few of the captures that do not lose material.
    static Value value(Board& board, const Position::MoveList& legal,
                       Evaluator<Position>& evaluator);
    static bool is_quiet(const Position& position, Move best);

    static TablebaseVerdicts probe_root(const Player& player, Board& board,
                                        const Position::MoveList& moves) {
        return player.own<chess::Tablebases>().probe_root(board, moves);
    }
    static void cut_at_mistake(const Player& player, const Position& root,
                               std::vector<Move>& line) {
        player.own<chess::Tablebases>().cut_at_mistake(root, line);
    }
    static std::vector<std::string> take_notes(const Player& player) {
        const auto& tables = player.own<chess::Tablebases>().tables;
        return tables ? tables->take_notes() : std::vector<std::string>();
    }

    static std::array<Key, 3> structures(const Position& position) {
        return chess::structures_of(position);
    }
};

}  // namespace pyengines
