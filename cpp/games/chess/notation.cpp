// FEN (with X-FEN and Shredder castling) and UCI moves.
#include <algorithm>
#include <charconv>

#include "games/chess/position.h"

namespace pyengines::chess {
namespace {

constexpr std::string_view kStartFen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
constexpr std::string_view kPieceLetters = "PNBRQK  pnbrqk";  // indexed by Piece
constexpr int kLargestCounter = 30'000;

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::string square_name(Square square) {
    return {static_cast<char>('a' + file_of(square)), static_cast<char>('1' + rank_of(square))};
}

std::vector<std::string_view> split(std::string_view text) {
    constexpr std::string_view kBlank = " \t\r\n";
    std::vector<std::string_view> fields;
    for (auto start = text.find_first_not_of(kBlank); start != std::string_view::npos;) {
        const auto end = text.find_first_of(kBlank, start);
        fields.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(kBlank, end);
    }
    return fields;
}

int read_counter(std::string_view field, const std::string& name) {
    const std::string digits(field);
    const char* const last = digits.data() + digits.size();
    int number = 0;
    const auto [end, error] = std::from_chars(digits.data(), last, number);
    if (error != std::errc{} || end != last || number < 0 || number > kLargestCounter) {
        throw InputError("the " + name + " " + quote(field) + " is not a number from 0 to " +
                         std::to_string(kLargestCounter));
    }
    return number;
}

std::string spell(Move move, bool king_takes_rook) {
    const Square to = is_castling(move) && !king_takes_rook ? castled_king(move) : target(move);
    std::string text = square_name(origin(move)) + square_name(to);
    if (is_promotion(move)) text += kPieceLetters[make_piece(kBlack, promoted_type(move))];
    return text;
}

}  // namespace

Position Position::parse(std::string_view fen, std::string_view variant,
                         std::vector<std::string>& notes) {
    if (!variant.empty() && variant != "chess960") {
        throw InputError("chess has no variant " + quote(variant));
    }
    try {
        auto fields = split(fen.empty() ? kStartFen : fen);
        if (fields.empty()) throw InputError("it is blank");
        if (fields.size() > 6) throw InputError("it has more than six fields");
        constexpr std::array<std::string_view, 6> kDefaults{"", "", "-", "-", "0", "1"};
        while (fields.size() < 6) fields.push_back(kDefaults[fields.size()]);

        Position position;
        position.chess960_ = !variant.empty();
        position.read_placement(fields[0]);
        const char side = fields[1].size() == 1 ? lower(fields[1][0]) : '?';
        if (side != 'w' && side != 'b') throw InputError("the side to move must be w or b");
        if (side == 'b') position.pass_turn();
        position.check_placement();
        position.read_castling(fields[2], notes);
        position.read_en_passant(fields[3], notes);
        position.clock_ = static_cast<std::uint16_t>(read_counter(fields[4], "halfmove clock"));
        const int move_number = std::max(1, read_counter(fields[5], "move number"));
        position.plies_played_ = 2 * (move_number - 1) + position.side_;
        return position;
    } catch (const InputError& error) {
        throw InputError("bad FEN " + quote(fen) + ": " + error.what());
    }
}

void Position::read_placement(std::string_view field) {
    int rank = 7;
    int file = 0;
    const auto require = [](bool fits) {
        if (!fits) throw InputError("the board must be eight ranks of eight squares");
    };
    for (const char letter : field) {
        if (letter == '/') {
            require(file == 8 && rank > 0);
            --rank;
            file = 0;
        } else if (letter >= '1' && letter <= '8') {
            file += letter - '0';
            require(file <= 8);
        } else {
            const auto piece = kPieceLetters.find(letter);
            if (piece == std::string_view::npos) {
                throw InputError(quote({&letter, 1}) + " is not a piece");
            }
            require(file < 8);
            put(static_cast<Piece>(piece), 8 * rank + file++);
        }
    }
    require(rank == 0 && file == 8);
}

void Position::read_castling(std::string_view field, std::vector<std::string>& notes) {
    if (field == "-") return;
    std::string dropped;
    for (const char letter : field) {
        const char name = lower(letter);
        const int colour = name == letter ? kBlack : kWhite;
        Bitboard rooks = pieces(colour, kRook) & back_rank(colour);
        if (name == 'k' || name == 'q') {
            const Bitboard queenside = bit(king(colour)) - 1;
            rooks &= name == 'k' ? ~queenside : queenside;
            // In ordinary chess these letters promise a king and a rook on their home squares.
            if (!chess960_) rooks &= file_of(king(colour)) == 4 ? kFileA | kFileH : 0;
        } else if (name >= 'a' && name <= 'h') {
            rooks &= kFileA << (name - 'a');
        } else {
            throw InputError(quote(field) + " is not a list of castling rights");
        }
        if (!rooks || !grant_castling(colour, name == 'k' ? highest(rooks) : lowest(rooks))) {
            dropped += letter;
        }
    }
    if (dropped.empty()) return;
    const bool shuffled =
        !chess960_ && several(pieces(kRook) & kRank1) && file_of(king(kWhite)) != 4;
    notes.push_back("dropped impossible castling rights " + quote(dropped) +
                    (shuffled ? " (is this Chess960?)" : ""));
}

void Position::read_en_passant(std::string_view field, std::vector<std::string>& notes) {
    if (field == "-") return;
    const int file = lower(field[0]) - 'a';
    const int rank = field.size() == 2 ? field[1] - '1' : -1;
    if (file < 0 || file > 7 || rank < 0 || rank > 7) {
        throw InputError(quote(field) + " is not an en passant square");
    }
    if (!grant_en_passant(8 * rank + file)) {
        notes.push_back("dropped impossible en passant square " + quote(field));
    }
}

std::string Position::castling_text() const {
    std::string text;
    for (const int colour : {kWhite, kBlack}) {
        const Bitboard home_rooks = pieces(colour, kRook) & back_rank(colour);
        for (Bitboard rights = castling_rooks_ & pieces_of(colour); rights;) {
            const Square rook = highest(rights);
            rights ^= bit(rook);
            const bool kingside = rook > king(colour);
            const bool outermost = rook == (kingside ? highest(home_rooks) : lowest(home_rooks));
            const bool at_home = file_of(king(colour)) == 4 && (bit(rook) & (kFileA | kFileH));
            char letter = static_cast<char>('A' + file_of(rook));
            if (chess960_ ? outermost : at_home) letter = kingside ? 'K' : 'Q';
            text += colour == kWhite ? letter : lower(letter);
        }
    }
    return text.empty() ? "-" : text;
}

std::string Position::text() const {
    std::string fen;
    for (int rank = 7; rank >= 0; --rank) {
        for (int file = 0; file < 8; ++file) {
            const Piece piece = board_[8 * rank + file];
            if (piece != kNoPiece) {
                fen += kPieceLetters[piece];
            } else if (file > 0 && board_[8 * rank + file - 1] == kNoPiece) {
                ++fen.back();
            } else {
                fen += '1';
            }
        }
        fen += rank > 0 ? '/' : ' ';
    }
    return fen + (side_ == kWhite ? "w " : "b ") + castling_text() + ' ' +
           (en_passant_ == kNoSquare ? "-" : square_name(en_passant_)) + ' ' +
           std::to_string(clock_) + ' ' + std::to_string(move_number());
}

std::string Position::format_move(Move move) const {
    // Away from the e-file, the king's two squares could also be an ordinary king move.
    return spell(move, chess960_ || file_of(origin(move)) != 4);
}

Move Position::parse_move(std::string_view text) const {
    std::string wanted(text.substr(0, 6));
    std::ranges::transform(wanted, wanted.begin(), lower);
    MoveList moves;
    legal_moves(moves);
    for (const Move move : moves) {
        if (spell(move, true) == wanted) return move;
    }
    for (const Move move : moves) {
        if (format_move(move) == wanted) return move;
    }
    const auto has_square = [&](std::size_t at) {
        return at + 1 < wanted.size() && wanted[at] >= 'a' && wanted[at] <= 'h' &&
               wanted[at + 1] >= '1' && wanted[at + 1] <= '8';
    };
    throw InputError("illegal move " + quote(text) + " in " + this->text() +
                     (has_square(0) && has_square(2) ? "" : "; write moves like g1f3"));
}

}  // namespace pyengines::chess
