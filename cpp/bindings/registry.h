// The games. No other shared code names one.
#pragma once

#include <tuple>
#include <type_traits>

#include "games/chess/game.h"
#include "games/connect4/game.h"
#include "games/gomoku/game.h"
#include "games/hatetris/game.h"

namespace pyengines {

/// Each gets both searches, training and the conformance tests.
using TwoPlayerGames = std::tuple<chess::Position, connect4::Position, gomoku::Position>;
/// These bring all their own bindings.
using OtherGames = std::tuple<hatetris::Game>;

/// Calls `action(std::type_identity<G>())` for each game.
template <class Games = TwoPlayerGames, class Action>
void for_each_game(Action action) {
    [&]<class... G>(std::type_identity<std::tuple<G...>>) {
        (action(std::type_identity<G>()), ...);
    }(std::type_identity<Games>());
}

}  // namespace pyengines
