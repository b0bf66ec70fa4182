// What a net of pieces and squares takes longest to learn: who attacks what, how safe the kings
// are, the balance of material, and how far passed pawns can get.
#pragma once

#include "games/chess/position.h"
#include "nnue/features.h"

namespace pyengines::chess {

inline constexpr int kThreatInputs = 3193;

/// Adds the position's threat inputs, as the side to move sees them, numbered from `first`.
void find_threat_inputs(const Position& position, int first, FeatureList& out);

}  // namespace pyengines::chess
