// The inputs of Connect4's convolutional nets. Nets are stored, so a change needs a new version.
#pragma once

#include "games/connect4/position.h"

namespace pyengines::connect4 {

inline constexpr int kPlanesVersion = 1;
inline constexpr int kPlanes = 12;
inline constexpr int kPlayablePlane = 3;

/// Writes rows from the bottom, then columns, then planes.
inline void write_planes(const Position& position, float* out) {
    const int side = position.side();
    const std::array<Cells, kPlanes> planes{position.stones(side),
                                            position.stones(side ^ 1),
                                            ~position.occupied(),
                                            position.playable(),
                                            position.threats(side),
                                            position.threats(side ^ 1),
                                            position.threatening_moves(side),
                                            position.threatening_moves(side ^ 1),
                                            position.threats(side) >> 1,
                                            position.threats(side ^ 1) >> 1,
                                            side == 0 ? kOddRows : kEvenRows,
                                            kAllCells};
    for (int row = 0; row < kRows; ++row) {
        for (int column = 0; column < kColumns; ++column) {
            const int cell = kStride * column + row;
            for (const Cells plane : planes) *out++ = static_cast<float>(plane >> cell & 1);
        }
    }
}

}  // namespace pyengines::connect4
