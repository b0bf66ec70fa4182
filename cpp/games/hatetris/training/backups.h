// Training targets for the wells that a beam passes through.
#pragma once

#include "games/hatetris/search/beam.h"

namespace pyengines::hatetris {

/// What each wasted row takes from a value of 1.
inline constexpr float kRowCost = 0.125F;

/// A value is the discounted mean of the waste to come. Once the game is over, every row is waste.
struct BackupSettings {
    int depth = 40;
    float discount = 0.98F;
    /// The share of a well's label, rather than of the net's opinion, that its parents take.
    float trace = 0.8F;
    /// In rows; a buried row is 1.
    float open_row_waste = 0.1F;
    float extra_gap_waste = 1;
};

struct Labelled {
    Well well;
    float label;
};

/// Runs a beam from each start. The beam's threads share the starts, and do not change the result.
std::vector<Labelled> back_up_beams(const Geometry& geometry, std::span<const Well> starts,
                                    const BeamSettings& beam, const BackupSettings& settings);

/// A label for each well of one game, in hindsight: the only buried rows that count are those
/// that the game never changes again. It is only one way to play, so a well whose `value` is above
/// its label passes half of the difference back.
std::vector<float> back_up_game(const Geometry& geometry, std::span<const Well> wells,
                                std::span<const float> values, const BackupSettings& settings);

}  // namespace pyengines::hatetris
