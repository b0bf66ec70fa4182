#pragma once

#include <array>
#include <atomic>
#include <span>

#include "base/memory.h"
#include "search/mcts/node.h"

namespace pyengines {

/// The search graph's memory, of fixed size.
///
/// It has two halves, each with its own table from keys to nodes. New records go into the active
/// half. When that is full the halves flip: the older one is forgotten and becomes active, and a
/// node of the other is copied over when a playout next reaches it. So whatever the search still
/// uses survives, and nothing is ever traced or freed. Records point only into their own half.
///
/// Only `flip` and `clear` need the graph to themselves. A function that allocates returns 0 or
/// false when the active half is full.
class Graph {
public:
    /// One thread's share of the active half.
    struct Reserve {
        Offset next = 0;
        Offset end = 0;
        std::uint64_t epoch = 0;
    };

    /// `memory` is zeroed, and must outlive it.
    explicit Graph(std::span<std::byte> memory);

    void flip();
    void clear();
    /// For an empty graph, after something else has written to the start of its memory.
    void reclaim_memory(std::size_t foreign_bytes);
    bool is_full() const { return full_.load(std::memory_order_relaxed); }
    /// In thousandths.
    int hashfull() const;

    Node& node(Offset offset) const { return *at<Node>(offset); }
    /// The node in either half, without copying it.
    Node* peek(Key key) const;
    /// The node in the active half, copied there if need be.
    Offset find(Key key, Reserve& reserve);
    /// If another thread has just added the same position, its node is returned.
    Offset add(const Node& node, Reserve& reserve);
    void prefetch(Key key) const;

    bool expand(Node& node, std::span<const Candidate> candidates, LeftOut left_out,
                Reserve& reserve);
    /// Gives the next untried move, at `index`, an edge.
    bool open(const Node& node, int index, Reserve& reserve);

    Children children(const Node& node) const {
        const Offset offset = node.expansion.get();
        if (offset == 0) return {};
        Expansion& expansion = *at<Expansion>(offset);
        const int tried = expansion.tried.load(std::memory_order_acquire);
        return {expansion.candidates(),
                expansion.head,
                at<Edge>(expansion.tail.get()),
                expansion.count,
                tried,
                {expansion.others_may_be_better != 0, expansion.others_loss_plies}};
    }

private:
    static constexpr std::size_t kUnit = 16;

    /// A table slot is 12 bits of epoch, 20 of key and 32 of offset. Slots of another epoch count
    /// as empty, so a half is emptied by giving it a new epoch.
    struct Half {
        std::atomic<std::uint64_t>* slots = nullptr;
        Offset begin = 0;
        Offset end = 0;
        std::uint64_t epoch = 0;
        std::uint64_t stamp = 0;
    };

    template <class T>
    T* at(Offset offset) const {
        return reinterpret_cast<T*>(memory_ + offset * kUnit);
    }
    std::size_t first_slot(Key key) const { return (key >> 32) * slot_count_ >> 32; }
    Offset look_up(const Half& half, Key key) const;
    Offset insert(Offset offset);
    Offset allocate(std::size_t bytes, Reserve& reserve);
    Offset new_expansion(std::span<const Candidate> candidates, LeftOut left_out, Reserve& reserve);
    Offset new_tail(int count, Reserve& reserve);
    Offset copy_expansion(const Children& old, Reserve& reserve);

    std::byte* memory_;
    std::size_t slot_count_;
    Half active_;
    Half older_;
    bool older_in_use_ = false;
    std::atomic<bool> full_ = false;
    alignas(64) std::atomic<std::uint64_t> next_free_ = 0;
};

}  // namespace pyengines
