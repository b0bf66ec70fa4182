// All that the shared code needs of chess.
#pragma once

#include "game/bindings_hook.h"
#include "games/chess/nnue/planes.h"
#include "games/chess/search/tactics.h"

namespace pyengines::chess {

void bind_own(pybind11::module_& game, std::type_identity<Position>);

}  // namespace pyengines::chess
