#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "games/chess/move.h"

namespace pyengines::chess {

enum MoveSet : std::uint8_t { kNoisyMoves = 1, kQuietMoves = 2, kAllMoves = 3 };

/// The rules of chess and Chess960.
class Position {
public:
    static constexpr std::string_view kName = "chess";
    /// The net's features mirror the board themselves, so training needs no other symmetry.
    static constexpr int kSymmetries = 1;
    /// In plies.
    static constexpr int kFiftyMoves = 100;

    /// No game reaches more than 218 moves, but a set-up position may. Nine queens, two each of
    /// the other pieces and a king have at most 9 * 27 + 2 * (14 + 13 + 8) + 10. The generator
    /// writes up to eight more.
    using MoveList = SmallList<Move, 332>;
    using Packed = std::array<std::uint8_t, 28>;

    struct Delta {
        Key key;
        Bitboard checkers;
        Bitboard castling_rooks;
        Move move;
        std::uint16_t clock;
        Piece moved;
        Piece captured;
        std::uint8_t en_passant;
    };

    /// Reads a FEN. `variant` is "" or "chess960", which decides how castling is written.
    static Position parse(std::string_view fen, std::string_view variant,
                          std::vector<std::string>& notes);
    static Position training_start(Random& random, std::string_view variant);
    /// A few men on each side, neither of which leads by more than a rook or so.
    static Position generated_ending(Random& random);
    /// The usual start, less some men: more of one side's than of the other's.
    static Position start_at_odds(Random& random);
    static Position unpack(const Packed& packed);

    std::string text() const;
    Packed pack() const;
    Move parse_move(std::string_view text) const;
    std::string format_move(Move move) const;
    Position transformed(int /*symmetry*/) const { return *this; }
    static Move transformed_move(Move move, int /*symmetry*/) { return move; }

    Delta make(Move move);
    void undo(const Delta& delta);
    /// For a search that asks what the opponent threatens. Not in check. Its delta has no move.
    Delta make_null();
    void undo_null(const Delta& delta);

    void legal_moves(MoveList& moves) const;
    /// The legal captures and promotions to a queen.
    void captures(MoveList& moves) const;
    /// The other legal moves. `threats` is the position's own.
    void quiet_moves(MoveList& moves, Bitboard threats) const;
    bool has_legal_move() const;
    /// `move` may be any number.
    bool is_legal(Move move) const;

    Outcome outcome() const { return in_check() ? Outcome::kLoss : Outcome::kDraw; }
    bool is_dead_draw() const {
        if (pieces(kPawn) | straight_sliders()) return false;
        if (pieces(kKnight)) return count(occupied()) == 3;
        return !(pieces(kBishop) & kDarkSquares) || !(pieces(kBishop) & ~kDarkSquares);
    }
    bool is_drawn_by_move_count() const {
        return clock_ >= kFiftyMoves && (!in_check() || has_legal_move());
    }
    int reversible_plies() const { return clock_; }

    Key key() const { return key_; }
    /// Positions share a node only if the fifty-move rule is about equally far off, and from 64
    /// plies on only if it is exactly as far, so that no shared proof of up to 36 plies runs
    /// into the rule. A longer one can, but is then not reported as a mate.
    Key search_key() const { return key_ ^ clock_salt(clock_); }
    /// Wrong if the move promotes, or changes the right to castle or to take en passant.
    Key key_after(Move move) const;
    /// For fetching ahead.
    Key likely_search_key_after(Move move) const {
        const bool resets = (bit(origin(move)) & pieces(kPawn)) | (bit(target(move)) & occupied());
        return key_after(move) ^ (resets ? 0 : clock_salt(clock_ + 1));
    }

