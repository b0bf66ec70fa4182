#pragma once

#include <span>

#include "base/memory.h"
#include "base/relaxed.h"
#include "games/connect4/search/solver_position.h"

namespace pyengines::connect4 {

/// The solver's transposition table. A bucket and an entry together hold the whole key, so an
/// answer is never another position's. Of two entries, the one that took less work gives way.
/// Threads may share it: an entry is one word, so a race can only lose one.
class TranspositionTable {
public:
    /// Uses the largest power of two that fits, and at least 64 KiB.
    explicit TranspositionTable(std::size_t bytes)
        : bucket_bits_(std::max<int>(kKeyBits - kCheckBits,
                                     static_cast<int>(std::bit_width(bytes / sizeof(Bucket))) - 1)),
          pages_(sizeof(Bucket) << bucket_bits_),
          buckets_(reinterpret_cast<Bucket*>(pages_.data()), std::size_t{1} << bucket_bits_) {}

    /// Spreads keys evenly and one to one. The other methods take its result.
    static Key hash(Key key) { return key * kGoldenRatio << (64 - kKeyBits); }

    void clear() { std::ranges::fill(buckets_, Bucket{}); }
    void prefetch(Key hash) const { pyengines::prefetch(&bucket(hash)); }

    void narrow(Key hash, Bounds& bounds) const {
        for (const auto& slot : bucket(hash)) {
            if (const Entry entry = slot.get(); holds(entry, hash)) bounds.narrow(unpack(entry));
        }
    }

    void store(Key hash, Bounds bounds, std::uint64_t nodes) {
        auto& [dear, recent] = bucket(hash);
        Entry work = std::bit_width(nodes);
        for (auto* const slot : {&dear, &recent}) {
            const Entry held = slot->get();
            if (!holds(held, hash)) continue;
            work = std::max(work, held & kField);
            bounds.narrow(unpack(held));
            slot->set(0);
        }
        const Entry entry = check(hash) | static_cast<Entry>(bounds.low + kOffset) << 12 |
                            static_cast<Entry>(kOffset - bounds.high) << 6 | work;
        if (const Entry held = dear.get(); work < (held & kField)) {
            recent.set(entry);
        } else {
            if (held != 0) recent.set(held);
            dear.set(entry);
        }
    }

private:
    /// From the top: the key's check, then six bits each for the low and high bounds and the work.
    /// An empty entry reads as bounds that say nothing.
    using Entry = std::uint64_t;
    using Bucket = std::array<Relaxed<Entry>, 2>;

    static constexpr int kKeyBits = kColumns * kStride;
    static constexpr int kCheckBits = 37;
    static constexpr Entry kField = 63;
    static constexpr int kOffset = 32;

    static Entry check(Key hash) { return hash << (kKeyBits - kCheckBits); }
    static bool holds(Entry entry, Key hash) {
        return (entry ^ check(hash)) >> (64 - kCheckBits) == 0;
    }
    static Bounds unpack(Entry entry) {
        return {static_cast<int>(entry >> 12 & kField) - kOffset,
                kOffset - static_cast<int>(entry >> 6 & kField)};
    }

    Bucket& bucket(Key hash) const { return buckets_[hash >> (64 - bucket_bits_)]; }

    int bucket_bits_;
    Pages pages_;
    std::span<Bucket> buckets_;
};

}  // namespace pyengines::connect4
