#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "game/game.h"

namespace pyengines {

/// One position and the deltas that led to it.
///
/// `pop` only moves a cursor. Moves are undone when the path turns off or the position is read, so
/// walking from one leaf to the next touches nothing above their common ancestor.
template <Game G>
class TreeBoard {
public:
    explicit TreeBoard(const G& start) : position_(start), frames_(kSpareFrames) {
        frames_[0].key = start.key();
        frames_[0].search_key = start.search_key();
    }

    void push(Move move) {
        if (ply_ < made_ && frames_[ply_ + 1].move == move) {
            ++ply_;
            return;
        }
        settle();
        make(move);
    }

    // For a depth-first search, which gains nothing from putting off an undo. There must be no
    // `pop` since the position was last read.
    void make(Move move) { record(move, position_.make(move)); }
    void undo() {
        position_.undo(frames_[ply_].delta);
        made_ = --ply_;
    }
    const G& made_position() const { return position_; }

    /// A null move, for a game whose searches may skip a turn. Only `pop_null` takes it back.
    void push_null() {
        settle();
        record(kNoMove, position_.make_null());
    }
    void pop_null() {
        settle();
        position_.undo_null(frames_[ply_].delta);
        made_ = --ply_;
    }

    void pop() { --ply_; }
    void pop_to_root() { ply_ = root_; }
    /// Takes back every move, and returns them in the order that they were played.
    std::vector<Move> rewind() {
        std::vector<Move> moves(ply_);
        for (; ply_ > 0; pop()) moves[ply_ - 1] = recent_move(0);
        return moves;
    }

    /// Undoes the moves that have been popped.
    void settle() {
        while (made_ > ply_) position_.undo(frames_[made_--].delta);
    }

    /// Makes the present position the one that searches start from.
    void mark_root() {
        settle();
        root_ = ply_;
        history_salt_ = 0;
        std::vector<Key> keys;
        for (int ply = std::max(0, ply_ - position_.reversible_plies()); ply <= ply_; ++ply) {
            keys.push_back(frames_[ply].key);
        }
        std::ranges::sort(keys);
        for (std::size_t i = 1; i < keys.size(); ++i) {
            if (keys[i] == keys[i - 1]) history_salt_ += scramble(keys[i]);
        }
        frames_[ply_].search_key = salted_key();
    }

    const G& position() {
        settle();
        return position_;
    }

    typename G::MoveList legal_moves() {
        typename G::MoveList moves;
        position().legal_moves(moves);
        return moves;
    }

    typename G::MoveList candidates() {
        typename G::MoveList moves;
        list_candidates(position(), moves);
        return moves;
    }

    int ply() const { return ply_; }
    int depth() const { return ply_ - root_; }
    Key search_key() const { return frames_[ply_].search_key; }
    Key key_at(int ply) const { return frames_[ply].key; }
    /// The move, and its delta, that led to the position at `ply`.
    Move move_at(int ply) const { return frames_[ply].move; }
    const typename G::Delta& delta_at(int ply) const { return frames_[ply].delta; }
    /// The last move, or the one `back` plies before it; kNoMove before the first.
    Move recent_move(int back) const { return frames_[std::max(0, ply_ - back)].move; }

    /// Whether the search scores this path as a draw. One repetition is enough from the root on,
    /// since whoever chose it can choose it again.
    bool is_path_draw() const { return frames_[ply_].path_draw; }

    /// Whether the rules do: a third occurrence, or the move count.
    bool is_rule_draw() const { return frames_[ply_].rule_draw; }

    /// Whether the game has repeated a position since the last irreversible move before the root.
    bool has_repeated() const { return history_salt_ != 0; }

    /// The result by the rules, with every draw claimed at once; nothing while the game goes on.
    std::optional<Outcome> result() {
        if (candidates().empty()) return position_.outcome();
        if (position_.is_dead_draw() || position_.is_drawn_by_move_count() || repeats(ply_)) {
            return Outcome::kDraw;
        }
        return std::nullopt;
    }

private:
    static constexpr int kSpareFrames = 64;

    struct Frame {
        typename G::Delta delta{};
        Key key = 0;
        Key search_key = 0;
        /// No repetition reaches back past it.
        int last_null = 0;
        Move move = kNoMove;
        bool rule_draw = false;
        bool path_draw = false;
    };

    void record(Move move, const typename G::Delta& delta) {
        made_ = ++ply_;
        if (&frames_[ply_ - 1] == &frames_.back()) frames_.resize(2 * frames_.size());
        Frame& frame = frames_[ply_];
        frame.move = move;
        frame.delta = delta;
        frame.key = position_.key();
        frame.search_key = salted_key();
        frame.last_null = move == kNoMove ? ply_ : frames_[ply_ - 1].last_null;
        frame.path_draw = repeats(root_);
        frame.rule_draw = (frame.path_draw && repeats(ply_)) || position_.is_drawn_by_move_count();
        frame.path_draw |= frame.rule_draw;
    }

    /// A position that the game has already repeated is a draw wherever a search meets it. What was
    /// found under another such history does not hold, so each gets its own search keys, up to
    /// the next irreversible move.
    Key salted_key() const {
        return position_.search_key() ^
               (position_.reversible_plies() >= depth() ? history_salt_ : 0);
    }

    /// Whether the position occurred twice before, or once at ply `once_from` or later.
    bool repeats(int once_from) const {
        const int earliest = std::max(frames_[ply_].last_null, ply_ - position_.reversible_plies());
        bool seen = false;
        for (int ply = ply_ - 4; ply >= earliest; ply -= 2) {
            if (frames_[ply].key != frames_[ply_].key) continue;
            if (seen || ply >= once_from) return true;
            seen = true;
        }
        return false;
    }

    G position_;
    std::vector<Frame> frames_;
    int ply_ = 0;
    int made_ = 0;  // the ply that position_ is at; never below ply_
    int root_ = 0;
    Key history_salt_ = 0;
};

}  // namespace pyengines
