// The points of a Gomoku board, and sets of them.
#pragma once

#include <array>
#include <bit>
#include <cstdlib>

#include "game/game.h"

namespace pyengines::gomoku {

inline constexpr int kLargestSize = 22;
inline constexpr int kMostPoints = kLargestSize * kLargestSize;

/// 32 * y + x, where a1 is 0. A move is its point.
using Point = Move;
inline constexpr int kStride = 32;
inline constexpr int kPointCodes = kStride * kLargestSize;

using PointList = SmallList<Point, kMostPoints>;

constexpr Point point_at(int x, int y) { return static_cast<Point>(kStride * y + x); }
constexpr int x_of(Point point) { return point % kStride; }
constexpr int y_of(Point point) { return point / kStride; }

/// Whether two points lie on one line, at most `reach` apart.
inline bool in_line(Point first, Point second, int reach) {
    const int across = std::abs(x_of(first) - x_of(second));
    const int down = std::abs(y_of(first) - y_of(second));
    return std::max(across, down) <= reach && (across == 0 || down == 0 || across == down);
}

/// Every operation costs the same on every size of board.
class PointSet {
public:
    static PointSet square(int first, int last) {
        PointSet set;
        for (int y = first; y <= last; ++y) set.rows_[y + 1] = (2U << last) - (1U << first);
        return set;
    }

    /// Bit x of row y. The rows just off the board are empty.
    std::uint32_t row(int y) const { return rows_[y + 1]; }
    bool contains(Point point) const { return row(y_of(point)) >> x_of(point) & 1; }
    void add(Point point) { rows_[y_of(point) + 1] |= 1U << x_of(point); }
    void add_row(int y, std::uint32_t bits) { rows_[y + 1] |= bits; }
    void remove(Point point) { rows_[y_of(point) + 1] &= ~(1U << x_of(point)); }

    bool empty() const { return *this == PointSet(); }
    int size() const {
        int count = 0;
        for (const std::uint32_t bits : rows_) count += std::popcount(bits);
        return count;
    }

    /// With every point that touches it, even off the far edges of a small board.
    PointSet grown() const {
        PointSet set;
        for (int i = 1; i <= kLargestSize; ++i) {
            const std::uint32_t bits = rows_[i - 1] | rows_[i] | rows_[i + 1];
            set.rows_[i] = bits | bits << 1 | bits >> 1;
        }
        return set;
    }

    /// In the order of their codes.
    template <class Action>
    void for_each(Action action) const {
        // Two rows at a time are 64 consecutive codes.
        for (int y = 0; y < kLargestSize; y += 2) {
            for (auto bits = row(y) | std::uint64_t{row(y + 1)} << 32; bits; bits &= bits - 1) {
                action(point_at(std::countr_zero(bits), y));
            }
        }
    }

    void list(PointList& out) const {
        out.clear();
        for_each([&](Point point) { out.push_back(point); });
    }

    PointSet& operator|=(const PointSet& other) {
        for (int i = 0; i < kRows; ++i) rows_[i] |= other.rows_[i];
        return *this;
    }
    PointSet& operator&=(const PointSet& other) {
        for (int i = 0; i < kRows; ++i) rows_[i] &= other.rows_[i];
        return *this;
    }
    PointSet& operator-=(const PointSet& other) {
        for (int i = 0; i < kRows; ++i) rows_[i] &= ~other.rows_[i];
        return *this;
    }
    friend PointSet operator|(PointSet set, const PointSet& other) { return set |= other; }
    friend PointSet operator&(PointSet set, const PointSet& other) { return set &= other; }
    friend PointSet operator-(PointSet set, const PointSet& other) { return set -= other; }
    bool operator==(const PointSet&) const = default;

private:
    static constexpr int kRows = kLargestSize + 2;

    std::array<std::uint32_t, kRows> rows_{};
};

}  // namespace pyengines::gomoku
