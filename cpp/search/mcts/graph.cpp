#include "search/mcts/graph.h"

#include <algorithm>
#include <memory>

namespace pyengines {
namespace {

constexpr std::size_t kProbes = 16;
constexpr std::uint64_t kStamps = 4095;
constexpr Offset kReserveUnits = 1024;
constexpr std::uint64_t kOffsetBits = 0xffff'ffff;

std::uint64_t tag(std::uint64_t stamp, Key key) { return stamp << 52 | (key & 0xf'ffff) << 32; }

}  // namespace

Graph::Graph(std::span<std::byte> memory)
    : memory_(memory.data()), slot_count_(memory.size() / 128 - kProbes) {
    const std::size_t bytes = memory.size();
    const auto table_units = static_cast<Offset>(bytes / 16 / kUnit);
    const auto half_units = static_cast<Offset>(bytes / 2 / kUnit - 4);
    // The tables come first, so that no record has offset 0.
    Offset table = 0;
    Offset records = 2 * table_units;
    for (Half* half : {&active_, &older_}) {
        half->slots = at<std::atomic<std::uint64_t>>(table);
        half->begin = records;
        records = half->end = records + half_units - table_units;
        table += table_units;
    }
    clear();
}

void Graph::flip() {
    std::swap(active_, older_);
    active_.epoch = older_.epoch + 1;
    if (active_.stamp == kStamps) {
        for (auto& slot : std::span(active_.slots, slot_count_ + kProbes)) {
            slot.store(0, std::memory_order_relaxed);
        }
        active_.stamp = 0;
    }
    ++active_.stamp;
    next_free_ = active_.begin;
    older_in_use_ = true;
    full_ = false;
}

void Graph::clear() {
    flip();
    flip();
    older_in_use_ = false;
}

void Graph::reclaim_memory(std::size_t foreign_bytes) {
    // Records are written before they are read, so only the tables matter.
    const std::size_t table_bytes = std::size_t{std::min(active_.begin, older_.begin)} * kUnit;
    std::fill_n(memory_, std::min(foreign_bytes, table_bytes), std::byte{0});
}

int Graph::hashfull() const {
    const std::uint64_t used = std::min<std::uint64_t>(next_free_, active_.end) - active_.begin;
    return static_cast<int>(500 * used / (active_.end - active_.begin)) + (older_in_use_ ? 500 : 0);
}

Offset Graph::allocate(std::size_t bytes, Reserve& reserve) {
    const auto units = static_cast<Offset>((bytes + kUnit - 1) / kUnit);
    if (reserve.epoch != active_.epoch || reserve.end - reserve.next < units) {
        const std::uint64_t start = next_free_.fetch_add(kReserveUnits, std::memory_order_relaxed);
        if (start + kReserveUnits > active_.end) {
            full_.store(true, std::memory_order_relaxed);
            return 0;
        }
        reserve = {static_cast<Offset>(start), static_cast<Offset>(start + kReserveUnits),
                   active_.epoch};
    }
    reserve.next += units;
    return reserve.next - units;
}

void Graph::prefetch(Key key) const {
    pyengines::prefetch(active_.slots + first_slot(key));
    pyengines::prefetch(older_.slots + first_slot(key));
}

Offset Graph::look_up(const Half& half, Key key) const {
    const std::atomic<std::uint64_t>* const slots = half.slots + first_slot(key);
    for (std::size_t i = 0; i < kProbes; ++i) {
        const std::uint64_t slot = slots[i].load(std::memory_order_acquire);
        if (slot >> 52 != half.stamp) break;
        const auto offset = static_cast<Offset>(slot);
        if ((slot & ~kOffsetBits) == tag(half.stamp, key) && node(offset).key == key) return offset;
    }
    return 0;
}

Offset Graph::insert(Offset offset) {
    const Key key = node(offset).key;
    const std::uint64_t wanted = tag(active_.stamp, key);
    std::atomic<std::uint64_t>* const slots = active_.slots + first_slot(key);
    for (std::size_t i = 0; i < kProbes; ++i) {
        std::uint64_t slot = slots[i].load(std::memory_order_acquire);
        if (slot >> 52 != active_.stamp &&
            slots[i].compare_exchange_strong(slot, wanted | offset, std::memory_order_acq_rel)) {
            break;
        }
        const auto other = static_cast<Offset>(slot);
        if ((slot & ~kOffsetBits) == wanted && node(other).key == key) return other;
    }
    return offset;  // if every slot was taken, only its parent knows the node
}

Node* Graph::peek(Key key) const {
    Offset offset = look_up(active_, key);
    if (offset == 0) offset = look_up(older_, key);
    return offset == 0 ? nullptr : &node(offset);
}

Offset Graph::add(const Node& node, Reserve& reserve) {
    const Offset offset = allocate(sizeof(Node), reserve);
    if (offset == 0) return 0;
    std::construct_at(at<Node>(offset), node);
    return insert(offset);
}

Offset Graph::find(Key key, Reserve& reserve) {
    if (const Offset offset = look_up(active_, key)) return offset;
    const Offset old = look_up(older_, key);
    if (old == 0) return 0;

    const Children moves = children(node(old));
    const Offset expansion = moves.count > 0 ? copy_expansion(moves, reserve) : 0;
    const Offset offset = allocate(sizeof(Node), reserve);
    if (offset == 0 || (moves.count > 0 && expansion == 0)) return 0;
    std::construct_at(at<Node>(offset), node(old))->expansion.publish(expansion);
    return insert(offset);
}

Offset Graph::new_expansion(std::span<const Candidate> candidates, LeftOut left_out,
                            Reserve& reserve) {
    const Offset offset = allocate(sizeof(Expansion) + candidates.size_bytes(), reserve);
    if (offset == 0) return 0;
    Expansion& expansion = *std::construct_at(at<Expansion>(offset));
    expansion.count = static_cast<std::uint16_t>(candidates.size());
    expansion.others_may_be_better = left_out.may_be_better;
    expansion.others_loss_plies = left_out.loss_plies;
    std::ranges::copy(candidates, expansion.candidates());
    return offset;
}

Offset Graph::new_tail(int count, Reserve& reserve) {
    const std::size_t edges = count - Expansion::kHeadEdges;
    const Offset offset = allocate(edges * sizeof(Edge), reserve);
    if (offset != 0) std::uninitialized_value_construct_n(at<Edge>(offset), edges);
    return offset;
}

Offset Graph::copy_expansion(const Children& old, Reserve& reserve) {
    const Offset offset =
        new_expansion({old.candidates, static_cast<std::size_t>(old.count)}, old.left_out, reserve);
    if (offset == 0) return 0;
    Expansion& expansion = *at<Expansion>(offset);
    if (old.tried > Expansion::kHeadEdges &&
        expansion.tail.publish(new_tail(old.count, reserve)) == 0) {
        return 0;
    }
    const Children copy{.head = expansion.head, .tail = at<Edge>(expansion.tail.get())};
    for (int i = 0; i < old.tried; ++i) std::construct_at(&copy.edge(i), old.edge(i));
    expansion.tried.store(static_cast<std::uint16_t>(old.tried), std::memory_order_relaxed);
    return offset;
}

bool Graph::expand(Node& node, std::span<const Candidate> candidates, LeftOut left_out,
                   Reserve& reserve) {
    return node.expansion.publish(new_expansion(candidates, left_out, reserve)) != 0;
}

bool Graph::open(const Node& node, int index, Reserve& reserve) {
    Expansion& expansion = *at<Expansion>(node.expansion.get());
    if (index == Expansion::kHeadEdges && expansion.tail.get() == 0 &&
        expansion.tail.publish(new_tail(expansion.count, reserve)) == 0) {
        return false;
    }
    auto expected = static_cast<std::uint16_t>(index);
    expansion.tried.compare_exchange_strong(expected, expected + 1, std::memory_order_acq_rel);
    return true;
}

}  // namespace pyengines
