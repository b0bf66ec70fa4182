// Positions that no move led to: their checks and the packed form.
#include <algorithm>
#include <cstring>

#include "games/chess/position.h"

namespace pyengines::chess {
namespace {

// Packed: 8 bytes of occupancy, a nibble for each piece from a1 up, then side, en passant, clock.
constexpr int kPiecesAt = 8;
constexpr int kSideAt = 24;
constexpr int kEnPassantAt = 25;
constexpr int kClockAt = 26;
constexpr PieceType kCastlingRook = kNoType;

static_assert(std::endian::native == std::endian::little, "stored files are little-endian");

}  // namespace

void Position::check_placement() {
    for (const int colour : {kWhite, kBlack}) {
        const std::string name = colour == kWhite ? "white" : "black";
        const auto beyond = [&](PieceType type, int usual) {
            return std::max(0, count(pieces(colour, type)) - usual);
        };
        if (!pieces(colour, kKing)) throw InputError("there is no " + name + " king");
        if (beyond(kKing, 1) > 0) throw InputError("there is more than one " + name + " king");
        const int promoted =
            beyond(kKnight, 2) + beyond(kBishop, 2) + beyond(kRook, 2) + beyond(kQueen, 1);
        if (count(pieces(colour, kPawn)) + promoted > 8) {
            throw InputError(name + " has too many pieces");
        }
    }
    if (pieces(kPawn) & (kRank1 | kRank8)) throw InputError("a pawn is on the first or last rank");
    if (attackers(king(side_ ^ 1), occupied()) & pieces_of(side_)) {
        throw InputError("the side to move can take the king");
    }
    find_checkers();
}

bool Position::grant_castling(int colour, Square rook) {
    const Bitboard home = back_rank(colour);
    const Bitboard queenside = bit(king(colour)) - 1;
    const Bitboard wing = home & (rook < king(colour) ? queenside : ~queenside);
    if (!(pieces(colour, kKing) & home) || !(bit(rook) & home)) return false;
    if (castling_rooks_ & wing & ~bit(rook)) return false;
    set_castling_rooks(castling_rooks_ | bit(rook));
    return true;
}

bool Position::grant_en_passant(Square square) {
    if (rank_of(square) != (side_ == kWhite ? 5 : 2)) return false;
    if (!(pieces(side_ ^ 1, kPawn) & bit(square ^ 8))) return false;
    if (occupied() & (bit(square) | bit(square + pawn_step(side_)))) return false;
    offer_en_passant(square);
    return true;
}

Position::Packed Position::pack() const {
    Packed packed{};
    Bitboard rest = occupied();
    std::memcpy(packed.data(), &rest, sizeof rest);
    for (int index = 0; rest; ++index) {
        const Square square = pop_lowest(rest);
        Piece code = board_[square];
        if (castling_rooks_ & bit(square)) code = make_piece(colour_of(code), kCastlingRook);
        packed[kPiecesAt + index / 2] |= code << (index % 2 * 4);
    }
    packed[kSideAt] = side_;
    packed[kEnPassantAt] = en_passant_;
    std::memcpy(&packed[kClockAt], &clock_, sizeof clock_);
    return packed;
}

Position Position::unpack(const Packed& packed) {
    const auto require = [](bool valid) {
        if (!valid) throw InputError("a stored chess position is damaged");
    };
    Position position;
    Bitboard rest = 0;
    Bitboard castling = 0;
    std::memcpy(&rest, packed.data(), sizeof rest);
    require(count(rest) <= 32 && packed[kSideAt] <= kBlack);
    for (int index = 0; rest; ++index) {
        const Square square = pop_lowest(rest);
        auto code = static_cast<Piece>(packed[kPiecesAt + index / 2] >> (index % 2 * 4) & 15);
        require(type_of(code) <= kCastlingRook);
        if (type_of(code) == kCastlingRook) {
            castling |= bit(square);
            code = make_piece(colour_of(code), kRook);
        }
        position.put(code, square);
    }
    if (packed[kSideAt] == kBlack) position.pass_turn();
    position.check_placement();
    while (castling) {
        const Square rook = pop_lowest(castling);
        require(position.grant_castling(colour_of(position.board_[rook]), rook));
    }
    require(packed[kEnPassantAt] == kNoSquare || position.grant_en_passant(packed[kEnPassantAt]));
    std::memcpy(&position.clock_, &packed[kClockAt], sizeof position.clock_);
    position.plies_played_ = position.side_;
    return position;
}

}  // namespace pyengines::chess
