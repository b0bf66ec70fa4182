// HATETRIS has one player and its own search, so the shared code needs only its bindings.
#pragma once

#include <string_view>

#include "game/bindings_hook.h"

namespace pyengines::hatetris {

struct Game {
    static constexpr std::string_view kName = "hatetris";
};

void bind_own(pybind11::module_& game, std::type_identity<Game>);

}  // namespace pyengines::hatetris
