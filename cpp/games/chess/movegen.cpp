// Legal move generation, from pins and checks; no move is made to test it.
#include "games/chess/position.h"

namespace pyengines::chess {
namespace {

/// Writes a move for each target. The first few are written whether they exist or not, which is
/// cheaper than a loop whose end is mispredicted.
template <int Unrolled, class MoveTo>
void add_each(Position::MoveList& moves, Bitboard targets, MoveTo move_to) {
    Move* out = moves.end();
    moves.extend(count(targets));
    for (int i = 0; i < Unrolled; ++i, targets &= targets - 1) {
        *out++ = move_to(lowest(targets | bit(63)));
    }
    while (targets) *out++ = move_to(pop_lowest(targets));
}

/// Whole lists are for positions that follow each other closely, where the loops are predicted.
constexpr int unrolled(MoveSet set) { return set == kAllMoves ? 0 : set == kNoisyMoves ? 2 : 8; }

template <MoveSet Set>
void add_moves(Position::MoveList& moves, Square from, Bitboard targets) {
    add_each<unrolled(Set)>(moves, targets, [from](Square to) { return make_move(from, to); });
}

/// Promotions to anything but a queen count as quiet.
template <MoveSet Set, bool Captures>
void add_pawn_moves(Position::MoveList& moves, Bitboard targets, int step) {
    if constexpr ((Set & (Captures ? kNoisyMoves : kQuietMoves)) != 0) {
        add_each<unrolled(Set)>(moves, targets & ~(kRank1 | kRank8),
                                [step](Square to) { return make_move(to - step, to); });
    }
    for (Bitboard promoting = targets & (kRank1 | kRank8); promoting;) {
        const Square to = pop_lowest(promoting);
        if constexpr ((Set & kNoisyMoves) != 0)
            moves.push_back(make_promotion(to - step, to, kQueen));
        if constexpr ((Set & kQuietMoves) != 0) {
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

template <MoveSet Set>
void Position::generate_pawn_moves(MoveList& moves, Bitboard pawns, Bitboard allowed) const {
    const int step = pawn_step(side_);
    const Bitboard ahead = advance(pawns, side_);
    const Bitboard prey = pieces_of(side_ ^ 1) & allowed;
    add_pawn_moves<Set, true>(moves, west(ahead) & prey, step - 1);
    add_pawn_moves<Set, true>(moves, east(ahead) & prey, step + 1);
    const Bitboard pushed = ahead & ~occupied();
    const Bitboard third_rank = side_ == kWhite ? kRank1 << 16 : kRank8 >> 16;
    add_pawn_moves<Set, false>(moves, pushed & allowed, step);
    add_pawn_moves<Set, false>(moves, advance(pushed & third_rank, side_) & ~occupied() & allowed,
                               2 * step);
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

template <MoveSet Set>
void Position::generate(MoveList& moves, Bitboard threats) const {
    moves.clear();
    const Square own_king = king(side_);
    const Bitboard own = pieces_of(side_);
    const Bitboard all = occupied();
    const Bitboard wanted = (Set & kNoisyMoves ? all ^ own : 0) | (Set & kQuietMoves ? ~all : 0);

    add_moves<Set>(moves, own_king, king_attacks(own_king) & wanted & ~threats);
    if (several(checkers_)) return;

    const Bitboard allowed = checkers_ ? checkers_ | between(own_king, lowest(checkers_)) : ~own;
    const Bitboard targets = allowed & wanted;
    const Bitboard pinned = shields(side_) & own;
    const auto targets_from = [&](Square from) {
        return pinned & bit(from) ? targets & line_through(own_king, from) : targets;
    };

    generate_pawn_moves<Set>(moves, pieces(side_, kPawn) & ~pinned, allowed);
    for (Bitboard rest = pieces(kPawn) & pinned; rest;) {
        const Square from = pop_lowest(rest);
        generate_pawn_moves<Set>(moves, bit(from), allowed & line_through(own_king, from));
    }
    if ((Set & kNoisyMoves) && en_passant_ != kNoSquare) {
        for (Bitboard rest = en_passant_capturers(en_passant_); rest;) {
            moves.push_back(make_move(pop_lowest(rest), en_passant_, kEnPassant));
        }
    }
    for (Bitboard rest = pieces(side_, kKnight) & ~pinned; rest;) {
        const Square from = pop_lowest(rest);
        add_moves<Set>(moves, from, knight_attacks(from) & targets);
    }
    for (Bitboard rest = own & diagonal_sliders(); rest;) {
        const Square from = pop_lowest(rest);
        add_moves<Set>(moves, from, bishop_attacks(from, all) & targets_from(from));
    }
    for (Bitboard rest = own & straight_sliders(); rest;) {
        const Square from = pop_lowest(rest);
        add_moves<Set>(moves, from, rook_attacks(from, all) & targets_from(from));
    }
    if ((Set & kQuietMoves) && !checkers_) generate_castling(moves);
}

void Position::legal_moves(MoveList& moves) const { generate<kAllMoves>(moves, threats()); }

void Position::captures(MoveList& moves) const {
    const bool king_has_prey = (king_attacks(king(side_)) & pieces_of(side_ ^ 1)) != 0;
    generate<kNoisyMoves>(moves, king_has_prey ? threats() : 0);
}

void Position::quiet_moves(MoveList& moves, Bitboard threats) const {
    generate<kQuietMoves>(moves, threats);
}

bool Position::is_legal(Move move) const {
    if (!is_normal(move)) {
        MoveList moves;
        legal_moves(moves);
        return moves.contains(move);
    }
    const Bitboard from = bit(origin(move));
    const Bitboard to = bit(target(move));
    if (!(pieces_of(side_) & from) || (pieces_of(side_) & to)) return false;
    const PieceType type = type_of(board_[origin(move)]);
    if (type == kKing) return (king_attacks(origin(move)) & to & ~threats()) != 0;

    Bitboard reach = 0;
    if (type == kPawn) {
        reach = advance(from, side_) & ~occupied();
        if (from & advance(back_rank(side_), side_)) reach |= advance(reach, side_) & ~occupied();
        reach = (reach | (pawn_attacks(from, side_) & occupied())) & ~(kRank1 | kRank8);
    } else {
        reach = piece_attacks(type, origin(move), occupied());
    }
    return (reach & to) && !(attackers_of(side_ ^ 1, king(side_), (occupied() ^ from) | to) & ~to);
}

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
