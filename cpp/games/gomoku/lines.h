#pragma once

#include "games/gomoku/rules.h"

namespace pyengines::gomoku {

/// The stones as bits along every row, column and diagonal, and what each line threatens.
///
/// A *window* is a stretch of a line where a side could still get its five. A point *makes a five*
/// if a window lacks only that point, and *makes a four* if one lacks it and one more. A four is
/// *blocked* on the point that its window lacks, or in caro also on the window's last open end.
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

    /// Puts a stone down for as long as it lasts. Copying the lines back is quicker than `toggle`.
    class Trial;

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

    /// A point that makes a five, or kNoMove.
    Point five(int side) const;

    /// The points that block all of a side's fours at once, forbidden moves included. It has one.
    using Blocks = SmallList<Point, 2>;
    Blocks blocks(int attacker) const;
    /// The same for the fours that a stone at `point` would make.
    Blocks blocks_after(Point point, int attacker) const;

    /// These name a point once for each of its lines that qualifies.
    template <class Action>
    void for_each_five(int side, Action action) const {
        with_fives_[side].for_each([&](int i) { for_each_in(i, lines_[i].fives, side, action); });
    }
    /// Where a stone of the opponent's would spoil a four that `point` makes, or change its blocks.
    template <class Action>
    void for_each_spoiler(Point point, int side, Action action) const {
        for_each_four_after(point, side, [&](int index, Bits firsts, Bits, Bits empty) {
            for_each_in(index, (covered(firsts) | (ends(firsts) & caro_)) & empty, side, action);
        });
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
        std::array<Bits, Most + 1> lacking{with_good_ends(stones, rules_.run)};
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

    /// The first points of the stretches whose neighbours would let a five there win.
    Bits with_good_ends(Bits stones, int run) const {
        const Bits opponents = std::rotl(stones, 32) & caro_;
        return ~(((stones << 1 | stones >> run) & exact_) | (opponents << 1 & opponents >> run));
    }
    /// The points just outside the windows that start at `firsts`.
    Bits ends(Bits firsts) const { return firsts >> 1 | firsts << rules_.run; }

    /// Calls `action(index, firsts, stones, empty)` for each line where `point` makes a four, with
    /// the windows of the fours and the line as it would be.
    template <class Action>
    void for_each_four_after(Point point, int side, Action action) const {
        for (const Place where : places(point)) {
            if (!at(where, &Line::fours, side)) continue;
            const Bits stones = lines_[where.line].stones | where.bit(side);
            const Bits empty = lines_[where.line].empty ^ where.bit(side);
            action(where.line, windows<1>(stones, empty)[1], stones, empty);
        }
    }
    class CommonBlocks;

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
    /// Every bit in caro, and otherwise none.
    Bits caro_;
    Key key_;
    std::array<LineSet, 2> with_fives_;
    std::array<LineSet, 2> with_fours_;
    std::array<Line, kLines> lines_;
};

class Lines::Trial {
public:
    Trial(Lines& lines, Point point, int side)
        : lines_(lines),
          places_(places(point)),
          key_(lines.key_),
          with_fives_(lines.with_fives_),
          with_fours_(lines.with_fours_) {
        for (int i = 0; i < kDirections; ++i) earlier_[i] = lines.lines_[places_[i].line];
        lines.toggle(point, side);
    }
    ~Trial() {
        for (int i = 0; i < kDirections; ++i) lines_.lines_[places_[i].line] = earlier_[i];
        lines_.key_ = key_;
        lines_.with_fives_ = with_fives_;
        lines_.with_fours_ = with_fours_;
    }
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;

private:
    Lines& lines_;
    Places places_;
    Key key_;
    std::array<LineSet, 2> with_fives_;
    std::array<LineSet, 2> with_fours_;
    std::array<Line, kDirections> earlier_;
};

}  // namespace pyengines::gomoku
