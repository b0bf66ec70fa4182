// What a net sees of a game. Engine and trainer both get their inputs from here.
#pragma once

#include <array>
#include <cstdint>

#include "game/game.h"
#include "nnue/value.h"

namespace pyengines {

/// Inputs and move outputs are numbered plane * height * width + cell, so a convolutional net can
/// use the same numbers as a sparse one.
struct FeatureShape {
    /// Raised whenever a number changes its meaning; nets record it.
    int version;
    int height;
    int width;
    int input_planes;
    int move_planes;
    int move_features;
    /// Each bucket of positions has its own value head.
    int buckets;
    /// Whether the net is a CellNetwork, whose inputs are not laid out in planes.
    bool has_cells = false;
    /// Whether the net sees no difference under the game's symmetries, so that training needs none.
    bool is_symmetric = false;
    /// Further inputs, numbered after the planes. More may be added under the same version.
    int threat_inputs = 0;
    /// The same for a CellNetwork, whose planes end with a base input for each bucket. These are
    /// further ones, for the first buckets in turn. A net that lacks one uses its bucket's.
    int extra_bases = 0;

    constexpr int first_threat_input() const { return input_planes * height * width; }
    constexpr int inputs() const { return first_threat_input() + threat_inputs + extra_bases; }
    constexpr int move_outputs() const { return move_planes * height * width; }
};

/// A move's logit is the sum of two outputs of the net and one learned number for each move
/// feature.
struct PolicyIndices {
    std::array<std::uint16_t, 2> outputs;
    std::array<std::uint16_t, 3> move_features;
};

using FeatureList = SmallList<std::uint16_t, 144>;

/// Specialised by each game, with these static members:
///
///     kShape
///     active(position, side, out) the inputs that are on, as `side` sees the board
///     bucket(position)
///     describe(position, moves, out)
///     builtin_value(position), builtin_logit(features)    a simple player that needs no net
///
/// and, if a move changes few inputs:
///
///     orientation(position, side)   inputs can be updated only while this stays the same
///     changes(delta, side, orientation, added, removed)    at most kMostChanges of each
///
/// and, if the shape has threat inputs:
///
///     threat_inputs(position, out)        inputs found afresh in each position, for the mover's
///     perspective alone
///
/// A game whose board has no fixed size has these in place of `active`:
///
///     Cells                       a set of cells, whose codes are those of the moves there
///     slot(cell), board_size(position)     see cell_grid.h
///     cells(position)             those that the net looks at
///     cell_inputs(position, cells, out)    kInputsPerCell for each, as the side to move sees them
///     base_input(position)        one more, which all the cells share
///     touch(delta, cells)         adds the cells whose inputs a move can change
///
/// A move's outputs are then its cell's slot, and 1 if the net does not look at that cell.
template <Game G>
struct Features;

template <class G>
concept Incremental = requires { &Features<G>::changes; };

template <class G>
concept HasThreatInputs = Features<G>::kShape.threat_inputs > 0;

template <class G>
concept HasCells = Features<G>::kShape.has_cells;

inline constexpr int kMostChanges = 2;
/// The logit of a move outside the cells.
inline constexpr float kFarLogit = -20;

}  // namespace pyengines
