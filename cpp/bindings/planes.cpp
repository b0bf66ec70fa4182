#include "nnue/planes.h"

#include <numeric>

#include "bindings/bindings.h"
#include "bindings/registry.h"
#include "search/probes.h"

namespace pyengines::bindings {
namespace {

template <class T>
py::array_t<T> zeros(std::vector<py::ssize_t> shape) {
    py::array_t<T> array(std::move(shape));
    std::fill_n(array.mutable_data(), array.size(), T{});
    return array;
}

/// Takes at least one.
template <Game G>
PlaneShape common_shape(std::span<const G> positions) {
    const PlaneShape shape = Planes<G>::shape(positions.front());
    for (const G& position : positions) {
        if (Planes<G>::shape(position) != shape) {
            throw InputError("the boards of one batch must be of one size");
        }
    }
    return shape;
}

template <Game G>
py::array_t<float> planes_of(std::span<const G> positions) {
    const PlaneShape shape = common_shape(positions);
    auto planes = zeros<float>({std::ssize(positions), shape.height, shape.width, shape.planes});
    for (float* out = planes.mutable_data(); const G& position : positions) {
        Planes<G>::write(position, out);
        out += shape.size();
    }
    return planes;
}

template <Game G>
py::array_t<bool> masks_of(std::span<const G> positions) {
    const int actions = common_shape(positions).actions;
    auto masks = zeros<bool>({std::ssize(positions), actions});
    typename G::MoveList legal;
    for (bool* out = masks.mutable_data(); const G& position : positions) {
        position.legal_moves(legal);
        for (const Move move : legal) out[Planes<G>::action(position, move)] = true;
        out += actions;
    }
    return masks;
}

template <Game G>
Move move_of(TreeBoard<G>& board, int action) {
    const G& position = board.position();
    if constexpr (requires { Planes<G>::legal_move(position, action); }) {
        if (const auto move = Planes<G>::legal_move(position, action)) return *move;
    } else {
        for (const Move move : board.legal_moves()) {
            if (Planes<G>::action(position, move) == action) return move;
        }
    }
    throw InputError("the action " + std::to_string(action) + " is not legal here");
}

/// Writes each board's value, and its policy too unless `policies` has no columns.
template <Game G>
void evaluate_into(const Player& player, const std::vector<TreeBoard<G>*>& boards,
                   Array<float>& values, Array<float>& policies) {
    auto value_of = values.mutable_unchecked<1>();
    auto policy_of = policies.mutable_unchecked<2>();
    const py::gil_scoped_release released;
    const bool with_policy = policy_of.shape(1) > 0;
    const auto all = evaluate_all<G>(player, boards, with_policy);
    std::span logits(all.logits);
    for (py::ssize_t index = 0; index < std::ssize(boards); ++index) {
        TreeBoard<G>& board = *boards[index];
        const auto result = board.result();
        value_of(index) = result ? static_cast<float>(*result) : all.values[index].bounded().score;
        if (!with_policy) continue;
        const auto legal = board.legal_moves();
        if (legal.empty()) continue;
        const auto own = logits.first(legal.size());
        const auto weight = [top = std::ranges::max(own)](float it) { return std::exp(it - top); };
        const float total =
            std::transform_reduce(own.begin(), own.end(), 0.0F, std::plus(), weight);
        for (int i = 0; i < legal.size(); ++i) {
            policy_of(index, Planes<G>::action(board.position(), legal[i])) =
                weight(own[i]) / total;
        }
        logits = logits.subspan(legal.size());
    }
}

template <Game G>
void bind_for_boards(py::module_& game) {
    using Board = TreeBoard<G>;
    py::class_<Board>(game.attr("Board"))
        .def("plane_shape",
             [](Board& board) {
                 const PlaneShape shape = Planes<G>::shape(board.position());
                 return std::tuple(shape.height, shape.width, shape.planes, shape.actions);
             })
        .def("planes", [](Board& board) { return planes_of<G>({&board.position(), 1}); })
        .def("action_masks", [](Board& board) { return masks_of<G>({&board.position(), 1}); })
        .def("legal_actions",
             [](Board& board) {
                 const auto legal = board.legal_moves();
                 const auto action = [&position = board.position()](Move move) {
                     return Planes<G>::action(position, move);
                 };
                 return interned_list<std::identity>(legal | std::views::transform(action));
             })
        .def("action_of",
             [](Board& board, std::string_view move) {
                 return Planes<G>::action(board.position(), board.position().parse_move(move));
             })
        .def("move_of",
             [](Board& board, int action) {
                 return board.position().format_move(move_of(board, action));
             })
        .def("play_action", [](Board& board, int action) { board.push(move_of(board, action)); });
    game.def("evaluate_into", &evaluate_into<G>, py::arg(), py::arg(), py::arg().noconvert(),
             py::arg().noconvert());
}

/// Packed positions and their moves, for a net of planes. One call gives all, since unpacking
/// takes most of the time.
template <Game G>
py::dict as_planes(const Array<std::uint8_t>& packed, const Array<std::int32_t>& codes,
                   const Array<std::int32_t>& owners, bool with_masks) {
    const std::vector<G> positions = unpacked<G>(packed);
    std::vector<std::int32_t> actions(codes.size());
    std::ranges::transform(
        as_span(codes), as_span(owners), actions.begin(), [&](int code, int owner) {
            return Planes<G>::action(positions.at(owner), static_cast<Move>(code));
        });
    py::dict arrays(py::arg("planes") = planes_of<G>(positions),
                    py::arg("actions") = as_array(actions));
    if (with_masks) arrays["action_mask"] = masks_of<G>(positions);
    return arrays;
}

template <Game G>
void bind_for_packed(py::module_& game) {
    using Packed = Array<std::uint8_t>;
    game.def("as_planes", &as_planes<G>);
    game.def("plane_shapes", [](const Packed& packed) {
        std::vector<std::int32_t> sizes;
        for (const G& position : unpacked<G>(packed)) {
            const auto [height, width, planes, actions] = Planes<G>::shape(position);
            sizes.insert(sizes.end(), {height, width, planes, actions});
        }
        return as_array(sizes).reshape({-1, 4});
    });
}

}  // namespace

void bind_planes(py::module_& module) {
    for_each_game([&]<class G>(std::type_identity<G>) {
        py::module_ game = module.attr(std::string(G::kName).c_str());
        bind_for_boards<G>(game);
        bind_for_packed<G>(game);
    });
}

}  // namespace pyengines::bindings
