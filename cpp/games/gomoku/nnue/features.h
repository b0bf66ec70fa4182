#pragma once

#include "games/gomoku/position.h"
#include "nnue/cell_grid.h"
#include "nnue/features.h"

namespace pyengines {

/// The cells are the empty points of the position's area. Each has an input for each of its lines:
/// the four points on either side, up to the first that is of no use to either player. Rows and
/// columns share their inputs, as do the diagonals, so the net is the same under all symmetries.
template <>
struct Features<gomoku::Position> {
    using Position = gomoku::Position;
    using Cells = gomoku::PointSet;

    static_assert(gomoku::kLargestSize <= nnue::kLargestGrid);

    /// What one side of a point can hold, and the unordered pairs of those.
    static constexpr int kHalves = 57;
    static constexpr int kPatterns = kHalves * (kHalves + 1) / 2;
    /// Freestyle, exactly five, and renju with Black and with White to move. Each kind of caro has
    /// the bucket of the first or the second, and its own base input.
    static constexpr int kBuckets = 4;
    static constexpr FeatureShape kShape{.version = 1,
                                         .height = 1,
                                         .width = 1,
                                         .input_planes = 2 * kPatterns + kBuckets,
                                         .move_planes = 0,
                                         .move_features = 64 + 16 + 4 * kBuckets,
                                         .buckets = kBuckets,
                                         .has_cells = true,
                                         .is_symmetric = true,
                                         .extra_bases = 2};

    static Cells cells(const Position& position) { return position.area(); }
    static std::uint16_t slot(Move cell) {
        return nnue::grid_slot(gomoku::x_of(cell), gomoku::y_of(cell));
    }
    static int board_size(const Position& position) { return position.rules().size; }
    static void cell_inputs(const Position& position, std::span<const Move> cells,
                            std::uint16_t* out);
    static int base_input(const Position& position) {
        return 2 * kPatterns + bucket(position) + (position.rules().is_caro() ? kBuckets : 0);
    }
    static void touch(const Position::Delta& delta, Cells& touched);

    static int bucket(const Position& position) {
        const gomoku::Rules& rules = position.rules();
        return rules.rule == gomoku::Rule::kRenju ? 2 + position.side()
                                                  : int{rules.is_exact(gomoku::kBlack)};
    }

    /// MoveFeatureIndices: the values of each side's clusters that the point touches, each side's
    /// stones a knight's move away, and who would make a four there.
    static void describe(const Position& position, const Position::MoveList& moves,
                         PolicyIndices* out);
};

namespace gomoku {

/// For each point, the sum of the values of that side's clusters that it is a liberty of. A
/// cluster's value is the quality of its liberties.
std::array<std::uint16_t, kPointCodes> cluster_values(const Clusters& clusters, int side);

}  // namespace gomoku
}  // namespace pyengines
