#include "games/chess/search/evaluate.h"

#include <cmath>
#include <cstdlib>

#include "games/chess/see.h"

namespace pyengines::chess {
namespace {

/// King and pawn against king, with White the stronger side.
class PawnEnding {
public:
    /// A pawn only moves forward, so the squares are solved from the seventh rank back.
    PawnEnding() {
        for (Square pawn = 55; pawn >= 8; --pawn) {
            while (spread_wins(pawn)) {
            }
        }
    }

    bool wins(int side_to_move, Square pawn, Square king, Square lone_king) const {
        return (won_[side_to_move][pawn][king] & bit(lone_king)) != 0;
    }

private:
    static Bitboard around(Bitboard squares) {
        const Bitboard row = west(squares) | east(squares);
        return row | (row | squares) << 8 | (row | squares) >> 8;
    }

    /// The lone king's squares from which a promotion on `square` leads to mate.
    static Bitboard after_promotion(Square square, Square king) {
        // Where a queen would stalemate a rook does not, or else waiting a move wins.
        const bool guarded = (king_attacks(king) & bit(square)) != 0;
        return guarded ? ~bit(square) : ~(bit(square) | king_attacks(square));
    }

    bool spread_wins(Square pawn) {
        bool changed = false;
        for (Square king = 0; king < 64; ++king) {
            if (king == pawn) continue;
            const Bitboard near_king = king_attacks(king) | bit(king);
            const Bitboard open = ~(near_king | pawn_attacks(bit(pawn), kWhite));

            Bitboard white = 0;
            for (Bitboard steps = king_attacks(king) & ~bit(pawn); steps;) {
                white |= won_[kBlack][pawn][pop_lowest(steps)];
            }
            const Square ahead = pawn + 8;
            if (ahead != king) {
                white |= ahead >= 56 ? after_promotion(ahead, king) : won_[kBlack][ahead][king];
                if (pawn < 16) white |= won_[kBlack][ahead + 8][king] & ~bit(ahead);
            }
            white &= open & ~bit(pawn);

            // Black is lost if it can move, but only to squares where White wins.
            const Bitboard black = around(open) & ~around(open & ~white) & ~near_king & ~bit(pawn);
            changed |= white != won_[kWhite][pawn][king] || black != won_[kBlack][pawn][king];
            won_[kWhite][pawn][king] = white;
            won_[kBlack][pawn][king] = black;
        }
        return changed;
    }

