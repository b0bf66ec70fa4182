#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <climits>
#include <span>

#include "base/memory.h"
#include "search/alphabeta/score.h"

namespace pyengines::alphabeta {

enum Bound : std::uint8_t { kNoBound = 0, kUpper = 1, kLower = 2, kExact = kUpper | kLower };

/// `best_move` is the last that raised alpha, if one did.
constexpr Bound bound_of(int best, int beta, Move best_move) {
    if (best >= beta) return kLower;
    return best_move != kNoMove ? kExact : kUpper;
}

/// What a search found about a position.
struct TtEntry {
    Move move = kNoMove;
    std::int16_t score = kNoScore;
    /// The static eval, before any correction.
    std::int16_t raw_eval = kNoScore;
    std::uint8_t depth = 0;
    std::uint8_t bound : 2 = kNoBound;
    /// Whether the position has been on a principal variation.
    std::uint8_t tt_pv : 1 = 0;
    std::uint8_t age : 5 = 0;

    /// Whether the true score is known to be on the same side of `limit` as this one.
    bool decides(int limit) const { return (bound & (score >= limit ? kLower : kUpper)) != 0; }
};

/// The transposition table (TT), which threads share without locks. A slot holds its key XORed with
/// its entry, so one that two threads have each half written matches no position.
///
/// It starts small and splits one bucket at a time (linear hashing). So short searches stay in the
/// processor's cache, and emptying it takes no longer with a large Hash.
class TranspositionTable {
public:
    /// Empties it. `memory` starts on a cache line, and may hold anything.
    void reset(std::span<std::byte> memory) {
        buckets_ = {reinterpret_cast<Bucket*>(memory.data()), memory.size() / sizeof(Bucket)};
        const std::size_t count = std::min(buckets_.size(), kFirstBuckets);
        for (Bucket& bucket : buckets_.first(count)) std::ranges::for_each(bucket, &Slot::clear);
        count_ = count;
        age_ = 0;
    }

    /// Entries of earlier searches are still found, but are the first to be replaced.
    void begin_search() { age_ = (age_ + 1) % kAges; }

    /// Makes room for what so many nodes store. One thread at a time may call it.
    void grow(std::uint64_t nodes) {
        const std::size_t first = count_.load(std::memory_order_relaxed);
        const std::size_t last =
            std::min<std::uint64_t>(buckets_.size(), first + nodes / kNodesPerBucket);
        for (std::size_t fresh = first; fresh < last; ++fresh) {
            const std::size_t half = std::bit_floor(fresh);
            for (std::size_t i = 0; i < kWays; ++i) {
                Slot& old = buckets_[fresh - half][i];
                const auto [key, entry] = old.read();
                if (key & half) buckets_[fresh][i].write(key, entry);
                (key & half ? old : buckets_[fresh][i]).clear();
            }
        }
        // Only once, since every probe of every thread reads it.
        if (last > first) count_.store(last, std::memory_order_release);
    }

    /// Those in use, at the start of its memory.
    std::size_t bytes() const { return count_.load() * sizeof(Bucket); }
    /// In thousandths.
    int hashfull() const { return static_cast<int>(1000 * count_.load() / buckets_.size()); }

    void prefetch(Key key) const { pyengines::prefetch(&bucket(key)); }

    /// An empty entry if there is none. Mates are stored as seen from their own position.
    TtEntry probe(Key key, int ply) const {
        auto found = std::bit_cast<Key>(TtEntry());
        for (const Slot& slot : bucket(key)) {
            const auto [held, entry] = slot.read();
            found = held == key ? std::bit_cast<Key>(entry) : found;
        }
        auto entry = std::bit_cast<TtEntry>(found);
        entry.score = shifted(entry.score, -ply);
        return entry;
    }

    void store(Key key, int ply, TtEntry entry) {
        entry.score = shifted(entry.score, ply);
        entry.age = age_;
        Bucket& slots = bucket(key);
        // With each slot's index in the low bits there is no branch to mispredict.
        unsigned least = UINT_MAX;
        for (unsigned i = 0; i < kWays; ++i) {
            const auto [held, old] = slots[i].read();
            const unsigned worth = 1 + old.depth + 4 * ((old.age - age_ - 1U) % kAges);
            least = std::min(least, (int{held != 0} * worth + 1) * int{held != key} * kWays + i);
        }
        Slot& slot = slots[least % kWays];
        slot.write(key, least < kWays ? merged(slot.read().second, entry) : entry);
    }

private:
    static constexpr unsigned kAges = 32;
    static constexpr unsigned kWays = 4;
    static constexpr std::size_t kFirstBuckets = 1 << 12;
    static constexpr int kNodesPerBucket = 4;

    class Slot {
    public:
        std::pair<Key, TtEntry> read() const {
            const Key bits = entry_.load(std::memory_order_relaxed);
            return {check_.load(std::memory_order_relaxed) ^ bits, std::bit_cast<TtEntry>(bits)};
        }
        void write(Key key, TtEntry entry) {
            const auto bits = std::bit_cast<Key>(entry);
            entry_.store(bits, std::memory_order_relaxed);
            check_.store(key ^ bits, std::memory_order_relaxed);
        }
        void clear() { write(0, {}); }

    private:
        std::atomic<Key> check_;
        std::atomic<Key> entry_;
    };
    using Bucket = std::array<Slot, kWays>;
    static_assert(sizeof(Bucket) == kCacheLine && sizeof(TtEntry) == sizeof(Key));

    static std::int16_t shifted(int score, int plies) {
        if ((score == kNoScore) | !is_decisive(score)) return static_cast<std::int16_t>(score);
        return static_cast<std::int16_t>(score > 0 ? score + plies : score - plies);
    }

    /// A much deeper result of this search outlasts a bound.
    static TtEntry merged(TtEntry old, TtEntry fresh) {
        if (fresh.move == kNoMove) fresh.move = old.move;
        old.move = fresh.move;
        const bool outlasts = fresh.bound != kExact && old.age == fresh.age &&
                              old.depth > fresh.depth + 3 + 2 * fresh.tt_pv;
        return outlasts ? old : fresh;
    }

    Bucket& bucket(Key key) const {
        const std::size_t count = count_.load(std::memory_order_acquire);
        const std::size_t half = std::bit_floor(count);
        const std::size_t index = key & (2 * half - 1);
        return buckets_[index < count ? index : index - half];
    }

    std::span<Bucket> buckets_;
    std::uint8_t age_ = 0;
    std::atomic<std::size_t> count_ = 0;
};

}  // namespace pyengines::alphabeta
