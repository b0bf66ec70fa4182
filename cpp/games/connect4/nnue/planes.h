// Connect4 for users' nets. The top row is the first.
#pragma once

#include "games/connect4/nnue/features.h"
#include "nnue/planes.h"

namespace pyengines {

template <>
struct Planes<connect4::Position> {
    static PlaneShape shape(const connect4::Position& /*position*/) {
        return {connect4::kRows, connect4::kColumns, 3, connect4::kColumns};
    }

    static void write(const connect4::Position& position, float* out) {
        using namespace connect4;
        const int side = position.side();
        for (int row = kRows - 1; row >= 0; --row) {
            for (int column = 0; column < kColumns; ++column) {
                for (const Cells plane :
                     {position.stones(side), position.stones(side ^ 1), kAllCells}) {
                    *out++ = static_cast<float>(plane >> (kStride * column + row) & 1);
                }
            }
        }
    }

    static int action(const connect4::Position& /*position*/, Move move) { return move; }
};

}  // namespace pyengines
