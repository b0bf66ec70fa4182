// All that the shared code needs of tic-tac-toe: its net's features, and its tactics.
#pragma once

#include "games/tictactoe/position.h"
#include "nnue/features.h"
#include "search/alphabeta/plain_pvs.h"
#include "search/tactics.h"

namespace pyengines {

template <>
struct Features<tictactoe::Position> {
    using Position = tictactoe::Position;

    static constexpr FeatureShape kShape{.version = 1,
                                         .height = 3,
                                         .width = 3,
                                         .input_planes = 2,
                                         .move_planes = 2,
                                         .move_features = 2,
                                         .buckets = 1};

    /// One plane has the stones of `side`, and the other has the opponent's.
    static void active(const Position& position, int side, FeatureList& out) {
        for (int plane = 0; plane < 2; ++plane) {
            for (int cell = 0; cell < Position::kCells; ++cell) {
                if (position.has_stone(side ^ plane, cell)) out.push_back(index(plane, cell));
            }
        }
    }
    static int bucket(const Position& /*position*/) { return 0; }

    /// A move's outputs are those of its cell, and its first feature is whether it wins.
    static void describe(const Position& position, const Position::MoveList& moves,
                         PolicyIndices* out) {
        for (const Move move : moves) {
            *out++ = {{index(0, move), index(1, move)}, {position.wins(move)}};
        }
    }

    // These play until there is a net.
    static Value builtin_value(const Position& /*position*/) { return {}; }
    static float builtin_logit(const PolicyIndices& move) { return move.move_features[0]; }

private:
    static std::uint16_t index(int plane, int cell) {
        return static_cast<std::uint16_t>(plane * Position::kCells + cell);
    }
};

template <>
struct Tactics<tictactoe::Position> {
    using Position = tictactoe::Position;
    /// This line gives the game alpha-beta, beside MCTS.
    using Pvs = alphabeta::PlainPvs<Position>;

    static Proof prove(TreeBoard<Position>& board, const Position::MoveList& legal) {
        const auto wins = [&](Move move) { return board.position().wins(move); };
        return std::ranges::any_of(legal, wins) ? Proof::win(1) : Proof();
    }
    static Value value(TreeBoard<Position>& board, const Position::MoveList& /*legal*/,
                       Evaluator<Position>& evaluator) {
        return evaluator.value(board);
    }
    static bool is_quiet(const Position& /*position*/, Move /*best*/) { return true; }
    static std::array<Key, 1> structures(const Position& position) { return {position.key()}; }
};

}  // namespace pyengines
