#include "tactics/connect4/prover.h"

#include "tactics/connect4/book_entry.h"

namespace pyengines::connect4 {
namespace {

/// A cell is worth the fours that pass through it, and more near the centre or in an even row.
constexpr auto kCellMerits = [] {
    std::array<int, std::size_t{kColumns} * kStride> merits{};
    for (int cell = 0; cell < kColumns * kStride; ++cell) {
        const int column = cell / kStride;
        merits[cell] += 3 * (std::min(column, kColumns - 1 - column) + cell % kStride % 2);
        for (const int step : kLineSteps) {
            bool fits = cell + 3 * step < kColumns * kStride;
            for (int i = 0; fits && i < 4; ++i) fits = (kAllCells >> (cell + i * step) & 1) != 0;
            for (int i = 0; fits && i < 4; ++i) ++merits[cell + i * step];
        }
    }
    return merits;
}();

/// How promising the move to `cell` is, which led to `child`. A threat above one of the opponent's
/// never comes into play. In a zugzwang the first player gets the odd rows, and the second the
/// even.
int merit(const Standing& child, Cells cell) {
    const Cells lasting = child.their_threats & ~(child.our_threats << 1) & ~child.playable();
    const Cells own_rows = child.stones() % 2 == 1 ? kOddRows : kEvenRows;
    const bool forcing = (child.their_threats & child.playable()) != 0;
    return 16 * std::popcount(lasting) + 8 * std::popcount(lasting & own_rows) + 12 * int{forcing} +
           kCellMerits[std::countr_zero(cell)];
}

Key hash_of(const Standing& standing) { return BoundsTable::hash(standing.symmetric_key()); }

}  // namespace

Prover::Prover(std::size_t bytes, std::shared_ptr<const Book> book)
    : table_(bytes), book_(std::move(book)) {
    if (!book_) return;
    for (const auto bits : *book_) book_stones_ = std::max(book_stones_, BookEntry{bits}.stones());
}

void Prover::clear() {
    table_.clear();
    depth_ = 0;
}

Bounds Prover::recall(const Standing& standing) const {
    const int stones = standing.stones();
    if (has_four(standing.theirs)) return Bounds::exactly(-winning_score(stones - 1));
    if (stones == kCells) return Bounds::exactly(0);
    if (standing.our_threats & standing.playable()) return Bounds::exactly(winning_score(stones));
    Bounds bounds = standing.bounds();
    look_up(standing, hash_of(standing), bounds);
    return bounds;
}

void Prover::look_up(const Standing& standing, Key hash, Bounds& bounds) const {
    table_.narrow(hash, bounds);
    if (standing.stones() > book_stones_) return;
    const Key key = standing.symmetric_key();
    auto found = std::ranges::lower_bound(*book_, key << BookEntry::kKeyShift);
    for (; found != book_->end() && BookEntry{*found}.key() == key; ++found) {
        bounds.narrow(BookEntry{*found}.bounds());
    }
}

bool Prover::decide(const Standing& standing, Bounds& bounds) {
    return test(standing, 1, bounds) && test(standing, 0, bounds);
}

bool Prover::solve(const Standing& standing, Bounds& bounds) {
    // Working outwards from a draw measured faster than halving the range.
    bool on_time = decide(standing, bounds);
    while (on_time && !bounds.is_exact()) {
        on_time = test(standing, bounds.low > 0 ? bounds.low + 1 : bounds.high, bounds);
    }
    return on_time;
}

bool Prover::test(const Standing& standing, int target, Bounds& bounds) {
    if (!bounds.tells(target)) bounds.narrow(recall(standing));
    if (bounds.tells(target)) return true;
    if (depth_ == 0 || root_.hash != hash_of(standing) || stack_[0].target != target) {
        root_ = {standing, bounds, hash_of(standing)};
        depth_ = 0;
        open(root_, target);
    }
    while (nodes_ < node_limit_) {
        Frame& frame = stack_[depth_ - 1];
        if (frame.best < frame.target && frame.waiting_count > 0) {
            Node& child = frame.children[frame.waiting[--frame.waiting_count] % 8];
            table_.narrow(child.hash, child.bounds);  // its elder siblings may have reached it
            if (!frame.hears(child.bounds)) open(child, 1 - frame.target);
        } else if (const Bounds found = close(); depth_ > 0) {
            stack_[depth_ - 1].hears(found);
        } else {
            bounds.narrow(found);
            return true;
        }
    }
    return false;
}

/// Looks at every child before it searches any: first at the board, and then in the table, whose
/// lines have had time to arrive.
void Prover::open(const Node& node, int target) {
    Frame& frame = stack_[depth_++];
    frame.node = &node;
    frame.target = target;
    frame.best = node.bounds.low;
    frame.nodes_before = nodes_++;
    frame.waiting_count = 0;

    std::array<int, kColumns> ranks;
    int count = 0;
    for (Cells rest = node.standing.safe_moves(); rest; rest &= rest - 1) {
        const Cells cell = rest & -rest;
        Node& child = frame.children[count];
        child.standing = node.standing.after(cell);
        child.hash = hash_of(child.standing);
        table_.prefetch(child.hash);
        child.bounds = child.standing.bounds();
        if (!frame.hears(child.bounds)) {
            ranks[count] = 8 * merit(child.standing, cell) + count;
            ++count;
        }
        if (frame.best >= target) return;
    }
    for (int i = 0; i < count; ++i) {
        Node& child = frame.children[i];
        look_up(child.standing, child.hash, child.bounds);
        if (frame.hears(child.bounds)) continue;
        int place = frame.waiting_count++;
        for (; place > 0 && frame.waiting[place - 1] > ranks[i]; --place) {
            frame.waiting[place] = frame.waiting[place - 1];
        }
        frame.waiting[place] = ranks[i];
    }
}

Bounds Prover::close() {
    const Frame& frame = stack_[--depth_];
    const std::uint64_t work = nodes_ - frame.nodes_before;
    Bounds bounds = frame.node->bounds;
    (frame.best >= frame.target ? bounds.low : bounds.high) = frame.best;
    if (work > 1) table_.store(frame.node->hash, bounds, work);
    if (work >= noteworthy_) notes_.push_back(BookEntry::of(frame.node->standing, bounds).bits);
    return bounds;
}

}  // namespace pyengines::connect4
