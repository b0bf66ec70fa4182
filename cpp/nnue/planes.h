// A position as a dense picture, and its moves as numbers, for nets that users bring.
#pragma once

#include "nnue/features.h"

namespace pyengines {

struct PlaneShape {
    int height;
    int width;
    int planes;
    int actions;

    int size() const { return height * width * planes; }
    bool operator==(const PlaneShape&) const = default;
};

/// Users' nets depend on these, so none ever changes. A game that does not specialise it gets its
/// own net's inputs and outputs.
template <Game G>
struct Planes {
    static constexpr FeatureShape kOwn = Features<G>::kShape;
    static_assert(!kOwn.has_cells, "such inputs are not laid out in planes");

    static PlaneShape shape(const G& /*position*/) {
        return {kOwn.height, kOwn.width, kOwn.input_planes, kOwn.move_outputs()};
    }

    /// By rows, then columns, then planes, as the side to move sees them. `out` is all zeros.
    static void write(const G& position, float* out) {
        FeatureList active;
        Features<G>::active(position, position.side(), active);
        const int cells = kOwn.height * kOwn.width;
        for (const int input : active) out[input % cells * kOwn.input_planes + input / cells] = 1;
    }

    /// No other legal move has the same.
    static int action(const G& position, Move move) {
        typename G::MoveList moves;
        moves.push_back(move);
        PolicyIndices indices;
        Features<G>::describe(position, moves, &indices);
        return indices.outputs[0];
    }
};

}  // namespace pyengines
