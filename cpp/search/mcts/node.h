// The records that the search graph is made of. Threads share them without locks.
#pragma once

#include <atomic>
#include <cstdint>

#include "base/relaxed.h"
#include "search/priors.h"
#include "search/proof.h"
#include "search/tactics.h"

namespace pyengines {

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
struct Edge {
    /// Saves looking the child up. Its key is checked, since a search key may depend on the path.
    Pointer child;
    /// Playouts through this edge. The child also counts those that came by other paths.
    Relaxed<std::uint32_t> visits;
    Relaxed<float> score;
    Relaxed<Proof> proof;
    Relaxed<std::uint8_t> draw;
    /// Playouts now below this edge; each counts as a loss until it returns.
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
          raw_score(value.score),
          corrected_score(value.score),
          proof(proven),
          draw(pack_draw(value.draw)),
          raw_draw(pack_draw(value.draw)) {}

    Value value() const { return {score.get(), unpack_draw(draw.get())}; }

    Key key = 0;
    /// Unset until the second visit: half of all nodes never get one.
    Pointer expansion;
    Relaxed<std::uint32_t> visits = 1;
    Relaxed<float> score;
    /// The position's score before any search: the evaluator's, and that with corrections.
    float raw_score = 0;
    float corrected_score = 0;
    Relaxed<Proof> proof;
    Relaxed<std::uint8_t> draw;
    std::uint8_t raw_draw = 0;
};

/// A node's moves; its candidates follow it in memory, highest prior first. Moves are tried in
/// that order, and few nodes get past the first ones, so only those have edges from the start.
struct Expansion {
    static constexpr int kHeadEdges = 3;

    Edge head[kHeadEdges];
    Pointer tail;
    std::uint16_t count : 9 = 0;
    std::uint16_t others_may_be_better : 1 = 0;
    std::uint16_t others_loss_plies : 6 = 0;
    std::atomic<std::uint16_t> tried = 0;

    Candidate* candidates() { return reinterpret_cast<Candidate*>(this + 1); }
};

/// A view of a node's moves. The first `tried` have edges.
struct Children {
    const Candidate* candidates = nullptr;
    Edge* head = nullptr;
    Edge* tail = nullptr;
    int count = 0;
    int tried = 0;
    LeftOut left_out = {};

    Edge& edge(int index) const {
        return index < Expansion::kHeadEdges ? head[index] : tail[index - Expansion::kHeadEdges];
    }
};

static_assert(sizeof(Edge) == 16 && sizeof(Node) == 32);

}  // namespace pyengines
