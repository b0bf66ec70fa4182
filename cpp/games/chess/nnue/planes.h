// Chess for users' nets. The mover's back rank is the last row, and the a-file the first column.
#pragma once

#include "games/chess/nnue/features.h"
#include "nnue/planes.h"

namespace pyengines {

template <>
struct Planes<chess::Position> {
    static PlaneShape shape(const chess::Position& /*position*/) {
        return {8, 8, kPlanes, 64 * kMovesPerSquare};
    }

    static void write(const chess::Position& position, float* out) {
        using namespace chess;
        const int side = position.side();
        const auto mark = [&](Bitboard squares, int plane) {
            while (squares) out[cell(pop_lowest(squares), side) * kPlanes + plane] = 1;
        };
        for (int type = kPawn; type <= kKing; ++type) {
            mark(position.pieces(side, static_cast<PieceType>(type)), type);
            mark(position.pieces(side ^ 1, static_cast<PieceType>(type)), 6 + type);
        }
        mark(position.castling_rooks(), 12);
        mark(position.en_passant_target(), 13);
        const float clock = static_cast<float>(position.reversible_plies()) / Position::kFiftyMoves;
        for (int square = 0; square < 64; ++square, out += kPlanes) {
            out[14] = std::min(clock, 1.0F);
            out[15] = 1;
        }
    }

    /// As AlphaZero's. The king castles onto its rook.
    static int action(const chess::Position& position, Move move) {
        using namespace chess;
        const int from = cell(origin(move), position.side());
        const int to = cell(target(move), position.side());
        return from * kMovesPerSquare + kind(move, to / 8 - from / 8, to % 8 - from % 8);
    }

private:
    static constexpr int kPlanes = 16;
    static constexpr int kLineMoves = 8 * 7;
    static constexpr int kKnightMoves = 8;
    static constexpr int kMovesPerSquare = kLineMoves + kKnightMoves + 3 * 3;

    static int cell(chess::Square square, int side) {
        return side == chess::kWhite ? square ^ 56 : square;
    }

    static int kind(Move move, int down, int right) {
        using namespace chess;
        if (is_promotion(move) && promoted_type(move) != kQueen) {
            return kLineMoves + kKnightMoves + 3 * (promoted_type(move) - kKnight) + right + 1;
        }
        const int rows = std::abs(down);
        const int columns = std::abs(right);
        if (rows * columns == 2) {
            return kLineMoves + 4 * int{down > 0} + 2 * int{right > 0} + int{rows == 2};
        }
        const int distance = std::max(rows, columns);
        const int neighbour = 3 * (down / distance + 1) + right / distance + 1;
        return 7 * (neighbour - int{neighbour > 4}) + distance - 1;
    }
};

}  // namespace pyengines
