// A game's bare moves as a record has them. Self-play has too many games for Python to write.
#pragma once

#include "game/tree_board.h"

namespace pyengines {

/// The text of the position that a record starts from, and that of its moves.
using Movetext = std::pair<std::string, std::string>;

/// What `write(position, move)` gives for each move that has led to the board, one after another.
/// The board is left at its start.
template <Game G, class Write>
Movetext movetext(TreeBoard<G>& board, Write write) {
    const std::vector<Move> moves = board.rewind();
    std::string text;
    for (G position = board.position(); const Move move : moves) {
        text += write(position, move);
        position.make(move);
    }
    return {board.position().text(), text};
}

/// On a line of its own. The row is counted from the top.
inline std::string sgf_node(int side, int column, int row) {
    const auto letter = [](int place) { return static_cast<char>('a' + place); };
    return {'\n', ';', "BW"[side], '[', letter(column), letter(row), ']'};
}

}  // namespace pyengines
