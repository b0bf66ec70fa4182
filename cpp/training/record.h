// A training record, as shards store it: the game's packed position, a Labels, and as many
// PolicyEntry as the labels say. Values are for the side to move.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

#include "game/game.h"
#include "nnue/value.h"

namespace pyengines {

struct StoredValue {
    std::int16_t score;
    std::int16_t draw;

    static StoredValue from(Value value) {
        const Value bounded = value.bounded();
        return {static_cast<std::int16_t>(std::lround(bounded.score * INT16_MAX)),
                static_cast<std::int16_t>(std::lround(bounded.draw * INT16_MAX))};
    }
    Value value() const {
        return Value{static_cast<float>(score) / INT16_MAX, static_cast<float>(draw) / INT16_MAX}
            .bounded();
    }
};

struct Labels {
    /// The net should learn this position's value, not only its policy.
    static constexpr std::uint8_t kQuiet = 1;
    /// The whole game is kept out of training, for validation.
    static constexpr std::uint8_t kHeldOut = 2;

    StoredValue searched;
    /// The searches from here to the end of the game, averaged with falling weights.
    StoredValue outlook;
    std::uint16_t plies_left;
    std::uint16_t policy_size;
    Outcome result;
    std::uint8_t flags;
};

struct PolicyEntry {
    Move move;
    std::uint16_t probability;  // in 65535ths
};

static_assert(sizeof(Labels) == 14 && sizeof(PolicyEntry) == 4);

template <class T>
void append_bytes(std::vector<std::uint8_t>& bytes, const T& item) {
    bytes.resize(bytes.size() + sizeof item);
    std::memcpy(bytes.data() + bytes.size() - sizeof item, &item, sizeof item);
}

template <class T>
T read_bytes(const std::uint8_t*& cursor) {
    T item;
    std::memcpy(&item, cursor, sizeof item);
    cursor += sizeof item;
    return item;
}

}  // namespace pyengines
