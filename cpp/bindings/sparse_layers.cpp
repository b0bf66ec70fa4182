// The parts of gradient descent that TensorFlow does too slowly on a CPU.
#include <memory>

#include "bindings/bindings.h"
#include "training/cell_batch.h"
#include "training/row_pairs.h"
#include "training/row_table.h"

namespace pyengines::bindings {
namespace {

using nnue::RowTable;

/// A new array of zeros that `fill` writes without the GIL. It starts on a cache line: that is
/// faster to write, and TensorFlow then takes it without a copy.
template <class Fill>
Array<float> filled(std::size_t rows, std::size_t width, Fill fill) {
    Array<float> room(static_cast<py::ssize_t>(rows * width + kCacheLine / sizeof(float)));
    void* start = room.mutable_data();
    auto bytes = static_cast<std::size_t>(room.nbytes());
    std::align(kCacheLine, rows * width * sizeof(float), start, bytes);
    const std::span<float> numbers(static_cast<float*>(start), rows * width);
    {
        const py::gil_scoped_release released;
        std::ranges::fill(numbers, 0.0F);
        fill(numbers);
    }
    return Array<float>({rows, width}, numbers.data(), room);
}

using Floats = Array<float>;
using Indices = Array<std::int32_t>;

nnue::CellBatch cells_of(const Floats& weights, const Indices& inputs, const Indices& owners,
                         std::size_t positions) {
    return {as_span(weights), static_cast<std::size_t>(weights.shape(1)), as_span(inputs),
            as_span(owners), positions};
}

void require_size(const Floats& array, std::size_t size) {
    if (as_span(array).size() != size) throw InputError("an array does not fit the cells");
}

void bind_cells(py::module_& module) {
    module.def("pool_cells", [](const Floats& weights, const Indices& inputs, const Indices& owners,
                                const Floats& scales, std::size_t positions) {
        const auto cells = cells_of(weights, inputs, owners, positions);
        require_size(scales, cells.size());
        return filled(positions, weights.shape(1),
                      [&](auto out) { cells.pool(as_span(scales), out); });
    });
    module.def("project_cells", [](const Floats& weights, const Indices& inputs,
                                   const Indices& owners, const Floats& vectors) {
        const auto cells = cells_of(weights, inputs, owners, vectors.shape(0));
        require_size(vectors, vectors.shape(0) * weights.shape(1));
        return filled(cells.size(), 1, [&](auto out) { cells.project(as_span(vectors), out); });
    });
    module.def("differentiate_cells",
               [](const Floats& weights, const Indices& inputs, const Indices& owners,
                  const Floats& scales, const Floats& vectors) {
                   const auto cells = cells_of(weights, inputs, owners, vectors.shape(0));
                   require_size(scales, cells.size());
                   require_size(vectors, vectors.shape(0) * weights.shape(1));
                   return filled(weights.shape(0), weights.shape(1), [&](auto out) {
                       cells.differentiate(as_span(scales), as_span(vectors), out);
                   });
               });
}

void bind_row_pairs(py::module_& module) {
    module.def("add_rows", [](const Floats& first, const Indices& firsts, const Indices& seconds,
                              const Floats& scales, std::size_t rows) {
        const nnue::RowPairs pairs(as_span(firsts), as_span(seconds), first.shape(1));
        return filled(rows, first.shape(1),
                      [&](auto out) { pairs.add(as_span(first), as_span(scales), out); });
    });
    module.def("dot_rows", [](const Floats& first, const Indices& firsts, const Floats& second,
                              const Indices& seconds) {
        const nnue::RowPairs pairs(as_span(firsts), as_span(seconds), first.shape(1));
        return filled(as_span(firsts).size(), 1,
                      [&](auto out) { pairs.dot(as_span(first), as_span(second), out); });
    });
}

void bind_row_table(py::module_& module) {
    py::class_<RowTable>(module, "RowTable")
        .def(py::init([](const Array<float>& weights, float limit) {
            return std::make_unique<RowTable>(as_span(weights), weights.shape(1), limit);
        }))
        .def("sums",
             [](const RowTable& table, const Indices& inputs, const Indices& owners,
                std::size_t samples) {
                 const RowTable::Active active{as_span(inputs), as_span(owners)};
                 return filled(samples, table.width(), [&](auto sums) { table.sum(active, sums); });
             })
        .def("descend",
             [](RowTable& table, const Indices& inputs, const Indices& owners,
                const Array<float>& gradients, float rate) {
                 const RowTable::Active active{as_span(inputs), as_span(owners)};
                 const auto numbers = as_span(gradients);
                 const py::gil_scoped_release released;
                 table.descend(active, numbers, rate);
             })
        .def("weights", [](const RowTable& table) {
            return filled(table.rows(), table.width(), [&](auto out) { table.copy_to(out); });
        });
}

}  // namespace

void bind_sparse_layers(py::module_& module) {
    bind_cells(module);
    bind_row_pairs(module);
    bind_row_table(module);
}

}  // namespace pyengines::bindings
