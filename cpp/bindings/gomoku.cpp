#include "bindings/bindings.h"
#include "games/gomoku/position.h"
#include "games/perft.h"
#include "games/tree_board.h"

namespace pyengines::bindings {

void bind_gomoku(py::module_& module) {
    using namespace gomoku;
    using Board = TreeBoard<Position>;
    auto game = module.attr("gomoku").cast<py::module_>();
    game.def("rules", [](Board& board) { return board.position().rules().text(); });
    game.def(
        "make_and_undo",
        [](Board& board, const std::vector<Move>& moves, int rounds) {
            return make_and_undo(board.position(), moves, rounds);
        },
        WithoutGil());
    game.def("has_won",
             [](Board& board, int side) { return board.position().lines().has_won(side & 1); });
    game.def("fives", [](Board& board, int side) {
        std::vector<std::string> names;
        board.position().lines().for_each_five(
            side & 1, [&](Point point) { names.push_back(Position::format_move(point)); });
        return names;
    });
}

}  // namespace pyengines::bindings
