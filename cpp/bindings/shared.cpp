#include "bindings/bindings.h"
#include "search/probes.h"
#include "search/report.h"
#include "training/self_play.h"

namespace pyengines::bindings {
namespace {

std::optional<Batch> take(EvalQueue& queue, int positions, double patience) {
    const py::gil_scoped_release released;
    Batch batch;
    const bool open = queue.take(batch, positions, std::chrono::duration<double>(patience));
    return open ? std::optional(std::move(batch)) : std::nullopt;
}

template <class Net>
void bind_network(py::module_& module, const char* name) {
    py::class_<Net, std::shared_ptr<Net>>(module, name)
        .def(py::init(
            [](std::string_view weights, const FeatureShape& shape, const nnue::Widths& widths) {
                const std::span bytes(reinterpret_cast<const std::uint8_t*>(weights.data()),
                                      weights.size());
                return std::make_shared<Net>(bytes, shape, widths);
            }));
}

void bind_nets(py::module_& module) {
    module.attr("ACTIVATION_ONE") = nnue::kActivationOne;
    module.attr("WEIGHT_ONE") = nnue::kWeightOne;
    module.attr("POLICY_ONE") = nnue::kPolicyOne;
    module.attr("POLICY_CEILING") = nnue::kPolicyCeiling;
    module.attr("MOVE_FEATURE_ONE") = nnue::kMoveFeatureOne;
    module.attr("CELLS_PER_POOL") = nnue::kCellsPerPool;
    module.attr("INPUTS_PER_CELL") = nnue::kInputsPerCell;
    module.attr("GRID_STRIDE") = nnue::kGridStride;
    module.attr("GRID_SLOTS") = nnue::kGridSlots;
    module.attr("REGIONS") = nnue::kRegions;
    module.attr("MIXING_ONE") = nnue::kMixingOne;
    module.attr("FAR_LOGIT") = kFarLogit;
    module.def("kernels", [] {
        std::vector<std::string> names;
        for (const auto* kernels : nnue::available_kernels()) names.emplace_back(kernels->name);
        return names;
    });

    py::class_<FeatureShape>(module, "FeatureShape")
        .def_readonly("version", &FeatureShape::version)
        .def_readonly("height", &FeatureShape::height)
        .def_readonly("width", &FeatureShape::width)
        .def_readonly("input_planes", &FeatureShape::input_planes)
        .def_readonly("move_planes", &FeatureShape::move_planes)
        .def_readonly("move_features", &FeatureShape::move_features)
        .def_readonly("buckets", &FeatureShape::buckets)
        .def_readonly("has_cells", &FeatureShape::has_cells)
        .def_readonly("threat_inputs", &FeatureShape::threat_inputs)
        .def_readonly("extra_bases", &FeatureShape::extra_bases)
        .def_property_readonly("inputs", &FeatureShape::inputs)
        .def_property_readonly("move_outputs", &FeatureShape::move_outputs);

    bind_network<nnue::Network>(module, "Network");
    bind_network<nnue::CellNetwork>(module, "CellNetwork");

    py::class_<EvalQueue, std::shared_ptr<EvalQueue>>(module, "EvalQueue")
        .def(py::init<bool>())
        .def(
            "take",
            [](EvalQueue& queue, int positions, double patience) -> std::optional<py::dict> {
                const auto batch = take(queue, positions, patience);
                return batch ? std::optional(batch_arrays(*batch)) : std::nullopt;
            },
            py::arg(), py::arg() = 0)
        .def("answer",
             [](EvalQueue& queue, const Array<float>& values, const Array<float>& moves) {
                 queue.answer(as_span(values), as_span(moves));
             })
        .def("close", &EvalQueue::close);
}

void bind_search(py::module_& module) {
    py::class_<SearchParameters> parameters(module, "SearchParameters");
#define PYENGINES_BIND(name, value) parameters.def_readwrite(#name, &SearchParameters::name);
    PYENGINES_SEARCH_PARAMETERS(PYENGINES_BIND)
#undef PYENGINES_BIND

    py::class_<Player>(module, "Player")
        .def(py::init())
        .def(py::init<const Player&>())
        .def_readwrite("network", &Player::network)
        .def_readwrite("cell_network", &Player::cell_network)
        .def_readwrite("queue", &Player::queue)
        .def_readwrite("transpositions", &Player::transpositions)
        .def_readwrite("candidates", &Player::candidates)
        .def_readwrite("batch_size", &Player::batch_size)
        .def_readwrite("tactics", &Player::tactics)
        .def_readwrite("parameters", &Player::parameters)
        .def_readwrite("margins", &Player::margins)
        .def_property(
            "kernel", [](const Player& player) { return player.kernels->name; },
            [](Player& player, std::string_view name) {
                player.kernels = &nnue::find_kernels(name);
            });

    module.def("exercise_kernels", &exercise_kernels, WithoutGil());

    py::class_<TimeControl>(module, "TimeControl")
        .def_readwrite("move_time", &TimeControl::move_time)
        .def_readwrite("remaining", &TimeControl::remaining)
        .def_readwrite("increment", &TimeControl::increment)
        .def_readwrite("moves_to_go", &TimeControl::moves_to_go)
        .def_readwrite("overhead", &TimeControl::overhead);

    py::enum_<Method>(module, "Method")
        .value("mcts", Method::kMcts)
        .value("alphabeta", Method::kAlphaBeta);

    py::class_<SearchLimits>(module, "SearchLimits")
        .def(py::init())
        .def_readwrite("time", &SearchLimits::time)
        .def_readwrite("nodes", &SearchLimits::nodes)
        .def_readwrite("method", &SearchLimits::method)
        .def_readwrite("depth", &SearchLimits::depth)
        .def_readwrite("win_plies", &SearchLimits::win_plies)
        .def_readwrite("infinite", &SearchLimits::infinite)
        .def_readwrite("ponder", &SearchLimits::ponder)
        .def_readwrite("moves", &SearchLimits::moves)
        .def_readwrite("lines", &SearchLimits::lines)
        .def_readwrite("temperature", &SearchLimits::temperature)
        .def_readwrite("prior_visits", &SearchLimits::prior_visits)
        .def_readwrite("handicapped", &SearchLimits::handicapped)
        .def_readwrite("seed", &SearchLimits::seed);

    py::class_<Line>(module, "Line")
        .def_readonly("moves", &Line::moves)
        .def_readonly("proven", &Line::proven)
        .def_readonly("visits", &Line::visits)
        .def_readonly("prior", &Line::prior)
        .def_property_readonly("bound",
                               [](const Line& line) -> std::optional<std::string> {
                                   if (line.bound == ScoreBound::kExact) return std::nullopt;
                                   return line.bound == ScoreBound::kLower ? "lower" : "upper";
                               })
        .def_property_readonly("score", [](const Line& line) { return line.value.score; })
        .def_property_readonly("chances",
                               [](const Line& line) {
                                   const Value value = line.value.bounded();
                                   return std::tuple(value.win(), value.draw, value.loss());
                               })
        .def_property_readonly("proof", [](const Line& line) -> std::optional<std::pair<int, int>> {
            if (!line.proof) return std::nullopt;
            return std::pair(int{line.proof.is_win()} - int{line.proof.is_loss()},
                             line.proof.plies());
        });

    py::class_<Report>(module, "Report")
        .def_readonly("lines", &Report::lines)
        .def_readonly("nodes", &Report::nodes)
        .def_readonly("seconds", &Report::seconds)
        .def_readonly("depth", &Report::depth)
        .def_readonly("seldepth", &Report::seldepth)
        .def_readonly("hashfull", &Report::hashfull)
        .def_readonly("tablebase_hits", &Report::tablebase_hits)
        .def_readonly("notes", &Report::notes);
}

void bind_self_play(py::module_& module) {
    py::class_<GumbelSettings>(module, "GumbelSettings")
        .def_readwrite("playouts", &GumbelSettings::playouts);

    py::class_<SelfPlaySettings>(module, "SelfPlaySettings")
        .def(py::init())
        .def_readwrite("search", &SelfPlaySettings::search)
        .def_readwrite("alpha_beta_share", &SelfPlaySettings::alpha_beta_share)
        .def_readwrite("nodes", &SelfPlaySettings::nodes)
        .def_readwrite("ending_share", &SelfPlaySettings::ending_share)
        .def_readwrite("odds_share", &SelfPlaySettings::odds_share)
        .def_readwrite("random_plies", &SelfPlaySettings::random_plies)
        .def_readwrite("noisy_plies", &SelfPlaySettings::noisy_plies)
        .def_readwrite("late_noise", &SelfPlaySettings::late_noise)
        .def_readwrite("opening_tries", &SelfPlaySettings::opening_tries)
        .def_readwrite("variant", &SelfPlaySettings::variant);

    py::class_<PlayedGames>(module, "PlayedGames")
        .def_property_readonly("records",
                               [](const PlayedGames& games) {
                                   return py::bytes(
                                       reinterpret_cast<const char*>(games.records.data()),
                                       games.records.size());
                               })
        .def_readonly("positions", &PlayedGames::positions)
        .def_readonly("playouts", &PlayedGames::playouts)
        .def_readonly("hashes", &PlayedGames::hashes)
        .def_readonly("results", &PlayedGames::results);
}

}  // namespace

py::dict batch_arrays(const Batch& batch) {
    using namespace py::literals;
    return py::dict(
        "inputs"_a = as_array(batch.inputs), "input_owners"_a = as_array(batch.input_owners),
        "buckets"_a = as_array(batch.buckets),
        "moves"_a = as_array(batch.moves).reshape({-1, Batch::kMoveColumns}),
        "move_owners"_a = as_array(batch.move_owners), "codes"_a = as_array(batch.codes),
        "packed"_a = py::array_t<std::uint8_t>(std::ssize(batch.packed), batch.packed.data()),
        "cells"_a = as_array(batch.cells).reshape({-1, 2}));
}

void bind_shared(py::module_& module) {
    py::class_<Flag>(module, "Flag")
        .def(py::init())
        .def("set", [](Flag& flag) { flag = true; })
        .def("is_set", [](const Flag& flag) { return flag.load(); });
    bind_nets(module);
    bind_search(module);
    bind_self_play(module);
}

}  // namespace pyengines::bindings
