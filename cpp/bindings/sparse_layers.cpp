// The parts of gradient descent that TensorFlow does too slowly on a CPU.
#include <memory>

#include "bindings/bindings.h"
#include "training/mixed_cells.h"
#include "training/policy_loss.h"

namespace pyengines::bindings {
namespace {

using nnue::Bags;
using nnue::SparseLayer;
using Floats = Array<float>;
using Indices = Array<std::int32_t>;
template <class T>
using Optional = std::optional<Array<T>>;

template <class T>
std::span<const T> span_or_none(const Optional<T>& array) {
    return array ? as_span(*array) : std::span<const T>();
}

/// A new array that starts on a cache line: that is faster to write, and TensorFlow then takes it
/// without a copy.
class Output {
public:
    explicit Output(const std::vector<py::ssize_t>& shape) {
        const auto size = static_cast<std::size_t>(
            std::reduce(shape.begin(), shape.end(), py::ssize_t{1}, std::multiplies()));
        Floats room(static_cast<py::ssize_t>(size + kCacheLine / sizeof(float)));
        void* start = room.mutable_data();
        auto bytes = static_cast<std::size_t>(room.nbytes());
        std::align(kCacheLine, size * sizeof(float), start, bytes);
        numbers = {static_cast<float*>(start), size};
        array = Floats(shape, numbers.data(), room);
    }

    std::span<float> numbers;
    Floats array;
};

template <class Work>
auto without_gil(Work work) {
    const py::gil_scoped_release released;
    return work();
}

/// Bags, and the array that they point into.
struct HeldBags {
    Indices rows;
    Bags bags;
};

void bind_bags(py::module_& module) {
    py::class_<HeldBags>(module, "Bags")
        .def_static("one_each",
                    [](const Indices& rows, const Indices& owners, int groups) {
                        return HeldBags{rows, without_gil([&] {
                                            return Bags::one_each(as_span(rows), as_span(owners),
                                                                  groups);
                                        })};
                    })
        .def_static("of_size",
                    [](const Indices& rows, int size, const Indices& owners, int groups) {
                        const auto stride = static_cast<int>(rows.shape(1));
                        return HeldBags{rows, without_gil([&] {
                                            return Bags::of_size(as_span(rows), size, stride,
                                                                 as_span(owners), groups);
                                        })};
                    });
}

/// `regions` is the rows that `pool` gives for each group, if it has no scales.
template <class Layer>
py::class_<Layer> bind_passes(py::module_& module, const char* name, int regions) {
    return py::class_<Layer>(module, name)
        .def("pool",
             [regions](const Layer& layer, const HeldBags& held, const Optional<float>& scales) {
                 const Output out({held.bags.groups(), layer.width() * (scales ? 1 : regions)});
                 without_gil([&] { layer.pool(held.bags, span_or_none(scales), out.numbers); });
                 return out.array;
             })
        .def("project",
             [](const Layer& layer, const HeldBags& held, const Floats& vectors) {
                 const Output out({held.bags.size()});
                 without_gil([&] { layer.project(held.bags, as_span(vectors), out.numbers); });
                 return out.array;
             })
        .def("backward",
             [](Layer& layer, int part, const HeldBags& held, const Optional<float>& pooled,
                const Optional<float>& pooled_gradient, const Optional<float>& vectors,
                const Optional<float>& product_gradients) {
                 without_gil([&] {
                     layer.backward(part, held.bags,
                                    {span_or_none(pooled), span_or_none(pooled_gradient),
                                     span_or_none(vectors), span_or_none(product_gradients)});
                 });
             });
}

void bind_layers(py::module_& module) {
    bind_passes<SparseLayer>(module, "SparseLayer", 1)
        .def(py::init([](const Floats& weights, bool has_bias, bool is_screlu, float limit,
                         float floor, int parts, std::array<int, 3> planes,
                         std::string_view kernel) {
            const auto width = static_cast<int>(weights.shape(1));
            return std::make_unique<SparseLayer>(
                as_span(weights),
                SparseLayer::Settings{width,
                                      has_bias,
                                      is_screlu,
                                      limit,
                                      floor,
                                      parts,
                                      {planes[0], planes[1], planes[2]}},
                nnue::find_kernels(kernel));
        }))
        .def("descend", &SparseLayer::descend, WithoutGil())
        .def("weights", [](const SparseLayer& layer) {
            const Output out({layer.rows(), layer.width()});
            without_gil([&] { layer.copy_to(out.numbers); });
            return out.array;
        });
    bind_passes<nnue::MixedCells>(module, "MixedCells", nnue::kRegions)
        .def(py::init([](SparseLayer& inputs, SparseLayer& mixing, const HeldBags& held,
                         const Indices& places) {
                 return without_gil([&] {
                     return std::make_unique<nnue::MixedCells>(inputs, mixing, held.bags,
                                                               as_span(places));
                 });
             }),
             py::keep_alive<1, 2>(), py::keep_alive<1, 3>());
}

void bind_policy_loss(py::module_& module) {
    module.def("move_logits",
               [](const Indices& moves, const Indices& owners, const Floats& products,
                  const Optional<std::int32_t>& places, const Floats& biases) {
                   const Output out({owners.size()});
                   nnue::move_logits({as_span(moves), as_span(owners), 0, as_span(products),
                                      span_or_none(places), as_span(biases)},
                                     out.numbers);
                   return out.array;
               });
    module.def(
        "policy_gradients", [](const Indices& moves, const Indices& owners, const Floats& products,
                               const Optional<std::int32_t>& places, const Floats& biases,
                               int positions, const Floats& targets, float weight) {
            const Output product_gradients({products.size()});
            const Output bias_gradients({biases.size()});
            without_gil([&] {
                nnue::policy_gradients({as_span(moves), as_span(owners), positions,
                                        as_span(products), span_or_none(places), as_span(biases)},
                                       as_span(targets), weight, product_gradients.numbers,
                                       bias_gradients.numbers);
            });
            return std::pair(product_gradients.array, bias_gradients.array);
        });
}

}  // namespace

void bind_sparse_layers(py::module_& module) {
    bind_bags(module);
    bind_layers(module);
    bind_policy_loss(module);
}

}  // namespace pyengines::bindings
