// The records that the search graph is made of. Threads share them without locks.
#pragma once

#include <atomic>
#include <cstdint>

#include "tactics/proof.h"

namespace pyengines {

/// A statistic that any thread may read or overwrite. Each is recomputed from its sources on every
/// visit, so a lost update does no lasting harm.
template <class T>
class Relaxed {
public:
    Relaxed(T value = T()) : value_(value) {}
    Relaxed(const Relaxed& other) : value_(other.get()) {}
    Relaxed& operator=(const Relaxed& other) {
        set(other.get());
        return *this;
    }

    T get() const { return value_.load(std::memory_order_relaxed); }
    void set(T value) { value_.store(value, std::memory_order_relaxed); }
    void add(T amount) { value_.fetch_add(amount, std::memory_order_relaxed); }
    void subtract(T amount) { value_.fetch_sub(amount, std::memory_order_relaxed); }
    bool replace(T expected, T value) {
        return value_.compare_exchange_strong(expected, value, std::memory_order_relaxed);
    }

private:
    std::atomic<T> value_;
};

/// A place in the graph's memory, in units of 16 bytes; 0 is none.
using Offset = std::uint32_t;

/// An offset that is set when the record there is complete. A copy starts unset, because
/// records are copied only into another half of the graph.
class Pointer {
public:
    Pointer() = default;
    Pointer(const Pointer& /*other*/) {}
    Pointer& operator=(const Pointer&) = delete;

    Offset get() const { return offset_.load(std::memory_order_acquire); }
    /// Returns the offset that holds afterwards: another thread's, if it was first.
    Offset publish(Offset offset) {
        Offset earlier = 0;
        return offset_.compare_exchange_strong(earlier, offset, std::memory_order_acq_rel)
                   ? offset
                   : earlier;
    }
    void set(Offset offset) { offset_.store(offset, std::memory_order_release); }

private:
    std::atomic<Offset> offset_ = 0;
};

inline std::uint8_t pack_draw(float chance) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a library call
    return static_cast<std::uint8_t>(chance * 255 + 0.5F);
}
inline float unpack_draw(std::uint8_t packed) { return static_cast<float>(packed) * (1.0F / 255); }

/// A move's statistics, for the player who makes it.
struct Link {
    /// Saves looking the child up. Its key is checked, since a search key may depend on the path.
    Pointer child;
    /// Playouts through this link. The child also counts those that came by other paths.
    Relaxed<std::uint32_t> visits;
    Relaxed<float> score;
    Relaxed<Proof> proof;
    Relaxed<std::uint8_t> draw;
    /// Playouts now below this link; each counts as a loss until it returns.
    Relaxed<std::uint8_t> in_flight;

    Value value() const { return {score.get(), unpack_draw(draw.get())}; }
    void set_value(Value value) {
        score.set(value.score);
        draw.set(pack_draw(value.draw));
    }
};

/// A position's statistics, for the side to move.
struct Node {
    Node() = default;
    Node(Key position, Value value, Proof proven)
        : key(position),
          score(value.score),
          evaluated(value.score),
          own_score(value.score),
          proof(proven),
          draw(pack_draw(value.draw)),
          own_draw(pack_draw(value.draw)) {}

    Value value() const { return {score.get(), unpack_draw(draw.get())}; }

    Key key = 0;
    /// Unset until the second visit: half of all nodes never get one.
    Pointer expansion;
    Relaxed<std::uint32_t> visits = 1;
    Relaxed<float> score;
    /// The position's score before any search: the evaluator's, and that with corrections.
    float evaluated = 0;
    float own_score = 0;
    Relaxed<Proof> proof;
    Relaxed<std::uint8_t> draw;
    std::uint8_t own_draw = 0;
};

struct Candidate {
    Move move;
    std::uint16_t packed_prior;

    static Candidate with_prior(Move move, float prior) {
        return {move, static_cast<std::uint16_t>(prior * 65'534 + 1)};
    }
    /// Such a move comes last, and is tried only once all before it are proven.
    bool is_pruned() const { return packed_prior == 0; }
    float prior() const { return static_cast<float>(packed_prior) * (1.0F / 65'535); }
};

/// What is known of the legal moves that a list leaves out.
struct LeftOut {
    /// If so, the list can prove only a win.
    bool may_be_better = false;
    /// If above 0, they all lose within so many plies, which is fewer than 64.
    int loss_plies = 0;
};

/// A node's moves; its candidates follow it in memory, highest prior first. Moves are tried in
/// that order, and few nodes get past the first ones, so only those have links from the start.
struct Expansion {
    static constexpr int kHeadLinks = 3;

    Link head[kHeadLinks];
    Pointer tail;
    std::uint16_t count : 9 = 0;
    std::uint16_t others_may_be_better : 1 = 0;
    std::uint16_t others_loss_plies : 6 = 0;
    std::atomic<std::uint16_t> tried = 0;

    Candidate* candidates() { return reinterpret_cast<Candidate*>(this + 1); }
};

/// A view of a node's moves. The first `tried` have links.
struct Children {
    const Candidate* candidates = nullptr;
    Link* head = nullptr;
    Link* tail = nullptr;
    int count = 0;
    int tried = 0;
    LeftOut left_out = {};

    Link& link(int index) const {
        return index < Expansion::kHeadLinks ? head[index] : tail[index - Expansion::kHeadLinks];
    }
};

static_assert(sizeof(Link) == 16 && sizeof(Node) == 32);

}  // namespace pyengines
