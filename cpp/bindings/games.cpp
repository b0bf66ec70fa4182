#include "bindings/bindings.h"
#include "bindings/game_searcher.h"
#include "bindings/registry.h"
#include "game/perft.h"
#include "search/probes.h"
#include "training/gating_match.h"
#include "training/self_play.h"

namespace pyengines::bindings {
namespace {

template <Game G>
py::list names_of(const G& position, const typename G::MoveList& moves) {
    if constexpr (requires { G::format_move(Move()); }) {
        return interned_list<decltype([](std::size_t move) {
            return G::format_move(static_cast<Move>(move));
        })>(moves);
    } else {
        py::list names;
        for (const Move move : moves) names.append(position.format_move(move));
        return names;
    }
}

template <Game G>
void bind_board(py::module_& module) {
    using Board = TreeBoard<G>;
    module.def("parse", [](std::string_view text, std::string_view variant) {
        std::vector<std::string> notes;
        Board board(G::parse(text, variant, notes));
        return std::pair(board, notes);
    });
    py::class_<Board>(module, "Board")
        .def("copy", [](const Board& board) { return board; })
        .def("play", [](Board& board,
                        std::string_view move) { board.push(board.position().parse_move(move)); })
        .def("undo",
             [](Board& board) {
                 if (board.ply() == 0) throw InputError("there is no move to take back");
                 board.pop();
             })
        .def("rewind", &Board::rewind)
        .def("ply", &Board::ply)
        .def("side", [](Board& board) { return board.position().side(); })
        .def("key", [](Board& board) { return board.position().key(); })
        .def("text", [](Board& board) { return board.position().text(); })
        .def("result",
             [](Board& board) -> std::optional<int> {
                 const auto result = board.result();
                 return result ? std::optional(static_cast<int>(*result)) : std::nullopt;
             })
        .def("legal_moves",
             [](Board& board) { return names_of(board.position(), board.legal_moves()); })
        .def("candidates",
             [](Board& board) { return names_of(board.position(), board.candidates()); })
        .def("parse_move",
             [](Board& board, std::string_view move) { return board.position().parse_move(move); })
        .def("format_line",
             [](Board& board, const std::vector<Move>& line) {
                 G position = board.position();
                 std::vector<std::string> names;
                 for (const Move move : line) {
                     names.push_back(position.format_move(move));
                     position.make(move);
                 }
                 return names;
             })
        .def("perft",
             [](Board& board, int depth, const Flag& cancel) {
                 G position = board.position();
                 const py::gil_scoped_release released;
                 return perft(position, depth, cancel);
             })
        .def("model_inputs", [](Board& board) {
            Batch batch;
            batch.add(board.position(), board.legal_moves());
            return batch_arrays(batch);
        });
}

/// As a line without moves.
template <Game G>
Line static_eval(const Player& player, const TreeBoard<G>& board) {
    alphabeta::TranspositionTable unused;
    const auto evaluator = player.make_evaluator<G>();
    const auto pvs = std::make_unique<typename Tactics<G>::Pvs>(unused, *evaluator, player);
    pvs->set_root(board, {}, {});
    return {.moves = {}, .value = pvs->evaluate(), .proof = {}};
}

template <Game G>
void bind_game(py::module_& module) {
    module.attr("shape") = Features<G>::kShape;
    module.attr("has_solver") = HasSolver<G>;
    module.attr("has_exact_solver") = HasExactSolver<G>;
    module.attr("has_alpha_beta") = HasAlphaBeta<G>;
    module.attr("has_rare_starts") = HasRareStarts<G>;
    module.attr("has_candidates") = HasCandidates<G>;
    bind_board<G>(module);
    if constexpr (HasAlphaBeta<G>) {
        module.attr("margins") = Tactics<G>::Pvs::default_margins();
        module.def("static_eval", &static_eval<G>, WithoutGil());
    }
    module.def(
        "evaluate",
        [](const Player& player, TreeBoard<G> board) {
            const auto [value, logits] = evaluate_once(player, board);
            return std::pair(std::tuple(value.win(), value.draw, value.loss()), logits);
        },
        WithoutGil());
    module.def("exercise_evaluator", &exercise_evaluator<G>, WithoutGil());

    py::class_<GameSearcher<G>>(module, "Searcher", py::release_gil_before_calling_cpp_dtor())
        .def(py::init([](const Player& player, int threads, std::size_t bytes) {
            const py::gil_scoped_release released;
            return std::make_unique<GameSearcher<G>>(player, threads, bytes);
        }))
        .def("clear", &GameSearcher<G>::clear, WithoutGil())
        .def("start", &GameSearcher<G>::start, WithoutGil())
        .def("stop", &GameSearcher<G>::stop, WithoutGil())
        .def("ponder_hit", &GameSearcher<G>::ponder_hit, WithoutGil())
        .def("wait", &GameSearcher<G>::wait, WithoutGil())
        .def("report", &GameSearcher<G>::report, WithoutGil());

    py::class_<SelfPlay<G>>(module, "SelfPlay")
        .def(py::init<const Player&, const SelfPlaySettings&, std::uint64_t>())
        .def("play", &SelfPlay<G>::play, WithoutGil())
        .def("advance", &SelfPlay<G>::advance, WithoutGil())
        .def("board", &SelfPlay<G>::board);

    py::class_<GatingMatch<G>>(module, "GatingMatch")
        .def(py::init<const Player&, const Player&, Method, int, std::string>())
        .def("play_pair", &GatingMatch<G>::play_pair, WithoutGil());
}

}  // namespace

void bind_games(py::module_& module) {
    const py::dict games;
    for_each_game([&]<class G>(std::type_identity<G> game) {
        const std::string name(G::kName);
        py::module_ submodule = module.def_submodule(name.c_str());
        bind_game<G>(submodule);
        if constexpr (requires { bind_own(submodule, game); }) bind_own(submodule, game);
        games[name.c_str()] = submodule;
    });
    for_each_game<OtherGames>([&]<class G>(std::type_identity<G> game) {
        py::module_ submodule = module.def_submodule(std::string(G::kName).c_str());
        bind_own(submodule, game);
    });
    module.attr("games") = games;
}

}  // namespace pyengines::bindings
