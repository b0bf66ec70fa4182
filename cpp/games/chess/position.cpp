// Making and undoing moves.
#include "games/chess/position.h"

namespace pyengines::chess {
namespace {

struct Zobrist {
    std::array<std::array<Key, 64>, 14> piece{};
    std::array<Key, 64> right{};  // a castling rook or an en passant square; they never coincide
    Key black_to_move = 0;
};

constexpr Zobrist kZobrist = [] {
    Zobrist keys;
    Random random(1);
    for (auto& squares : keys.piece) {
        for (Key& key : squares) key = random.next();
    }
    keys.piece[kNoPiece] = {};
    for (Key& key : keys.right) key = random.next();
    keys.black_to_move = random.next();
    return keys;
}();

}  // namespace

void Position::put(Piece piece, Square square) {
    board_[square] = piece;
    by_type_[type_of(piece)] ^= bit(square);
    by_colour_[colour_of(piece)] ^= bit(square);
    key_ ^= kZobrist.piece[piece][square];
}

void Position::remove(Square square) {
    put(board_[square], square);
    board_[square] = kNoPiece;
}

inline void Position::relocate(Piece piece, Square from, Square to) {
    board_[from] = kNoPiece;
    board_[to] = piece;
    by_type_[type_of(piece)] ^= bit(from) | bit(to);
    by_colour_[colour_of(piece)] ^= bit(from) | bit(to);
    key_ ^= kZobrist.piece[piece][from] ^ kZobrist.piece[piece][to];
}

void Position::set_castling_rooks(Bitboard rooks) {
    for (Bitboard changed = rooks ^ castling_rooks_; changed;) {
        key_ ^= kZobrist.right[pop_lowest(changed)];
    }
    castling_rooks_ = rooks;
}

void Position::offer_en_passant(Square square) {
    if (!en_passant_capturers(square)) return;
    en_passant_ = static_cast<std::uint8_t>(square);
    key_ ^= kZobrist.right[square];
}

void Position::pass_turn() {
    side_ ^= 1;
    key_ ^= kZobrist.black_to_move;
}

Key Position::key_after(Move move) const {
    const Piece piece = board_[origin(move)];
    return key_ ^ kZobrist.black_to_move ^ kZobrist.piece[piece][origin(move)] ^
           kZobrist.piece[piece][target(move)] ^ kZobrist.piece[board_[target(move)]][target(move)];
}

Position::Delta Position::make(Move move) {
    const Square from = origin(move);
    const Square to = target(move);
    const Piece piece = board_[from];
    Delta delta{key_, checkers_, castling_rooks_, move, clock_, piece, kNoPiece, en_passant_};

    if (en_passant_ != kNoSquare) key_ ^= kZobrist.right[en_passant_];
    en_passant_ = kNoSquare;
    if (is_normal(move)) {
        delta.captured = board_[to];
        if (delta.captured != kNoPiece) remove(to);
        relocate(piece, from, to);
    } else if (is_castling(move)) {
        remove(from);
        remove(to);
        put(piece, castled_king(move));
        put(make_piece(side_, kRook), castled_rook(move));
    } else {
        remove(from);
        delta.captured = board_[victim_square(move)];
        if (delta.captured != kNoPiece) remove(victim_square(move));
        put(is_promotion(move) ? make_piece(side_, promoted_type(move)) : piece, to);
    }
    if (castling_rooks_) {
        const Bitboard home = type_of(piece) == kKing ? back_rank(side_) : 0;
        set_castling_rooks(castling_rooks_ & ~(bit(from) | bit(to) | home));
    }

    const bool pawn = type_of(piece) == kPawn;
    clock_ = (pawn | (delta.captured != kNoPiece)) ? 0 : clock_ + 1;
    ++plies_played_;
    pass_turn();
    find_checkers();
    const Bitboard neighbours = (west(bit(to)) | east(bit(to))) & pieces(side_, kPawn);
    if (pawn & ((from ^ to) == 16) & (neighbours != 0)) offer_en_passant(to ^ 8);
    return delta;
}

void Position::undo(const Delta& delta) {
    const Move move = delta.move;
    side_ ^= 1;
    --plies_played_;
    if (is_normal(move)) {
        relocate(delta.moved, target(move), origin(move));
    } else if (is_castling(move)) {
        remove(castled_king(move));
        remove(castled_rook(move));
        put(make_piece(side_, kRook), target(move));
        put(delta.moved, origin(move));
    } else {
        remove(target(move));
        put(delta.moved, origin(move));
    }
    if (delta.captured != kNoPiece) put(delta.captured, victim_square(move));
    key_ = delta.key;
    checkers_ = delta.checkers;
    castling_rooks_ = delta.castling_rooks;
    clock_ = delta.clock;
    en_passant_ = delta.en_passant;
}

Position::Delta Position::make_null() {
    const Delta delta{key_, 0, castling_rooks_, kNoMove, clock_, kNoPiece, kNoPiece, en_passant_};
    if (en_passant_ != kNoSquare) key_ ^= kZobrist.right[en_passant_];
    en_passant_ = kNoSquare;
    ++clock_;
    pass_turn();
    return delta;
}

void Position::undo_null(const Delta& delta) {
    side_ ^= 1;
    key_ = delta.key;
    clock_ = delta.clock;
    en_passant_ = delta.en_passant;
}

}  // namespace pyengines::chess
