#include "games/connect4/position.h"

namespace pyengines::connect4 {

Position Position::parse(std::string_view text, std::string_view variant,
                         std::vector<std::string>& /*notes*/) {
    if (!variant.empty()) throw InputError("connect4 has no variant " + quote(variant));
    Position position;
    if (text.find('/') != std::string_view::npos) {
        position.read_diagram(text);
    } else {
        for (const char& column : text) {
            if (column != ' ') position.make(position.parse_move({&column, 1}));
        }
    }
    return position;
}

void Position::read_diagram(std::string_view text) {
    bool valid = text.size() == kRows * (kColumns + 1) - 1;
    for (int index = 0; valid && index < static_cast<int>(text.size()); ++index) {
        const int column = index % (kColumns + 1);
        const int row = kRows - 1 - index / (kColumns + 1);
        const char letter = text[index];
        if (column < kColumns && (letter == 'x' || letter == 'o')) {
            stones_[letter == 'o' ? 1 : 0] |= Cells{1} << (kStride * column + row);
        } else {
            valid = letter == (column < kColumns ? '.' : '/');
        }
    }
    if (!valid) throw InputError(quote(text) + " is not six rows of seven 'x', 'o' or '.'");
    check_stones();
}

void Position::check_stones() const {
    if ((stones_[0] & stones_[1]) || (occupied() & ~kAllCells)) {
        throw InputError("a stored Connect4 position is damaged");
    }
    if ((occupied() + kBottomRow) & occupied()) throw InputError("a stone has nothing under it");
    if (std::popcount(stones_[0]) - std::popcount(stones_[1]) != side()) {
        throw InputError("the players have not taken turns");
    }
    if (has_four(stones_[side()])) throw InputError("the side to move has already won");
}

Position Position::unpack(const Packed& packed) {
    Position position;
    position.stones_ = std::bit_cast<std::array<Cells, 2>>(packed);
    position.check_stones();
    return position;
}

std::string Position::text() const {
    std::string diagram;
    for (int row = kRows - 1; row >= 0; --row) {
        for (int column = 0; column < kColumns; ++column) {
            const int cell = kStride * column + row;
            diagram += ".xo"[(stones_[0] >> cell & 1) + 2 * (stones_[1] >> cell & 1)];
        }
        if (row > 0) diagram += '/';
    }
    return diagram;
}

Move Position::parse_move(std::string_view text) const {
    MoveList moves;
    legal_moves(moves);
    for (const Move move : moves) {
        if (format_move(move) == text) return move;
    }
    const bool is_column = text.size() == 1 && text[0] >= '1' && text[0] <= '7';
    const char* const reason = moves.empty() ? "the game is over"
                               : is_column   ? "that column is full"
                                             : "the columns are 1 to 7";
    throw InputError("illegal move " + quote(text) + ": " + reason);
}

Position Position::transformed(int symmetry) const {
    if (symmetry == 0) return *this;
    Position mirrored;
    for (const int side : {0, 1}) {
        for (int column = 0; column < kColumns; ++column) {
            const Cells stack = stones_[side] >> (kStride * column) & 63;
            mirrored.stones_[side] |= stack << (kStride * (kColumns - 1 - column));
        }
    }
    return mirrored;
}

}  // namespace pyengines::connect4
