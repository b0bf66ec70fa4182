#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>
#include <span>

#include "nnue/batch.h"

namespace pyengines::bindings {

namespace py = pybind11;

using WithoutGil = py::call_guard<py::gil_scoped_release>;
using Flag = std::atomic<bool>;
template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

/// The classes that every game shares.
void bind_shared(py::module_& module);
void bind_descent(py::module_& module);
/// One submodule for each game, listed in `module.games`.
void bind_games(py::module_& module);
/// These add what only one game has to its submodule.
void bind_connect4(py::module_& module);
void bind_gomoku(py::module_& module);
/// The submodule `hatetris`.
void bind_hatetris(py::module_& module);

inline py::array_t<std::int32_t> as_array(const std::vector<std::int32_t>& numbers) {
    return py::array_t<std::int32_t>(static_cast<py::ssize_t>(numbers.size()), numbers.data());
}

template <class T>
std::span<const T> as_span(const Array<T>& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

/// A SavedModel's inputs, by name.
py::dict batch_arrays(const Batch& batch);

}  // namespace pyengines::bindings
