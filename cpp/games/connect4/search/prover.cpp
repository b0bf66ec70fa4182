#include "games/connect4/search/prover.h"

#include "games/connect4/search/book_entry.h"

namespace pyengines::connect4 {
namespace {

/// A cell is worth the fours that pass through it, and more near the centre or in an even row.
constexpr auto kCellRanks = [] {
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
int rank(const SolverPosition& child, Cells cell) {
    const Cells lasting = child.their_threats & ~(child.our_threats << 1) & ~child.playable();
    const Cells own_rows = child.stones() % 2 == 1 ? kOddRows : kEvenRows;
    const bool forcing = (child.their_threats & child.playable()) != 0;
    return 16 * std::popcount(lasting) + 8 * std::popcount(lasting & own_rows) + 12 * int{forcing} +
           kCellRanks[std::countr_zero(cell)];
}

Key hash_of(const SolverPosition& state) { return TranspositionTable::hash(state.symmetric_key()); }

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

Bounds Prover::recall(const SolverPosition& state) const {
    const int stones = state.stones();
    if (has_four(state.theirs)) return Bounds::exactly(-winning_score(stones - 1));
    if (stones == kCells) return Bounds::exactly(0);
    if (state.our_threats & state.playable()) return Bounds::exactly(winning_score(stones));
    Bounds bounds = state.bounds();
    look_up(state, hash_of(state), bounds);
    return bounds;
}

void Prover::look_up(const SolverPosition& state, Key hash, Bounds& bounds) const {
    table_.narrow(hash, bounds);
    if (state.stones() > book_stones_) return;
    const Key key = state.symmetric_key();
    auto found = std::ranges::lower_bound(*book_, key << BookEntry::kKeyShift);
    for (; found != book_->end() && BookEntry{*found}.key() == key; ++found) {
        bounds.narrow(BookEntry{*found}.bounds());
    }
}

bool Prover::decide(const SolverPosition& state, Bounds& bounds) {
    return test(state, 1, bounds) && test(state, 0, bounds);
}

bool Prover::solve(const SolverPosition& state, Bounds& bounds) {
    // Working outwards from a draw measured faster than halving the range.
    bool on_time = decide(state, bounds);
    while (on_time && !bounds.is_exact()) {
        on_time = test(state, bounds.low > 0 ? bounds.low + 1 : bounds.high, bounds);
    }
    return on_time;
}

bool Prover::test(const SolverPosition& state, int target, Bounds& bounds) {
    if (!bounds.tells(target)) bounds.narrow(recall(state));
    if (bounds.tells(target)) return true;
    if (depth_ == 0 || root_.hash != hash_of(state) || stack_[0].target != target) {
        root_ = {state, bounds, hash_of(state)};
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
    for (Cells rest = node.state.safe_moves(); rest; rest &= rest - 1) {
        const Cells cell = rest & -rest;
        Node& child = frame.children[count];
        child.state = node.state.after(cell);
        child.hash = hash_of(child.state);
        table_.prefetch(child.hash);
        child.bounds = child.state.bounds();
        if (!frame.hears(child.bounds)) {
            ranks[count] = 8 * rank(child.state, cell) + count;
            ++count;
        }
        if (frame.best >= target) return;
    }
    for (int i = 0; i < count; ++i) {
        Node& child = frame.children[i];
        look_up(child.state, child.hash, child.bounds);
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
    if (work >= noteworthy_) notes_.push_back(BookEntry::of(frame.node->state, bounds).bits);
    return bounds;
}

}  // namespace pyengines::connect4
