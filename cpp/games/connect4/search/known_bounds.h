// The bounds that the solver has no need to search for.
#pragma once

#include <memory>

#include "games/connect4/search/book.h"
#include "games/connect4/search/book_entry.h"
#include "games/connect4/search/transposition_table.h"

namespace pyengines::connect4 {

inline Key hash_of(const SolverPosition& state) {
    return TranspositionTable::hash(state.symmetric_key());
}

/// The transposition table and the book.
class KnownBounds {
public:
    KnownBounds(std::size_t bytes, std::shared_ptr<const Book> book)
        : table(bytes), book_(std::move(book)) {
        if (!book_) return;
        for (const auto bits : *book_)
            book_stones_ = std::max(book_stones_, BookEntry{bits}.stones());
    }

    void narrow(const SolverPosition& state, Key hash, Bounds& bounds) const {
        table.narrow(hash, bounds);
        if (state.stones() > book_stones_) return;
        const Key key = state.symmetric_key();
        auto found = std::ranges::lower_bound(*book_, key << BookEntry::kKeyShift);
        for (; found != book_->end() && BookEntry{*found}.key() == key; ++found) {
            bounds.narrow(BookEntry{*found}.bounds());
        }
    }

    TranspositionTable table;

private:
    std::shared_ptr<const Book> book_;
    /// No entry of the book has more stones.
    int book_stones_ = -1;
};

}  // namespace pyengines::connect4
