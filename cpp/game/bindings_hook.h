// Lets a game's header declare its own bindings without including pybind11:
//
//     void bind_own(pybind11::module_& game, std::type_identity<Position>);
//
// If the game's namespace has that function, it is given the game's submodule.
#pragma once

#include <type_traits>

namespace pybind11 {
class module_;
}  // namespace pybind11
