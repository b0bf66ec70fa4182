// What patches and windows share.
#pragma once

#include "games/hatetris/stack.h"

namespace pyengines::hatetris {

/// A range of rows, counted from the bottom. Those below 0 are under the floor.
struct Band {
    int first;
    int end;
};

/// No well has more active inputs.
inline constexpr int kMostActive = 1024;

}  // namespace pyengines::hatetris
