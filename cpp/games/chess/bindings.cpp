#include <pybind11/stl/filesystem.h>

#include "base/python.h"
#include "games/chess/game.h"
#include "games/chess/pgn.h"
#include "search/player.h"

namespace pyengines::chess {

void bind_own(py::module_& game, std::type_identity<Position>) {
    using Board = TreeBoard<Position>;
    using syzygy::Tables;

    game.def("material", [](Board& board) {
        return material(board.position(), kWhite) + material(board.position(), kBlack);
    });

    game.def("san", [](Board& board, Move move) { return san(board.position(), move); });
    game.def("read_san", [](Board& board, std::string_view text) {
        const Move move = move_of_san(board.position(), text);
        return move == kNoMove ? "" : board.position().format_move(move);
    });
    game.def("movetext", &pgn_movetext, WithoutGil());

    game.def("in_check", [](Board& board) { return board.position().in_check(); });

    py::class_<Tables, std::shared_ptr<Tables>>(game, "SyzygyTables")
        .def(py::init<const std::vector<std::filesystem::path>&>())
        .def("take_notes", &Tables::take_notes)
        .def("wdl",
             [](const Tables& tables, Board& board) -> std::optional<int> {
                 return tables.wdl(board.position());
             })
        .def("dtz",
             [](const Tables& tables, Board& board) { return tables.dtz(board.position()); });

    game.def("set_tablebases", [](Player& player, std::shared_ptr<Tables> tables, int probe_limit,
                                  bool fifty_move_rule) {
        player.edit_own<Tablebases>() = {std::move(tables), probe_limit, fifty_move_rule};
    });
}

}  // namespace pyengines::chess
