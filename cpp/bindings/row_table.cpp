#include "nnue/row_table.h"

#include "bindings/bindings.h"

namespace pyengines::bindings {
namespace {

using nnue::RowTable;
template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> view(const Array<T>& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

/// A new array that `fill` writes without the GIL.
template <class Fill>
Array<float> filled(std::size_t rows, std::size_t width, Fill fill) {
    Array<float> array({rows, width});
    const std::span<float> numbers(array.mutable_data(), rows * width);
    {
        const py::gil_scoped_release released;
        fill(numbers);
    }
    return array;
}

}  // namespace

void bind_row_table(py::module_& module) {
    using Indices = Array<std::int32_t>;
    py::class_<RowTable>(module, "RowTable")
        .def(py::init([](const Array<float>& weights, float limit) {
            return std::make_unique<RowTable>(view(weights), weights.shape(1), limit);
        }))
        .def("sums",
             [](const RowTable& table, const Indices& inputs, const Indices& owners,
                std::size_t samples) {
                 const RowTable::Active active{view(inputs), view(owners)};
                 return filled(samples, table.width(), [&](auto sums) { table.sum(active, sums); });
             })
        .def("descend",
             [](RowTable& table, const Indices& inputs, const Indices& owners,
                const Array<float>& slopes, float rate) {
                 const RowTable::Active active{view(inputs), view(owners)};
                 const auto numbers = view(slopes);
                 const py::gil_scoped_release released;
                 table.descend(active, numbers, rate);
             })
        .def("weights", [](const RowTable& table) {
            return filled(table.rows(), table.width(), [&](auto out) { table.copy_to(out); });
        });
}

}  // namespace pyengines::bindings
