// All that the shared code needs of Gomoku.
#pragma once

#include "game/bindings_hook.h"
#include "games/gomoku/nnue/planes.h"
#include "games/gomoku/search/tactics.h"

namespace pyengines::gomoku {

void bind_own(pybind11::module_& game, std::type_identity<Position>);

}  // namespace pyengines::gomoku
