// What every file of bindings uses. Only such files may include it.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <atomic>
#include <ranges>
#include <span>

#include "base/errors.h"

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

/// A list of `Make()(number)` for each of some small numbers. Each object is made once and kept for
/// good, since making them takes far longer than generating moves.
template <class Make, std::ranges::sized_range Numbers>
py::list interned_list(const Numbers& numbers) {
    static std::vector<py::handle> made;  // the GIL guards it
    py::list list(std::ranges::size(numbers));
    for (py::ssize_t place = 0; const std::size_t number : numbers) {
        if (number >= made.size()) made.resize(number + 1);
        if (!made[number]) made[number] = py::cast(Make()(number)).release();
        PyList_SET_ITEM(list.ptr(), place++, made[number].inc_ref().ptr());
    }
    return list;
}

/// One packed position on each row.
template <class Position>
std::vector<Position> unpacked(const Array<std::uint8_t>& array) {
    typename Position::Packed packed;
    if (array.ndim() != 2 || array.shape(1) != std::ssize(packed)) {
        throw InputError("these are not packed positions of this game");
    }
    std::vector<Position> positions;
    for (py::ssize_t row = 0; row < array.shape(0); ++row) {
        std::copy_n(array.data(row, 0), packed.size(), packed.begin());
        positions.push_back(Position::unpack(packed));
    }
    return positions;
}

}  // namespace pyengines
