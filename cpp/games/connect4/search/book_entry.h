#pragma once

#include "games/connect4/search/solver_position.h"

namespace pyengines::connect4 {

/// An entry of the opening book. Books are stored, so this layout never changes: the symmetric key,
/// then six bits for each bound, offset by 32.
struct BookEntry {
    static constexpr int kKeyShift = 12;

    std::uint64_t bits;

    static BookEntry of(const SolverPosition& state, Bounds bounds) {
        return {state.symmetric_key() << kKeyShift |
                static_cast<std::uint64_t>((bounds.low + 32) << 6 | (bounds.high + 32))};
    }

    Key key() const { return bits >> kKeyShift; }
    Bounds bounds() const {
        return {static_cast<int>(bits >> 6 & 63) - 32, static_cast<int>(bits & 63) - 32};
    }

    /// In a key, the highest bit of each column lies just above its stones.
    int stones() const {
        int count = 0;
        for (int column = 0; column < kColumns; ++column) {
            count += static_cast<int>(std::bit_width(key() >> column * kStride & 127)) - 1;
        }
        return count;
    }
};

}  // namespace pyengines::connect4
