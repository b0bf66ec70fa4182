// Legal move generation, from pins and checks; no move is made to test it.
#include "games/chess/position.h"

namespace pyengines::chess {
namespace {

void add_moves(Position::MoveList& moves, Square from, Bitboard targets) {
    while (targets) moves.push_back(make_move(from, pop_lowest(targets)));
}

template <bool QueensOnly>
void add_pawn_moves(Position::MoveList& moves, Bitboard targets, int step) {
    for (Bitboard plain = targets & ~(kRank1 | kRank8); plain;) {
        const Square to = pop_lowest(plain);
        moves.push_back(make_move(to - step, to));
    }
    for (Bitboard promoting = targets & (kRank1 | kRank8); promoting;) {
        const Square to = pop_lowest(promoting);
        moves.push_back(make_promotion(to - step, to, kQueen));
        if constexpr (!QueensOnly) {
            for (const PieceType type : {kKnight, kRook, kBishop}) {
                moves.push_back(make_promotion(to - step, to, type));
            }
        }
    }
}

}  // namespace

Bitboard Position::attacked_by(int colour, Bitboard blockers) const {
    Bitboard attacked = pawn_attacks(pieces(colour, kPawn), colour) | king_attacks(king(colour));
    for (Bitboard rest = pieces(colour, kKnight); rest;) {
        attacked |= knight_attacks(pop_lowest(rest));
    }
    for (Bitboard rest = pieces_of(colour) & diagonal_sliders(); rest;) {
        attacked |= bishop_attacks(pop_lowest(rest), blockers);
    }
    for (Bitboard rest = pieces_of(colour) & straight_sliders(); rest;) {
        attacked |= rook_attacks(pop_lowest(rest), blockers);
    }
    return attacked;
}

Bitboard Position::shields(int colour) const {
    const Square own_king = king(colour);
    Bitboard snipers = pieces_of(colour ^ 1) & ((bishop_rays(own_king) & diagonal_sliders()) |
                                                (rook_rays(own_king) & straight_sliders()));
    Bitboard found = 0;
    while (snipers) {
        const Bitboard blockers = between(own_king, pop_lowest(snipers)) & occupied();
        if (!several(blockers)) found |= blockers;
    }
    return found;
}

Bitboard Position::en_passant_capturers(Square square) const {
    const Bitboard victim = bit(square ^ 8);
    Bitboard legal = 0;
    for (Bitboard rest = pawn_attacks(bit(square), side_ ^ 1) & pieces(side_, kPawn); rest;) {
        const Bitboard pawn = bit(pop_lowest(rest));
        const Bitboard after = occupied() ^ pawn ^ victim ^ bit(square);
        if (!(attackers(king(side_), after) & pieces_of(side_ ^ 1) & ~victim)) legal |= pawn;
    }
    return legal;
}

template <bool CapturesOnly>
void Position::generate_pawn_moves(MoveList& moves, Bitboard pawns, Bitboard allowed) const {
    const int step = pawn_step(side_);
    const Bitboard ahead = advance(pawns, side_);
    const Bitboard prey = pieces_of(side_ ^ 1) & allowed;
    add_pawn_moves<CapturesOnly>(moves, west(ahead) & prey, step - 1);
    add_pawn_moves<CapturesOnly>(moves, east(ahead) & prey, step + 1);
    const Bitboard pushed = ahead & ~occupied();
    if constexpr (CapturesOnly) {
        add_pawn_moves<true>(moves, pushed & allowed & (kRank1 | kRank8), step);
    } else {
        const Bitboard third_rank = side_ == kWhite ? kRank1 << 16 : kRank8 >> 16;
        add_pawn_moves<false>(moves, pushed & allowed, step);
        add_pawn_moves<false>(moves, advance(pushed & third_rank, side_) & ~occupied() & allowed,
                              2 * step);
    }
}

void Position::generate_castling(MoveList& moves) const {
    const Square from = king(side_);
    for (Bitboard rooks = castling_rooks_ & pieces_of(side_); rooks;) {
        const Square rook = pop_lowest(rooks);
        const Move move = make_move(from, rook, kCastling);
        const Bitboard others = occupied() ^ bit(from) ^ bit(rook);
        const Bitboard rook_path = between(rook, castled_rook(move)) | bit(castled_rook(move));
        Bitboard king_path = between(from, castled_king(move)) | bit(castled_king(move));
        bool legal = !((king_path | rook_path) & others);
        while (legal && king_path) {
            legal = !(attackers(pop_lowest(king_path), others) & pieces_of(side_ ^ 1));
        }
        if (legal) moves.push_back(move);
    }
}

template <bool CapturesOnly>
void Position::generate(MoveList& moves) const {
    moves.clear();
    const Square own_king = king(side_);
    const Bitboard own = pieces_of(side_);
    const Bitboard all = occupied();
    const Bitboard wanted = CapturesOnly ? pieces_of(side_ ^ 1) : ~own;

    if (const Bitboard steps = king_attacks(own_king) & wanted) {
        add_moves(moves, own_king, steps & ~attacked_by(side_ ^ 1, all ^ bit(own_king)));
    }
    if (several(checkers_)) return;

    const Bitboard allowed = checkers_ ? checkers_ | between(own_king, lowest(checkers_)) : ~own;
    const Bitboard targets = allowed & wanted;
    const Bitboard pinned = shields(side_) & own;
    const auto targets_from = [&](Square from) {
        return pinned & bit(from) ? targets & line_through(own_king, from) : targets;
    };

    generate_pawn_moves<CapturesOnly>(moves, pieces(side_, kPawn) & ~pinned, allowed);
    for (Bitboard rest = pieces(kPawn) & pinned; rest;) {
        const Square from = pop_lowest(rest);
        generate_pawn_moves<CapturesOnly>(moves, bit(from), allowed & line_through(own_king, from));
    }
    if (en_passant_ != kNoSquare) {
        for (Bitboard rest = en_passant_capturers(en_passant_); rest;) {
            moves.push_back(make_move(pop_lowest(rest), en_passant_, kEnPassant));
        }
    }
    for (Bitboard rest = pieces(side_, kKnight) & ~pinned; rest;) {
        const Square from = pop_lowest(rest);
        add_moves(moves, from, knight_attacks(from) & targets);
    }
    for (Bitboard rest = own & diagonal_sliders(); rest;) {
        const Square from = pop_lowest(rest);
        add_moves(moves, from, bishop_attacks(from, all) & targets_from(from));
    }
    for (Bitboard rest = own & straight_sliders(); rest;) {
        const Square from = pop_lowest(rest);
        add_moves(moves, from, rook_attacks(from, all) & targets_from(from));
    }
    if (!CapturesOnly && !checkers_) generate_castling(moves);
}

void Position::legal_moves(MoveList& moves) const { generate<false>(moves); }

void Position::captures(MoveList& moves) const { generate<true>(moves); }

bool Position::has_legal_move() const {
    // Nearly always a free pawn can step ahead or the king can step aside.
    const Bitboard free_pawns = checkers_ ? 0 : pieces(side_, kPawn) & ~shields(side_);
    if (advance(free_pawns, side_) & ~occupied()) return true;
    const Bitboard others = occupied() ^ bit(king(side_));
    for (Bitboard steps = king_attacks(king(side_)) & ~pieces_of(side_); steps;) {
        if (!(attackers(pop_lowest(steps), others) & pieces_of(side_ ^ 1))) return true;
    }
    MoveList moves;
    legal_moves(moves);
    return !moves.empty();
}

}  // namespace pyengines::chess
