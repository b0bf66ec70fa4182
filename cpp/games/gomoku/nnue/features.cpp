#include "games/gomoku/nnue/features.h"

namespace pyengines {
namespace {

using namespace gomoku;
using Gomoku = Features<Position>;

constexpr int kReach = Lines::kMargin;
constexpr int kOffBoard = 3;

/// Four points, the nearest in the low bits: 0 is empty, 1 the viewer's and 2 the opponent's.
/// Beyond a stone of each colour nothing matters to either, so the second counts as the edge.
constexpr unsigned significant(unsigned half) {
    unsigned seen = 0;
    for (int shift = 0; shift < 2 * kReach; shift += 2) {
        seen |= half >> shift & 3;
        if (seen == kOffBoard) return (half | 0xffU << shift) & 0xff;
    }
    return half;
}

struct Tables {
    /// By viewer: the number of the half that eight bits of a line hold, on either side of a point.
    std::array<std::array<std::uint8_t, 256>, 2> before{};
    std::array<std::array<std::uint8_t, 256>, 2> after{};
    std::array<std::array<std::uint16_t, 64>, 64> patterns{};
};

constexpr Tables kTables = [] {
    std::array<std::uint8_t, 256> numbers{};
    int count = 0;
    for (unsigned half = 0; half < 256; ++half) {
        if (significant(half) == half) numbers[half] = static_cast<std::uint8_t>(count++);
    }
    Tables tables;
    for (unsigned half = 0; half < 256; ++half) {
        const unsigned reversed =
            half >> 6 | (half >> 2 & 0xc) | (half << 2 & 0x30) | (half & 3) << 6;
        const unsigned swapped = (half >> 1 & 0x55) | (half & 0x55) << 1;
        tables.before[kBlack][reversed] = tables.after[kBlack][half] = numbers[significant(half)];
        tables.before[kWhite][reversed] = tables.after[kWhite][half] =
            numbers[significant(swapped)];
    }
    for (int high = 0, pattern = 0; high < count; ++high) {
        for (int low = 0; low <= high; ++low) {
            tables.patterns[high][low] = tables.patterns[low][high] =
                static_cast<std::uint16_t>(pattern++);
        }
    }
    return tables;
}();

static_assert(kTables.after[kBlack][255] + 1 == Gomoku::kHalves);

/// From 0 for no cluster to 7.
int grade(int value) {
    constexpr std::array<std::uint8_t, 13> kGrades{0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 7};
    return kGrades[std::min((value + 4) / 5, 12)];
}

/// For one row: how many stones, up to three, are a knight's move from each point.
struct KnightCounts {
    KnightCounts(const PointSet& stones, int y) {
        for (const int down : {-2, -1, 1, 2}) {
            if (y + down < 0 || y + down >= kLargestSize) continue;
            const std::uint32_t row = stones.row(y + down);
            const int across = 3 - std::abs(down);
            for (const std::uint32_t more : {row << across, row >> across}) {
                three |= two & more;
                two |= one & more;
                one |= more;
            }
        }
    }
    int at(int x) const {
        return static_cast<int>((one >> x & 1) + (two >> x & 1) + (three >> x & 1));
    }

    std::uint32_t one = 0;
    std::uint32_t two = 0;
    std::uint32_t three = 0;
};

PointSet four_points(const Lines& lines, int side) {
    PointSet points;
    lines.for_each_four(side, [&](Point point) { points.add(point); });
    return points;
}

}  // namespace

std::array<std::uint16_t, kPointCodes> gomoku::cluster_values(const Clusters& clusters, int side) {
    std::array<std::uint16_t, kPointCodes> values{};
    clusters.for_each(side, [&](const Cluster& cluster) {
        cluster.liberties.for_each([&](Point point) { values[point] += cluster.quality; });
    });
    return values;
}

void Gomoku::cell_inputs(const Position& position, std::span<const Move> cells,
                         std::uint16_t* out) {
    const auto& before = kTables.before[position.side()];
    const auto& after = kTables.after[position.side()];
    for (const Point point : cells) {
        const Lines::Places around = Lines::places(point);
        for (int direction = 0; direction < Lines::kDirections; ++direction) {
            const Lines::Place where = around[direction];
            const std::uint64_t near = position.lines().line(where.line).cells >> 2 * where.offset;
            const int pattern = kTables.patterns[before[near & 0xff]][after[near >> 10 & 0xff]];
            *out++ = static_cast<std::uint16_t>(pattern + (direction < 2 ? 0 : kPatterns));
        }
    }
}

void Gomoku::touch(const Position::Delta& delta, Cells& touched) {
    const std::uint32_t column = 1U << x_of(delta.point);
    const int y = y_of(delta.point);
    touched.add_row(y, ((2U << 2 * kReach) - 1) << x_of(delta.point) >> kReach);
    for (int far = 1; far <= kReach; ++far) {
        const std::uint32_t bits = column | column << far | column >> far;
        if (y >= far) touched.add_row(y - far, bits);
        if (y + far < kLargestSize) touched.add_row(y + far, bits);
    }
}

void Gomoku::describe(const Position& position, const Position::MoveList& moves,
                      PolicyIndices* out) {
    const int side = position.side();
    const Clusters& clusters = position.clusters();
    const Cells area = cells(position);
    const auto our_values = cluster_values(clusters, side);
    const auto their_values = cluster_values(clusters, side ^ 1);
    const PointSet our_fours = four_points(position.lines(), side);
    const PointSet their_fours = four_points(position.lines(), side ^ 1);
    for (const Move* move = moves.begin(); move != moves.end();) {
        const int y = y_of(*move);
        const KnightCounts ours(clusters.stones(side), y);
        const KnightCounts theirs(clusters.stones(side ^ 1), y);
        for (; move != moves.end() && y_of(*move) == y; ++move) {
            const Point point = *move;
            const int touching = 8 * grade(our_values[point]) + grade(their_values[point]);
            const int knights = 4 * ours.at(x_of(point)) + theirs.at(x_of(point));
            const int fours = 2 * int{our_fours.contains(point)} + int{their_fours.contains(point)};
            *out++ = {
                {slot(point), std::uint16_t{!area.contains(point)}},
                {static_cast<std::uint16_t>(touching), static_cast<std::uint16_t>(64 + knights),
                 static_cast<std::uint16_t>(80 + 4 * bucket(position) + fours)}};
        }
    }
}

}  // namespace pyengines
