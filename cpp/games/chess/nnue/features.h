#pragma once

#include "games/chess/nnue/threat_inputs.h"
#include "games/chess/position.h"
#include "nnue/features.h"

namespace pyengines {

/// Inputs are piece and square, with the board turned so that the viewer plays up the board and
/// has its king on the right half.
template <>
struct Features<chess::Position> {
    using Position = chess::Position;

    static constexpr FeatureShape kShape{.version = 1,
                                         .height = 8,
                                         .width = 8,
                                         .input_planes = 12,
                                         .move_planes = 18,
                                         .move_features = 684,
                                         .buckets = 4,
                                         .threat_inputs = chess::kThreatInputs};

    /// The number that squares are XORed with.
    static int orientation(const Position& position, int side) {
        return side * 56 | (chess::file_of(position.king(side)) < 4 ? 7 : 0);
    }

    static void active(const Position& position, int side, FeatureList& out) {
        const int flip = orientation(position, side);
        for (chess::Bitboard rest = position.occupied(); rest;) {
            const chess::Square square = chess::pop_lowest(rest);
            out.push_back(input(position.piece_on(square), square, side, flip));
        }
    }

    static void changes(const Position::Delta& delta, int side, int flip, FeatureList& added,
                        FeatureList& removed) {
        using namespace chess;
        const Move move = delta.move;
        if (move == kNoMove) return;
        const int mover = colour_of(delta.moved);
        removed.push_back(input(delta.moved, origin(move), side, flip));
        if (is_castling(move)) {
            removed.push_back(input(make_piece(mover, kRook), target(move), side, flip));
            added.push_back(input(make_piece(mover, kRook), castled_rook(move), side, flip));
            added.push_back(input(delta.moved, castled_king(move), side, flip));
            return;
        }
        if (delta.captured != kNoPiece) {
            removed.push_back(input(delta.captured, victim_square(move), side, flip));
        }
        const Piece landed =
            is_promotion(move) ? make_piece(mover, promoted_type(move)) : delta.moved;
        added.push_back(input(landed, target(move), side, flip));
    }

    static void threat_inputs(const Position& position, FeatureList& out) {
        chess::find_threat_inputs(position, kShape.first_threat_input(), out);
    }

    static int bucket(const Position& position) {
        return (chess::count(position.occupied()) - 1) / 8;
    }

    static void describe(const Position& position, const Position::MoveList& moves,
                         PolicyIndices* out);

    static Value builtin_value(const Position& position);
    static float builtin_logit(const PolicyIndices& move);

private:
    static std::uint16_t input(chess::Piece piece, chess::Square square, int side, int flip) {
        const int plane = 6 * (chess::colour_of(piece) ^ side) + chess::type_of(piece);
        return static_cast<std::uint16_t>(64 * plane + (square ^ flip));
    }
};

}  // namespace pyengines
