#pragma once

#include <memory>

#include "games/connect4/search/book.h"
#include "search/eval_queue.h"

namespace pyengines::connect4 {

/// What only a Connect4 player has; see `Player::own`.
struct Settings {
    std::shared_ptr<const Book> book;

    /// Alpha4's split model answers only priors from the player's queue, and has these two as well.
    std::shared_ptr<EvalQueue> value_queue;
    std::shared_ptr<EvalQueue> rollout_queue;
    /// The rollout's share of a leaf's value.
    float rollout_mix = 0;
    float rollout_temperature = 1;
};

}  // namespace pyengines::connect4
