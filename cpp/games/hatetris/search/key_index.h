#pragma once

#include <atomic>
#include <bit>
#include <vector>

#include "base/memory.h"
#include "game/game.h"

namespace pyengines::hatetris {

/// A hash table from a well's key to the number of one item that has it. The caller holds the
/// items, and `key_of(number)` gives their keys. Any number of threads may insert at once.
class KeyIndex {
public:
    using Number = std::uint32_t;
    static constexpr Number kNone = UINT32_MAX;

    /// Empties it, with room for at least that many keys.
    void reset(std::size_t keys) {
        const std::size_t size = std::bit_ceil(2 * keys + 16);
        if (size > slots_.size() || 8 * size < slots_.size()) {
            slots_ = Slots();
            slots_ = Slots(size);
            return;
        }
        for (auto& slot : slots_) slot.store(0, std::memory_order_relaxed);
    }

    std::size_t room() const { return slots_.size() / 2; }
    void prefetch(Key key) const { pyengines::prefetch(&slots_[home(key)]); }

    /// Of two items with one key, keeps the first by `is_before`, and returns the other.
    template <class KeyOf, class IsBefore>
    Number insert(Number number, KeyOf key_of, IsBefore is_before) {
        const Key key = key_of(number);
        for (std::size_t at = home(key);; at = next(at)) {
            std::uint64_t held = slots_[at].load(std::memory_order_relaxed);
            while (held == 0 || holds(held, key, key_of)) {
                if (held != 0 && !is_before(number, number_in(held))) return number;
                if (slots_[at].compare_exchange_weak(held, (key & kTag) | (number + 1),
                                                     std::memory_order_relaxed)) {
                    return number_in(held);
                }
            }
        }
    }

    template <class KeyOf>
    Number find(Key key, KeyOf key_of) const {
        for (std::size_t at = home(key);; at = next(at)) {
            const std::uint64_t held = slots_[at].load(std::memory_order_relaxed);
            if (held == 0 || holds(held, key, key_of)) return number_in(held);
        }
    }

private:
    /// Each has half of a key, and the number plus one. An empty one is 0.
    using Slots =
        std::vector<std::atomic<std::uint64_t>, TableAllocator<std::atomic<std::uint64_t>>>;
    static constexpr std::uint64_t kTag = ~std::uint64_t{UINT32_MAX};

    static Number number_in(std::uint64_t slot) { return static_cast<Number>(slot) - 1; }
    template <class KeyOf>
    static bool holds(std::uint64_t slot, Key key, KeyOf key_of) {
        return ((slot ^ key) & kTag) == 0 && key_of(number_in(slot)) == key;
    }
    std::size_t home(Key key) const { return key & (slots_.size() - 1); }
    std::size_t next(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }

    Slots slots_;
};

}  // namespace pyengines::hatetris