    int side() const { return side_; }
    int move_number() const { return plies_played_ / 2 + 1; }
    bool has_castling_rights() const { return castling_rooks_ != 0; }
    Bitboard castling_rooks() const { return castling_rooks_; }
    /// Empty unless a capture there is legal.
    Bitboard en_passant_target() const { return en_passant_ == kNoSquare ? 0 : bit(en_passant_); }
    bool in_check() const { return checkers_ != 0; }
    Piece piece_on(Square square) const { return board_[square]; }
    Bitboard occupied() const { return by_colour_[kWhite] | by_colour_[kBlack]; }
    Bitboard pieces_of(int colour) const { return by_colour_[colour]; }
    Bitboard pieces(PieceType type) const { return by_type_[type]; }
    Bitboard pieces(int colour, PieceType type) const { return pieces_of(colour) & pieces(type); }
    Bitboard diagonal_sliders() const { return pieces(kBishop) | pieces(kQueen); }
    Bitboard straight_sliders() const { return pieces(kRook) | pieces(kQueen); }
    Square king(int colour) const { return lowest(pieces(colour, kKing)); }

    PieceType captured_type(Move move) const {
        return is_castling(move) ? kNoType : type_of(board_[victim_square(move)]);
    }

    /// The pieces of both colours that attack `square` if only `blockers` stop sliders.
    Bitboard attackers(Square square, Bitboard blockers) const {
        return (pawn_attacks(bit(square), kWhite) & pieces(kBlack, kPawn)) |
               (pawn_attacks(bit(square), kBlack) & pieces(kWhite, kPawn)) |
               (knight_attacks(square) & pieces(kKnight)) | (king_attacks(square) & pieces(kKing)) |
               (bishop_attacks(square, blockers) & diagonal_sliders()) |
               (rook_attacks(square, blockers) & straight_sliders());
    }
    /// Those of one colour, its king aside.
    Bitboard attackers_of(int colour, Square square, Bitboard blockers) const {
        return pieces_of(colour) & ((pawn_attacks(bit(square), colour ^ 1) & pieces(kPawn)) |
                                    (knight_attacks(square) & pieces(kKnight)) |
                                    (bishop_attacks(square, blockers) & diagonal_sliders()) |
                                    (rook_attacks(square, blockers) & straight_sliders()));
    }
    Bitboard attacked_by(int colour, Bitboard blockers) const;
    /// The squares that the opponent attacks, those behind the mover's king too.
    Bitboard threats() const { return attacked_by(side_ ^ 1, occupied() ^ pieces(side_, kKing)); }
    /// The pieces of either colour that alone shield `colour`'s king from a slider.
    Bitboard shields(int colour) const;

    bool operator==(const Position&) const = default;

private:
    static Key clock_salt(int clock) {
        return clock < 16 ? 0 : scramble(clock < 64 ? clock / 16 : clock);
    }

    static constexpr std::uint8_t kNoSquare = 64;

    Position() { board_.fill(kNoPiece); }

    void put(Piece piece, Square square);
    void remove(Square square);
    void relocate(Piece piece, Square from, Square to);
    void set_castling_rooks(Bitboard rooks);
    /// Keeps the square only if a capture there is legal, so that equal positions get equal keys.
    void offer_en_passant(Square square);
    Bitboard en_passant_capturers(Square square) const;
    void pass_turn();
    void find_checkers() { checkers_ = attackers_of(side_ ^ 1, king(side_), occupied()); }

    template <MoveSet Set>
    void generate(MoveList& moves, Bitboard threats) const;
    template <MoveSet Set>
    void generate_pawn_moves(MoveList& moves, Bitboard pawns, Bitboard allowed) const;
    void generate_castling(MoveList& moves) const;

    void read_placement(std::string_view field);
    void read_castling(std::string_view field, std::vector<std::string>& notes);
    void read_en_passant(std::string_view field, std::vector<std::string>& notes);
    bool grant_castling(int colour, Square rook);
    bool grant_en_passant(Square square);
    void check_placement();
    std::string castling_text() const;

    std::array<Bitboard, 6> by_type_{};
    std::array<Bitboard, 2> by_colour_{};
    Bitboard castling_rooks_ = 0;
    Bitboard checkers_ = 0;
    Key key_ = 0;
    std::array<Piece, 64> board_{};
    int plies_played_ = 0;
    std::uint16_t clock_ = 0;
    std::uint8_t en_passant_ = kNoSquare;
    std::uint8_t side_ = kWhite;
    bool chess960_ = false;
};

}  // namespace pyengines::chess
