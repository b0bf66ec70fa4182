// What every file of bindings uses. Only such files may include it.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <atomic>
#include <span>

namespace pyengines {

namespace py = pybind11;

using WithoutGil = py::call_guard<py::gil_scoped_release>;
using Flag = std::atomic<bool>;
template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

inline py::array_t<std::int32_t> as_array(const std::vector<std::int32_t>& numbers) {
    return py::array_t<std::int32_t>(static_cast<py::ssize_t>(numbers.size()), numbers.data());
}

template <class T>
std::span<const T> as_span(const Array<T>& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

/// From packed positions that follow one another.
template <class Position>
std::vector<Position> unpacked(const Array<std::uint8_t>& packed) {
    std::vector<Position> positions;
    typename Position::Packed one;
    for (auto bytes = as_span(packed); bytes.size() >= one.size();
         bytes = bytes.subspan(one.size())) {
        std::copy_n(bytes.begin(), one.size(), one.begin());
        positions.push_back(Position::unpack(one));
    }
    return positions;
}

}  // namespace pyengines
