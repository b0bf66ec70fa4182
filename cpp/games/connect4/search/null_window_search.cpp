#include "games/connect4/search/null_window_search.h"

namespace pyengines::connect4 {
namespace {

/// With more stones, a position is sooner searched twice than shared.
constexpr int kMostSharedStones = 24;

/// A cell is worth the fours that pass through it, and more near the centre or in an even row.
constexpr auto kCellRanks = [] {
    std::array<int, std::size_t{kColumns} * kStride> ranks{};
    for (int cell = 0; cell < kColumns * kStride; ++cell) {
        const int column = cell / kStride;
        ranks[cell] += 3 * (std::min(column, kColumns - 1 - column) + cell % kStride % 2);
        for (const int step : kLineSteps) {
            bool fits = cell + 3 * step < kColumns * kStride;
            for (int i = 0; fits && i < 4; ++i) fits = (kAllCells >> (cell + i * step) & 1) != 0;
            for (int i = 0; fits && i < 4; ++i) ++ranks[cell + i * step];
        }
    }
    return ranks;
}();

/// How promising the move to `cell` is, which led to `child`. A threat above one of the opponent's
/// never comes into play. In a zugzwang the first player gets the odd rows, and the second the
/// even.
int rank(const SolverPosition& child, Cells cell) {
    const Cells lasting = child.their_threats & ~(child.our_threats << 1) & ~child.playable();
    const Cells own_rows = child.stones() % 2 == 1 ? kOddRows : kEvenRows;
    const bool forcing = (child.their_threats & child.playable()) != 0;
    return 16 * std::popcount(lasting) + 8 * std::popcount(lasting & own_rows) + 12 * int{forcing} +
           kCellRanks[std::countr_zero(cell)];
}

}  // namespace

bool NullWindowSearch::start(const Node& root, int target) {
    if (depth_ > 0 && root_.hash == root.hash && stack_[0].target == target) return false;
    abandon();
    root_ = root;
    open(root_, target);
    return true;
}

std::optional<Bounds> NullWindowSearch::run(std::uint64_t limit) {
    if (busy_ != nullptr) take_shared_results();
    while (nodes_ < limit) {
        Frame& frame = stack_[depth_ - 1];
        if (frame.best < frame.target && frame.waiting_count > 0) {
            open_next_child(frame);
        } else if (const Bounds found = close(); depth_ > 0) {
            stack_[depth_ - 1].take_child_bounds(found);
        } else {
            return found;
        }
    }
    return std::nullopt;
}

/// Looks at every child before it searches any: first at the board, and then in the table, whose
/// lines have had time to arrive.
void NullWindowSearch::open(const Node& node, int target) {
    Frame& frame = stack_[depth_++];
    frame.node = &node;
    frame.target = target;
    frame.best = node.bounds.low;
    frame.nodes_before = nodes_++;
    frame.waiting_count = 0;
    if (is_shared(node)) busy_->add(node.hash);

    std::array<int, kColumns> ranks;
    int count = 0;
    for (Cells rest = node.state.safe_moves(); rest; rest &= rest - 1) {
        const Cells cell = rest & -rest;
        Node& child = frame.children[count];
        child.state = node.state.after(cell);
        child.hash = hash_of(child.state);
        known_.table.prefetch(child.hash);
        child.bounds = child.state.bounds();
        if (!frame.take_child_bounds(child.bounds)) {
            ranks[count] = kRankScale * rank(child.state, cell) + count;
            ++count;
        }
        if (frame.best >= target) return;
    }
    for (int i = 0; i < count; ++i) {
        Node& child = frame.children[i];
        known_.narrow(child.state, child.hash, child.bounds);
        if (frame.take_child_bounds(child.bounds)) continue;
        int place = frame.waiting_count++;
        for (; place > 0 && frame.waiting[place - 1] > ranks[i]; --place) {
            frame.waiting[place] = frame.waiting[place - 1];
        }
        frame.waiting[place] = ranks[i];
    }
    frame.new_count = frame.waiting_count;
}

void NullWindowSearch::open_next_child(Frame& frame) {
    const auto waiting = std::span(frame.waiting).first(frame.waiting_count);
    Node& child = frame.children[waiting.back() % kRankScale];
    const bool may_defer = frame.new_count-- > 0 && nodes_ > frame.nodes_before + 1;
    if (may_defer && is_shared(child) && busy_->has(child.hash)) {
        std::ranges::rotate(waiting, waiting.end() - 1);
        return;
    }
    --frame.waiting_count;
    known_.table.narrow(child.hash, child.bounds);  // its elder siblings may have reached it
    if (!frame.take_child_bounds(child.bounds)) open(child, 1 - frame.target);
}

Bounds NullWindowSearch::close() {
    const Frame& frame = stack_[depth_ - 1];
    const std::uint64_t work = nodes_ - frame.nodes_before;
    Bounds bounds = frame.node->bounds;
    (frame.best >= frame.target ? bounds.low : bounds.high) = frame.best;
    if (work > 1) known_.table.store(frame.node->hash, bounds, work);
    if (work >= noteworthy_) notes_.push_back(BookEntry::of(frame.node->state, bounds).bits);
    unwind_to(depth_ - 1);
    return bounds;
}

/// Cuts the stack back to the first node that another thread has answered.
void NullWindowSearch::take_shared_results() {
    for (int depth = 0; depth < depth_; ++depth) {
        Frame& frame = stack_[depth];
        Bounds bounds = frame.node->bounds;
        known_.table.narrow(frame.node->hash, bounds);
        if (!bounds.tells(frame.target)) continue;
        frame.best = bounds.low >= frame.target ? bounds.low : bounds.high;
        frame.waiting_count = 0;
        unwind_to(depth + 1);
    }
}

void NullWindowSearch::unwind_to(int depth) {
    while (depth_ > depth) {
        const Node& node = *stack_[--depth_].node;
        if (is_shared(node)) busy_->remove(node.hash);
    }
}

bool NullWindowSearch::is_shared(const Node& node) const {
    return busy_ != nullptr && node.state.stones() <= kMostSharedStones;
}

}  // namespace pyengines::connect4
