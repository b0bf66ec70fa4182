#pragma once

#include "games/gomoku/clusters.h"
#include "games/gomoku/renju.h"

namespace pyengines::gomoku {

/// The rules of Gomoku and renju. A move is written h8: a column, i included, and a row from 1.
/// A forbidden move is an illegal move.
class Position {
public:
    static constexpr std::string_view kName = "gomoku";
    static constexpr int kSymmetries = 8;

    using MoveList = PointList;
    /// The rule, the size, the run and the side to move; then two bits for each point.
    using Packed = std::array<std::uint8_t, 4 + kMostPoints / 4>;

    struct Delta {
        Point point;
        Clusters::Delta clusters;
    };

    explicit Position(Rules rules = {}) : lines_(rules), clusters_(rules.size) {}

    /// Reads moves such as "h8i9", where a forbidden move gets a note; or a diagram as `text`
    /// writes it, which "moves" and moves may follow.
    static Position parse(std::string_view text, std::string_view variant,
                          std::vector<std::string>& notes);
    /// A few stones, under any rules that `variant` leaves open.
    static Position training_start(Random& random, std::string_view variant);
    static Position unpack(const Packed& packed);

    /// The rows, the last first, separated by '/', with 'x' for Black, 'o' for White and '.' for an
    /// empty point; then the letter of the side to move, and the rules.
    std::string text() const;
    Packed pack() const;
    Move parse_move(std::string_view text) const;
    static std::string format_move(Move move);
    Position transformed(int symmetry) const;
    Move transformed_move(Move move, int symmetry) const;

    Delta make(Move move) {
        won_ = lines_.makes_five(move, side_);
        lines_.toggle(move, side_);
        const Delta delta{move, clusters_.place(move, side_)};
        side_ ^= 1;
        return delta;
    }
    void undo(const Delta& delta) {
        side_ ^= 1;
        clusters_.lift(delta.point, side_, delta.clusters);
        lines_.toggle(delta.point, side_);
        won_ = false;
    }

    void legal_moves(MoveList& moves) const {
        list_playable(lines_, won_ ? PointSet() : clusters_.empty_points(), side_, moves);
    }

    bool is_legal(Move move) const {
        return !won_ && clusters_.empty_points().contains(move) && may_play(lines_, move, side_);
    }

    /// The legal moves that are worth a search: a five, the answers to a four or an open three, or
    /// else those in the `area`. Returns whether no other move can do better.
    bool candidates(MoveList& moves) const;
    /// The clusters' surroundings, or the centre of an empty board.
    PointSet area() const;

    /// Black also loses if every empty point is a forbidden move.
    Outcome outcome() const {
        return won_ || !clusters_.empty_points().empty() ? Outcome::kLoss : Outcome::kDraw;
    }
    static bool is_dead_draw() { return false; }
    static bool is_drawn_by_move_count() { return false; }
    static int reversible_plies() { return 0; }

    Key key() const { return side_ == kBlack ? lines_.key() : ~lines_.key(); }
    Key search_key() const { return key(); }

    int side() const { return side_; }
    const Rules& rules() const { return lines_.rules(); }
    const Lines& lines() const { return lines_; }
    /// For a search that tries stones on the lines alone, and lifts them all again. So even a const
    /// position belongs to one thread.
    Lines& lines_for_trials() const { return lines_; }
    const Clusters& clusters() const { return clusters_; }

    bool operator==(const Position&) const = default;

private:
    /// Stones need not have been played in turn.
    Position(Rules rules, const std::array<PointSet, 2>& stones, int side);
    static Position read_diagram(std::string_view text, std::string_view variant);
    /// An empty one, forbidden move or not.
    Point parse_point(std::string_view text) const;

    mutable Lines lines_;
    Clusters clusters_;
    int side_ = kBlack;
    /// By the side that has just moved.
    bool won_ = false;
};

}  // namespace pyengines::gomoku
