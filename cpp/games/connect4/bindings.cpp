#include "base/python.h"
#include "game/movetext.h"
#include "games/connect4/game.h"
#include "games/connect4/nnue/alpha4_planes.h"
#include "games/connect4/search/book_entry.h"
#include "games/connect4/search/opponents.h"
#include "games/connect4/search/prover.h"
#include "search/player.h"

namespace pyengines::connect4 {
namespace {

using Board = TreeBoard<Position>;

Array<float> planes(const Array<std::uint8_t>& packed) {
    const auto positions = unpacked<Position>(packed);
    Array<float> result(std::vector<py::ssize_t>{std::ssize(positions), kRows, kColumns, kPlanes});
    for (py::ssize_t i = 0; i < std::ssize(positions); ++i) {
        write_planes(positions[i], result.mutable_data(i));
    }
    return result;
}

/// The next positions, whether each game is over, and whether the move won it.
py::tuple play(const Array<std::uint8_t>& packed, const Array<Move>& columns) {
    auto positions = unpacked<Position>(packed);
    Array<std::uint8_t> next({std::ssize(positions), std::ssize(Position::Packed{})});
    Array<bool> over(std::ssize(positions));
    Array<bool> won(std::ssize(positions));
    for (py::ssize_t i = 0; i < std::ssize(positions); ++i) {
        Position& position = positions[i];
        position.make(position.parse_move(Position::format_move(columns.at(i))));
        std::ranges::copy(position.pack(), next.mutable_data(i));
        won.mutable_at(i) = position.outcome() == Outcome::kLoss;
        over.mutable_at(i) = won.at(i) || !position.playable();
    }
    return py::make_tuple(next, over, won);
}

Array<Move> opponent_moves(const Array<std::uint8_t>& packed, int opponent, std::uint64_t seed) {
    Random random(seed);
    std::vector<Move> moves;
    for (const Position& position : unpacked<Position>(packed)) {
        moves.push_back(opponent_move(position, static_cast<Opponent>(opponent), random));
    }
    return Array<Move>(std::ssize(moves), moves.data());
}

auto bounds_by(bool (Prover::*narrow)(const SolverPosition&, Bounds&)) {
    return [narrow](Prover& prover, Board& board) {
        const SolverPosition state = SolverPosition::of(board.position());
        Bounds bounds = prover.recall(state);
        prover.with_helpers([&] { (prover.*narrow)(state, bounds); });
        return std::pair(bounds.low, bounds.high);
    };
}

}  // namespace

void bind_own(py::module_& game, std::type_identity<Position>) {
    game.def("movetext", [](TreeBoard<Position> board) {
        return movetext(board, [](const Position& position, Move move) {
            // Its records are square, with the top row unused.
            return sgf_node(position.side(), move, kRows - position.landing_cell(move) % kStride);
        });
    });
    py::class_<Settings>(game, "Settings")
        .def_readwrite("value_queue", &Settings::value_queue)
        .def_readwrite("rollout_queue", &Settings::rollout_queue)
        .def_readwrite("rollout_mix", &Settings::rollout_mix)
        .def_readwrite("rollout_temperature", &Settings::rollout_temperature)
        .def("set_book", [](Settings& settings, std::string_view entries) {
            Book book(entries.size() / sizeof(Book::value_type));
            entries.copy(reinterpret_cast<char*>(book.data()), std::span(book).size_bytes());
            settings.book = std::make_shared<const Book>(std::move(book));
        });
    game.def("settings", &Player::edit_own<Settings>, py::return_value_policy::reference_internal);

    py::class_<Prover>(game, "Prover")
        .def(py::init([](std::size_t bytes, const Player& player, int threads) {
                 return std::make_unique<Prover>(bytes, player.own<Settings>().book, threads);
             }),
             py::arg("size"), py::arg("player"), py::arg("threads") = 1)
        .def("clear", &Prover::clear)
        .def("nodes", &Prover::nodes)
        .def("decide", bounds_by(&Prover::decide), WithoutGil())
        .def("solve", bounds_by(&Prover::solve), WithoutGil())
        .def("note_results", &Prover::note_results)
        .def("take_notes", &Prover::take_notes);
    game.def("book_entry", [](Board& board, int low, int high) {
        return BookEntry::of(SolverPosition::of(board.position()), {low, high}).bits;
    });

    game.def("threats", [](Board& board, int side) { return board.position().threats(side & 1); });
    game.def("opponent_move", [](Board& board, int opponent, std::uint64_t seed) {
        Random random(seed ^ board.search_key());
        return Position::format_move(
            opponent_move(board.position(), static_cast<Opponent>(opponent), random));
    });
    game.def("opponent_moves", &opponent_moves);

    game.attr("PLANES") = kPlanes;
    game.attr("PLANES_VERSION") = kPlanesVersion;
    game.attr("PLAYABLE_PLANE") = kPlayablePlane;
    game.def("planes", &planes);
    game.def("play", &play);
}

}  // namespace pyengines::connect4