    /// [side to move][pawn][White's king]: the squares of the lone king that lose.
    std::array<std::array<std::array<Bitboard, 64>, 56>, 2> won_{};
};

int steps_apart(Square a, Square b) {
    return std::abs(file_of(a) - file_of(b)) + std::abs(rank_of(a) - rank_of(b));
}

bool can_force_mate(const Position& position, int colour) {
    const Bitboard bishops = position.pieces(colour, kBishop);
    return (position.pieces_of(colour) & position.straight_sliders()) ||
           ((bishops & kDarkSquares) && (bishops & ~kDarkSquares)) ||
           (bishops && position.pieces(colour, kKnight));
}

/// From 0 in the centre to 6 in a corner where the king can be mated.
float cornering(const Position& position, Square king) {
    int file = file_of(king);
    const int rank = rank_of(king);
    if (count(position.occupied()) == 4 && position.pieces(kBishop) && position.pieces(kKnight)) {
        if (!(position.pieces(kBishop) & kDarkSquares)) file = 7 - file;
        return static_cast<float>(std::abs(7 - file - rank)) * 6 / 7;
    }
    return static_cast<float>(std::max(3 - file, file - 4) + std::max(3 - rank, rank - 4));
}

/// Rises from 0 to under 2 as the winner gains material, trades, promotes and hunts the king.
float progress(const Position& position, int winner) {
    const auto defence = static_cast<float>(material(position, winner ^ 1));
    const float lead = std::max(0.0F, static_cast<float>(material(position, winner)) - defence);
    const float bareness = std::max(0.0F, 1 - defence / 12);

    float ending = 0.25F;
    if (const Bitboard pawns = position.pieces(winner, kPawn)) {
        const int rank = winner == kWhite ? rank_of(highest(pawns)) : 7 - rank_of(lowest(pawns));
        ending += 0.025F * static_cast<float>(rank);
    }
    if (can_force_mate(position, winner)) {
        const Square hunted = position.king(winner ^ 1);
        ending += 0.05F * cornering(position, hunted) +
                  0.02F * static_cast<float>(14 - steps_apart(position.king(winner), hunted));
    }
    return lead / (lead + 16) + bareness * ending;
}

/// A knight's or a rook's pawn on its starting square stops the leader's only file of pawns, and no
/// piece can attack it. The king behind it can be stalemated, but not driven off.
bool is_corner_fortress(const Position& position, int leader) {
    constexpr Bitboard kWings = 0xc3c3c3c3c3c3c3c3;
    const Bitboard pawns = position.pieces(leader, kPawn);
    const Bitboard home = back_rank(leader ^ 1);
    const Bitboard guard = advance(pawns, leader) & position.pieces(leader ^ 1, kPawn) &
                           advance(home, leader ^ 1) & kWings;
    if (!guard || (pawns & ~(kFileA << file_of(lowest(guard))))) return false;
    const Bitboard harmless =
        position.pieces(kBishop) & (guard & kDarkSquares ? ~kDarkSquares : kDarkSquares);
    return !(position.pieces_of(leader) & ~(pawns | harmless | position.pieces(kKing))) &&
           (king_attacks(lowest(guard)) & home & position.pieces(leader ^ 1, kKing));
}

/// The share of its advantage that `leader` can expect to keep, for lack of mating material.
float convertible(const Position& position, int leader) {
    const Bitboard pawns = position.pieces(leader, kPawn);
    const Bitboard non_pawn_pieces = position.pieces_of(leader) & ~pawns & ~position.pieces(kKing);
    if (!pawns) {
        if (!can_force_mate(position, leader) && count(non_pawn_pieces) < 3) return 0;
        const int defence =
            material(position, leader ^ 1) - count(position.pieces(leader ^ 1, kPawn));
        return material(position, leader) - defence < 4 ? 0.3F : 1;
    }
    if (is_corner_fortress(position, leader)) return 0;
    // Rook's pawns cannot drive a king from the corner without the bishop of its colour.
    if ((pawns & ~kFileA) && (pawns & ~kFileH)) return 1;
    const Bitboard corner = back_rank(leader ^ 1) & (pawns & kFileA ? kFileA : kFileH);
    const Bitboard other_colour = corner & kDarkSquares ? ~kDarkSquares : kDarkSquares;
    const Square defender = position.king(leader ^ 1);
    const bool holds_corner = ((king_attacks(defender) | bit(defender)) & corner) != 0;
    return holds_corner && !(non_pawn_pieces & ~(position.pieces(kBishop) & other_colour)) ? 0 : 1;
}

Value faded(Value value, float kept) { return {value.score * kept, 1 - (1 - value.draw) * kept}; }

/// However large a lead is, it needs some moves to become a mate, a capture or a pawn's move.
Value near_fifty_moves(Value value, const Position& position) {
    constexpr int kLastPlies = 16;
    const int left = std::max(0, Position::kFiftyMoves - position.reversible_plies());
    return left < kLastPlies ? faded(value, static_cast<float>(left) / kLastPlies) : value;
}

Value known_win(const Position& position, int winner) {
    const Value value = {1 + progress(position, winner), 0};
    return winner == position.side() ? value : -value;
}

/// A queen beats one lesser piece, though the mate may lie far beyond any search.
bool has_queen_against_a_piece(const Position& position, int colour) {
    const Bitboard defenders = position.pieces_of(colour ^ 1);
    return position.pieces(colour, kQueen) && count(defenders) == 2 &&
           !(defenders & (position.pieces(kPawn) | position.pieces(kQueen)));
}

/// A desperado checks for ever, since taking it is stalemate. It is for the opponent's search to
/// show a way out.
bool has_desperado(const Position& position) {
    const Square king = position.king(position.side() ^ 1);
    const Bitboard all = position.occupied();
    const Bitboard heavy = position.pieces_of(position.side()) & position.straight_sliders();
    for (Bitboard rest = count(heavy) <= 2 ? heavy : 0; rest;) {
        const Square from = pop_lowest(rest);
        const PieceType type = type_of(position.piece_on(from));
        if (piece_attacks(type, from, all) & piece_attacks(type, king, all) &
            ~position.pieces_of(position.side()))
            return true;
    }
    return false;
}

Value evaluate_by_material_or_net(TreeBoard<Position>& board, Evaluator<Position>& evaluator) {
    const Position& position = board.position();
    if (position.is_dead_draw()) return kDrawn;
    for (const int colour : {kWhite, kBlack}) {
        if (count(position.pieces_of(colour ^ 1)) > 2) continue;
        if (has_queen_against_a_piece(position, colour)) return known_win(position, colour);
        if (several(position.pieces_of(colour ^ 1))) continue;
        if (is_king_and_pawn(position)) {
            return pawn_wins(position) ? known_win(position, colour) : kDrawn;
        }
        if (can_force_mate(position, colour)) return known_win(position, colour);
    }

    constexpr float kWinning = 0.85F;
    Value value = evaluator.value(board);
    const int leader = position.side() ^ int { value.score < 0 };
    if (count(position.pieces_of(leader)) <= 5) value = faded(value, convertible(position, leader));
    const float decided = std::max(0.0F, std::abs(value.score) - kWinning) / (1 - kWinning);
    // A small lead that has brought no progress for long is unlikely to bring any.
    if (position.reversible_plies() > 16) {
        const int stalled = std::min(position.reversible_plies(), Position::kFiftyMoves) - 16;
        value = faded(value, 1 - (1 - decided) * static_cast<float>(stalled) / 128);
    }
    if (decided > 0) {
        value.score += std::copysign(decided * decided * progress(position, leader), value.score);
    }
    return value;
}

}  // namespace

bool pawn_wins(const Position& position) {
    static const PawnEnding kEnding;
    const int strong = position.pieces(kWhite, kPawn) ? kWhite : kBlack;
    const int flip = 56 * strong;
    return kEnding.wins(position.side() ^ strong, lowest(position.pieces(kPawn)) ^ flip,
                        position.king(strong) ^ flip, position.king(strong ^ 1) ^ flip);
}

Value evaluate(TreeBoard<Position>& board, Evaluator<Position>& evaluator) {
    const Position& position = board.position();
    const Value value = evaluate_by_material_or_net(board, evaluator);
    if (is_boxed_in(position) &&
        (!position.has_legal_move() || (value.score < 0 && has_desperado(position)))) {
        return kDrawn;
    }
    return near_fifty_moves(value, position);
}

}  // namespace pyengines::chess
