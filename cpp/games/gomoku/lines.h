#pragma once

#include "games/gomoku/rules.h"

namespace pyengines::gomoku {

/// The stones as bits along every row, column and diagonal, and what each line threatens.
///
/// A *window* is a stretch of a line where a side could still get its five. A point *makes a five*
/// if a window lacks only that point, and *makes a four* if one lacks it and one more.
class Lines {
public:
    static constexpr int kDirections = 4;
    /// How far a line's `cells` go past the edge.
    static constexpr int kMargin = 4;

    /// A bit for each point of a line: Black's in the low half, and White's in the high one.
    using Bits = std::uint64_t;

    struct Line {
        Bits stones = 0;
        Bits empty = 0;
        Bits fives = 0;
        Bits fours = 0;
        /// Two bits for each point: 1 is black, 2 is white and 3 is off the board.
        std::uint64_t cells = ~std::uint64_t{0};

        bool operator==(const Line&) const = default;
    };

    /// Where a point is on its line of one direction.
    struct Place {
        int line;
        int offset;

        Bits bit(int side) const { return Bits{1} << (32 * side + kMargin + offset); }
    };

    explicit Lines(Rules rules);

    /// Puts a stone down, or lifts it.
    void toggle(Point point, int side);

    const Rules& rules() const { return rules_; }
    Key key() const { return key_; }
    const Line& line(int index) const { return lines_[index]; }
    bool is_empty(Point point) const { return at(places(point)[0], &Line::empty, kBlack); }
    PointSet empty_points() const;

    /// Whether that side has its five on the board.
    bool has_won(int side) const;
    bool makes_five(Point point, int side) const { return any_at(point, &Line::fives, side); }
    bool makes_four(Point point, int side) const { return any_at(point, &Line::fours, side); }
    bool can_make_five(int side) const { return !with_fives_[side].empty(); }
    bool can_make_four(int side) const { return !with_fours_[side].empty(); }

    /// The first two points that make a five. A stone can stop no more than one.
    using Fives = SmallList<Point, 2>;
    Fives fives(int side) const;
    /// Those that a stone at `point` would add.
    Fives fives_after(Point point, int side) const;

    /// These name a point once for each of its lines that qualifies.
    template <class Action>
    void for_each_five(int side, Action action) const {
        with_fives_[side].for_each([&](int i) { for_each_in(i, lines_[i].fives, side, action); });
    }
    template <class Action>
    void for_each_five_after(Point point, int side, Action action) const {
        for (const Place where : places(point)) {
            if (!at(where, &Line::fours, side)) continue;
            const Line& line = lines_[where.line];
            const Bits empty = line.empty ^ where.bit(side);
            const Bits ends = covered(windows<1>(line.stones | where.bit(side), empty)[1]) & empty;
            for_each_in(where.line, ends, side, action);
        }
    }
    template <class Action>
    void for_each_four(int side, Action action) const {
        with_fours_[side].for_each([&](int i) { for_each_in(i, lines_[i].fours, side, action); });
    }

    /// Calls `action(index, line)` for each line that holds a stone.
    template <class Action>
    void for_each_line(Action action) const {
        for (int index = 0; index < kLines; ++index) {
            if (lines_[index].stones) action(index, lines_[index]);
        }
    }

    template <class Action>
    static void for_each_in(int line, Bits bits, int side, Action action) {
        for (std::uint32_t rest = half(bits, side); rest; rest &= rest - 1) {
            action(point_on(line, std::countr_zero(rest) - kMargin));
        }
    }

    /// The first points of the windows that lack 0, 1 and so on up to `Most` stones.
    template <int Most>
    std::array<Bits, Most + 1> windows(Bits stones, Bits empty) const {
        std::array<Bits, Most + 1> lacking{~((stones << 1 | stones >> rules_.run) & exact_)};
        for (int i = 0; i < rules_.run; ++i, stones >>= 1, empty >>= 1) {
            for (int n = Most; n > 0; --n)
                lacking[n] = (lacking[n] & stones) | (lacking[n - 1] & empty);
            lacking[0] &= stones;
        }
        return lacking;
    }

    /// The points of the windows that start at `firsts`.
    Bits covered(Bits firsts) const { return spread(firsts, rules_.run); }

    /// Where two of these windows overlap but for an empty point at each end, as in an open three:
    /// the first point that they share.
    Bits open_pairs(Bits firsts, Bits empty) const {
        return (firsts & firsts >> 1 & empty & empty >> rules_.run) << 1;
    }
    /// The points that such windows share.
    Bits shared(Bits pairs) const { return spread(pairs, rules_.run - 1); }

    static std::uint32_t half(Bits bits, int side) {
        return static_cast<std::uint32_t>(bits >> 32 * side);
    }

    using Places = std::array<Place, kDirections>;
    static Places places(Point point) {
        const int x = x_of(point);
        const int y = y_of(point);
        return {{{y, x},
                 {kColumns + x, y},
                 {kFalling + kLargestSize - 1 + x - y, x},
                 {kRising + x + y, x}}};
    }

    static Point point_on(int line, int offset) {
        return static_cast<Point>(kWalks[line].origin + kWalks[line].step * offset);
    }

    bool operator==(const Lines&) const = default;

private:
    // The first line of each direction after the rows.
    static constexpr int kColumns = kLargestSize;
    static constexpr int kFalling = kColumns + kLargestSize;
    static constexpr int kRising = kFalling + 2 * kLargestSize - 1;
    static constexpr int kLines = kRising + 2 * kLargestSize - 1;

    struct Walk {
        std::int16_t origin;
        std::int16_t step;
    };
    static const std::array<Walk, kLines> kWalks;

    class LineSet {
    public:
        void put(int direction, int line, bool member) {
            std::uint64_t& word = words_[direction];
            const int bit = line - kFirsts[direction];
            word = (word & ~(std::uint64_t{1} << bit)) | std::uint64_t{member} << bit;
        }
        bool empty() const { return (words_[0] | words_[1] | words_[2] | words_[3]) == 0; }

        template <class Action>
        void for_each(Action action) const {
            for (int direction = 0; direction < kDirections; ++direction) {
                for (std::uint64_t rest = words_[direction]; rest; rest &= rest - 1) {
                    action(kFirsts[direction] + std::countr_zero(rest));
                }
            }
        }

        bool operator==(const LineSet&) const = default;

    private:
        static constexpr std::array kFirsts{0, kColumns, kFalling, kRising};

        std::array<std::uint64_t, kDirections> words_{};
    };

    static Bits spread(Bits firsts, int length) {
        firsts |= firsts << 1;
        if (length > 4) firsts |= firsts << 2;
        return firsts | firsts << (length > 4 ? length - 4 : length - 2);
    }

    bool at(Place where, Bits Line::* kind, int side) const {
        return (lines_[where.line].*kind & where.bit(side)) != 0;
    }
    bool any_at(Point point, Bits Line::* kind, int side) const {
        bool found = false;
        for (const Place where : places(point)) found |= at(where, kind, side);
        return found;
    }

    template <int Run>
    void toggle_with_run(Point point, int side);

    Rules rules_;
    /// The halves of the sides for which a longer run wins nothing.
    Bits exact_ = 0;
    Key key_;
    std::array<LineSet, 2> with_fives_;
    std::array<LineSet, 2> with_fours_;
    std::array<Line, kLines> lines_;
};

}  // namespace pyengines::gomoku
