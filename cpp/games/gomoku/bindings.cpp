#include "base/python.h"
#include "game/movetext.h"
#include "game/perft.h"
#include "game/tree_board.h"
#include "games/gomoku/game.h"
#include "games/gomoku/position.h"

namespace pyengines::gomoku {
namespace {

/// Self-play starts from a few stones that were played in turn. They become the first moves.
Movetext sgf_movetext(TreeBoard<Position> board) {
    const Rules rules = board.position().rules();
    const auto node = [&](int side, Point point) {
        return sgf_node(side, x_of(point), rules.size - 1 - y_of(point));
    };
    const std::string later = movetext(board, [&](const Position& position, Move move) {
                                  return node(position.side(), move);
                              }).second;
    std::array<PointList, 2> stones;
    for (const int side : {kBlack, kWhite}) {
        board.position().clusters().stones(side).list(stones[side]);
        std::ranges::sort(stones[side], {},
                          [](Point it) { return std::pair(-y_of(it), x_of(it)); });
    }
    std::string first;
    for (int ply = 0; ply / 2 < stones[ply % 2].size(); ++ply) {
        first += node(ply % 2, stones[ply % 2][ply / 2]);
    }
    return {Position(rules).text(), first + later};
}

}  // namespace

void bind_own(py::module_& game, std::type_identity<Position>) {
    using Board = TreeBoard<Position>;
    game.def("movetext", &sgf_movetext);
    py::class_<Settings>(game, "Settings").def_readwrite("move_shares", &Settings::move_shares);
    game.def("settings", &Player::edit_own<Settings>, py::return_value_policy::reference_internal);

    py::class_<Trap>(game, "Trap")
        .def_readonly("move", &Trap::move)
        .def_readonly("plan", &Trap::plan)
        .def_readonly("difficulty", &Trap::difficulty)
        .def_readonly("chance", &Trap::chance);
    game.def(
        "traps",
        [](const Player& player, Board board) {
            return find_traps(board, board.candidates(), *player.make_evaluator<Position>(), true);
        },
        WithoutGil());

    py::class_<Solver>(game, "Solver")
        .def(py::init([](Board board, bool by_fours) {
            using Scope = VctSearch::Scope;
            auto solver =
                std::make_unique<Solver>(by_fours ? Scope::kEveryFour : Scope::kEveryThreat);
            const auto legal = board.legal_moves();
            solver->start(board, {legal.begin(), legal.end()});
            return solver;
        }))
        .def("advance", &Solver::advance, WithoutGil())
        .def("finished", &Solver::finished)
        .def("plies", &Solver::plies)
        .def("line", &Solver::line);

    game.def("rules", [](Board& board) { return board.position().rules().text(); });
    game.def(
        "make_and_undo",
        [](Board& board, const std::vector<Move>& moves, int rounds) {
            return make_and_undo(board.position(), moves, rounds);
        },
        WithoutGil());
    game.def("has_won",
             [](Board& board, int side) { return board.position().lines().has_won(side & 1); });
    game.def("is_forbidden", [](Board& board, unsigned x, unsigned y) {
        const Position& position = board.position();
        const Point point =
            point_at(static_cast<int>(x % kLargestSize), static_cast<int>(y % kLargestSize));
        return position.lines().is_empty(point) &&
               !may_play(position.lines(), point, position.side());
    });
    game.def("fives", [](Board& board, int side) {
        std::vector<std::string> names;
        board.position().lines().for_each_five(
            side & 1, [&](Point point) { names.push_back(Position::format_move(point)); });
        return names;
    });
}

}  // namespace pyengines::gomoku
