#include "games/gomoku/clusters.h"

namespace pyengines::gomoku {
namespace {

/// Three bits for each of the three rows around `point`.
unsigned block_around(const PointSet& set, Point point) {
    const auto bits = [&](int down) { return set.row(y_of(point) + down) << 1 >> x_of(point) & 7; };
    return bits(-1) | bits(0) << 3 | bits(1) << 6;
}

Point in_block(Point centre, int bit) {
    static constexpr std::array<int, 9> kSteps{-kStride - 1, -kStride, -kStride + 1, -1, 0, 1,
                                               kStride - 1,  kStride,  kStride + 1};
    return static_cast<Point>(centre + kSteps[bit]);
}

}  // namespace

Clusters::Delta Clusters::place(Point point, int side) {
    Delta delta{};
    const auto touch = [&](int owner) {
        for (unsigned rest = block_around(stones_[owner], point); rest; rest &= rest - 1) {
            const Point root = find(in_block(point, std::countr_zero(rest)));
            delta.roots[delta.touched++] = root;
            record(root).liberties.remove(point);
            --record(root).quality;
        }
    };
    touch(side);
    delta.friends = delta.touched;
    touch(side ^ 1);
    empty_.remove(point);
    stones_[side].add(point);

    const auto number = static_cast<std::uint16_t>(records_.size());
    Cluster& joined = records_.emplace_back();
    for (int y = y_of(point) - 1; y <= y_of(point) + 1; ++y) {
        joined.liberties.add_row(y, empty_.row(y) & 7U << x_of(point) >> 1);
    }
    joined.size = 1;
    joined.quality = std::popcount(block_around(empty_, point));

    // The largest cluster keeps its root, so that no stone is ever far from one.
    Point root = point;
    int largest = 0;
    for (const Point other : std::span(delta.roots).first(delta.friends)) {
        if (!roots_[side].contains(other)) continue;
        roots_[side].remove(other);
        const Cluster& part = record(other);
        joined.liberties |= part.liberties;
        joined.size += part.size;
        joined.quality += part.quality;
        if (part.size > largest) {
            largest = part.size;
            root = other;
        }
    }
    for (const Point other : std::span(delta.roots).first(delta.friends)) parents_[other] = root;
    parents_[point] = root;
    roots_[side].add(root);
    delta.earlier_record = record_of_[root];
    record_of_[root] = number;
    return delta;
}

void Clusters::lift(Point point, int side, const Delta& delta) {
    record_of_[parents_[point]] = delta.earlier_record;
    parents_[point] = 0;
    records_.pop_back();
    roots_[side].remove(point);
    stones_[side].remove(point);
    empty_.add(point);
    for (const Point root : std::span(delta.roots).first(delta.friends)) {
        parents_[root] = root;
        roots_[side].add(root);
    }
    for (const Point root : std::span(delta.roots).first(delta.touched)) {
        record(root).liberties.add(point);
        ++record(root).quality;
    }
}

}  // namespace pyengines::gomoku
