// All that the shared code needs of Connect4.
#pragma once

#include "game/bindings_hook.h"
#include "games/connect4/nnue/planes.h"
#include "games/connect4/search/tactics.h"

namespace pyengines::connect4 {

void bind_own(pybind11::module_& game, std::type_identity<Position>);

}  // namespace pyengines::connect4
