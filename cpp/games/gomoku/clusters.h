#pragma once

#include <vector>

#include "games/gomoku/points.h"

namespace pyengines::gomoku {

/// Stones of one colour that touch, corners included.
struct Cluster {
    /// The empty points that touch it.
    PointSet liberties;
    int size = 0;
    /// The sum over its liberties of how many of its stones each one touches.
    int quality = 0;

    bool operator==(const Cluster&) const = default;
};

/// The clusters of both colours, as disjoint sets. Stones are lifted in the reverse order of play.
class Clusters {
public:
    struct Delta {
        /// The root of each stone that the new one touches: its own side's first.
        std::array<Point, 8> roots;
        std::uint8_t friends;
        std::uint8_t touched;
        /// The record that the joined cluster's root had before.
        std::uint16_t earlier_record;
    };

    explicit Clusters(int size) : empty_(PointSet::square(0, size - 1)) {}

    void reserve(int stones) { records_.reserve(stones); }
    Delta place(Point point, int side);
    void lift(Point point, int side, const Delta& delta);

    const PointSet& stones(int side) const { return stones_[side]; }
    const PointSet& empty_points() const { return empty_; }
    int stone_count() const { return static_cast<int>(records_.size()); }
    const Cluster& of(Point stone) const { return records_[record_of_[find(stone)]]; }

    template <class Action>
    void for_each(int side, Action action) const {
        roots_[side].for_each([&](Point root) { action(records_[record_of_[root]]); });
    }

    /// Of all clusters together.
    PointSet liberties() const { return (stones_[0] | stones_[1]).grown() & empty_; }
    /// Those, and the liberties' liberties.
    PointSet surroundings() const { return liberties().grown() & empty_; }

    bool operator==(const Clusters&) const = default;

private:
    // No path compression: undo has to restore every parent link from the delta alone.
    Point find(Point stone) const {
        while (parents_[stone] != stone) stone = parents_[stone];
        return stone;
    }
    Cluster& record(Point root) { return records_[record_of_[root]]; }

    PointSet empty_;
    std::array<PointSet, 2> stones_;
    std::array<PointSet, 2> roots_;
    /// One for each stone: the cluster that it made. Those that it joined stay as they were, to be
    /// found again when it is lifted.
    std::vector<Cluster> records_;
    std::array<Point, kPointCodes> parents_{};
    std::array<std::uint16_t, kPointCodes> record_of_{};
};

}  // namespace pyengines::gomoku
