#pragma once

#include "games/chess/position.h"

namespace pyengines::chess {

/// The squares that one side attacks. Pins are ignored.
struct Attacks {
    /// Sets the entries of `reach` for that side's pieces, pawns and king aside.
    Attacks(const Position& position, int colour, std::array<Bitboard, 64>& reach) {
        const Bitboard pawns = advance(position.pieces(colour, kPawn), colour);
        by[kPawn] = west(pawns) | east(pawns);
        by[kKing] = king_attacks(position.king(colour));
        once = by[kPawn] | by[kKing];
        twice = (west(pawns) & east(pawns)) | (by[kPawn] & by[kKing]);

        add<kKnight>(position, colour, reach);
        add<kBishop>(position, colour, reach);
        add<kRook>(position, colour, reach);
        add<kQueen>(position, colour, reach);

        by_lesser[kKnight] = by_lesser[kBishop] = by[kPawn];
        by_lesser[kRook] = by[kPawn] | by[kKnight] | by[kBishop];
        by_lesser[kQueen] = by_lesser[kRook] | by[kRook];
    }

    /// kNoType if nothing attacks the square.
    int least_attacker(Square square) const {
        Bitboard types = bit(kNoType);
        for (int type = kPawn; type <= kKing; ++type) types |= (by[type] >> square & 1) << type;
        return lowest(types);
    }

    std::array<Bitboard, 6> by{};
    /// By pieces that are worth less than that type.
    std::array<Bitboard, 5> by_lesser{};
    Bitboard once;
    /// A slider that stands behind another counts too.
    Bitboard twice;
    /// The pieces' attacks on the squares around the other king.
    int pressure = 0;

private:
    template <PieceType Type>
    void add(const Position& position, int colour, std::array<Bitboard, 64>& reach) {
        const Bitboard all = position.occupied();
        const Bitboard diagonal = position.pieces_of(colour) & position.diagonal_sliders();
        const Bitboard straight = position.pieces_of(colour) & position.straight_sliders();
        const Bitboard ring = king_attacks(position.king(colour ^ 1));
        for (Bitboard rest = position.pieces(colour, Type); rest;) {
            const Square from = pop_lowest(rest);
            Bitboard squares = Type == kKnight ? knight_attacks(from) : 0;
            if constexpr (Type == kBishop || Type == kQueen) {
                const Bitboard slides = bishop_attacks(from, all);
                if (slides & diagonal) twice |= bishop_attacks(from, all ^ diagonal) ^ slides;
                squares |= slides;
            }
            if constexpr (Type == kRook || Type == kQueen) {
                const Bitboard slides = rook_attacks(from, all);
                if (slides & straight) twice |= rook_attacks(from, all ^ straight) ^ slides;
                squares |= slides;
            }
            reach[from] = squares;
            by[Type] |= squares;
            twice |= once & squares;
            once |= squares;
            pressure += count(squares & ring);
        }
    }
};

}  // namespace pyengines::chess
