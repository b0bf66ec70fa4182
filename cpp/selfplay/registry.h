// The two-player games. A game listed here gets search, training and the conformance tests.
#pragma once

#include <type_traits>

#include "tactics/chess/tactics.h"
#include "tactics/connect4/tactics.h"
#include "tactics/gomoku/tactics.h"

namespace pyengines {

/// Calls `action(std::type_identity<G>())` for each game.
template <class Action>
void for_each_game(Action action) {
    action(std::type_identity<chess::Position>());
    action(std::type_identity<connect4::Position>());
    action(std::type_identity<gomoku::Position>());
}

}  // namespace pyengines
