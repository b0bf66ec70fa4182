#include "games/chess/pgn.h"

namespace pyengines::chess {
namespace {

constexpr std::string_view kLetters = "PNBRQK";
/// With room for the result.
constexpr std::size_t kLongestLine = 72;

/// As much of a piece's origin as tells it from the others of its type that can make the move.
std::string disambiguation(const Position& position, Move move, const std::string& from) {
    Position::MoveList legal;
    position.legal_moves(legal);
    bool has_rival = false;
    bool shares_file = false;
    bool shares_rank = false;
    for (const Move other : legal) {
        if (target(other) != target(move) || origin(other) == origin(move) ||
            position.piece_on(origin(other)) != position.piece_on(origin(move))) {
            continue;
        }
        has_rival = true;
        shares_file |= file_of(origin(other)) == file_of(origin(move));
        shares_rank |= rank_of(origin(other)) == rank_of(origin(move));
    }
    if (!shares_file) return from.substr(0, int{has_rival});
    return shares_rank ? from : from.substr(1);
}

std::string without_check(const Position& position, Move move) {
    if (is_castling(move)) return target(move) > origin(move) ? "O-O" : "O-O-O";
    const std::string uci = position.format_move(move);
    const bool captures = position.captured_type(move) != kNoType;
    const std::string arrival = (captures ? "x" : "") + uci.substr(2, 2);
    if (const PieceType type = type_of(position.piece_on(origin(move))); type != kPawn) {
        return kLetters[type] + disambiguation(position, move, uci.substr(0, 2)) + arrival;
    }
    const std::string promotion{'=', kLetters[promoted_type(move)]};
    return uci.substr(0, int{captures}) + arrival + (is_promotion(move) ? promotion : "");
}

}  // namespace

std::string san(const Position& position, Move move) {
    Position after = position;
    after.make(move);
    const char* const sign = !after.in_check() ? "" : after.has_legal_move() ? "+" : "#";
    return without_check(position, move) + sign;
}

Move move_of_san(const Position& position, std::string_view text) {
    text = text.substr(0, text.find_last_not_of("+#") + 1);
    Position::MoveList legal;
    position.legal_moves(legal);
    for (const Move move : legal) {
        const std::array square{static_cast<char>('a' + file_of(target(move))),
                                static_cast<char>('1' + rank_of(target(move)))};
        const bool may_be = is_castling(move) || text.find({square.data(), 2}) != text.npos;
        if (may_be && without_check(position, move) == text) return move;
    }
    return kNoMove;
}

Movetext pgn_movetext(TreeBoard<Position> board) {
    std::size_t column = 0;
    return movetext(board, [&](const Position& position, Move move) {
        std::string words = san(position, move) + ' ';
        if (position.side() == kWhite || column == 0) {
            const char* const dots = position.side() == kWhite ? ". " : "... ";
            words = std::to_string(position.move_number()) + dots + words;
        }
        column += words.size();
        if (column <= kLongestLine) return words;
        column = words.size();
        return '\n' + words;
    });
}

}  // namespace pyengines::chess
