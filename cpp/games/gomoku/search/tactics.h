#pragma once

#include "games/gomoku/nnue/features.h"
#include "games/gomoku/nnue/pattern_evaluator.h"
#include "games/gomoku/search/pvs.h"
#include "games/gomoku/search/solver.h"
#include "games/gomoku/search/traps.h"
#include "search/player.h"
#include "search/priors.h"

namespace pyengines {

template <>
struct Tactics<gomoku::Position> {
    using Position = gomoku::Position;
    using Board = TreeBoard<Position>;
    using Pvs = gomoku::Pvs;
    using Solver = gomoku::Solver;

    /// Plays out forced blocks, and then looks for a VCF.
    static Proof prove(Board& board, const Position::MoveList& /*legal*/);
    /// Appends the moves of that proof.
    static void play_out(Board& board, std::vector<Move>& line);

    /// The evaluator's, after any forced blocks.
    static Value value(Board& board, const Position::MoveList& /*legal*/,
                       Evaluator<Position>& evaluator);

    /// If the opponent threatens to win by fours, replaces the moves with those that may stop it,
    /// if they are fewer. Returns the plies that any other move then lasts, or 0.
    static int narrow(const Position& position, Position::MoveList& moves);
    /// Whether the move makes a four or an open three, or takes a point where the opponent would.
    static bool is_forcing(const Position& position, Move move);

    /// Keeps the mover's share of the moves, and every forcing one.
    static void prune(const Player& player, Board& board, std::span<Candidate> candidates);

    /// The best trap, or kNoMove.
    static Move break_tie(Board& board, std::span<const Move> moves,
                          Evaluator<Position>& evaluator) {
        if (moves.size() < 2) return kNoMove;
        const auto traps = gomoku::find_traps(board, moves, evaluator, false);
        return traps.empty() ? kNoMove : traps.front().move;
    }

    static bool is_quiet(const Position& position, Move /*best*/) {
        return !position.lines().can_make_five(0) && !position.lines().can_make_five(1);
    }

    /// The points where each side could make a four.
    static std::array<Key, 2> structures(const Position& position);
};

}  // namespace pyengines
