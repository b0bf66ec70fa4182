#pragma once

#include "games/connect4/position.h"
#include "nnue/features.h"

namespace pyengines {

/// Each cell has one input: whose stone it holds and whether that can still be in a four, or how
/// near each player is to a four through it. Odd and even rows are worth different things to the
/// two players, so each viewer has planes of its own.
template <>
struct Features<connect4::Position> {
    using Position = connect4::Position;
    using Cells = connect4::Cells;

    static constexpr int kKinds = 20;
    static constexpr FeatureShape kShape{.version = 2,
                                         .height = connect4::kRows,
                                         .width = connect4::kColumns,
                                         .input_planes = 2 * kKinds,
                                         .move_planes = 2,
                                         .move_features = 12,
                                         .buckets = 2};

    static void active(const Position& position, int side, FeatureList& out) {
        const OpenLines ours(position, side);
        const OpenLines theirs(position, side ^ 1);
        int plane = kKinds * side;
        const auto list = [&](Cells cells) {
            for (; cells; cells &= cells - 1) out.push_back(index(plane, std::countr_zero(cells)));
            ++plane;
        };
        for (const Cells stones : ours.stones) list(stones);
        for (const Cells stones : theirs.stones) list(stones);
        for (const Cells our_cells : ours.empty) {
            for (const Cells their_cells : theirs.empty) list(our_cells & their_cells);
        }
    }

    static int bucket(const Position& position) { return position.side(); }

    /// MoveFeatureIndices: whose line the cell completes, whose the cell above does, and new
    /// threats made.
    static void describe(const Position& position, const Position::MoveList& moves,
                         PolicyIndices* out) {
        const int side = position.side();
        const Cells ours = position.threats(side);
        const Cells theirs = position.threats(side ^ 1);
        const auto completes = [&](int cell) {
            return 2 * (ours >> cell & 1) + (theirs >> cell & 1);
        };
        for (const Move move : moves) {
            const int cell = position.landing_cell(move);
            const Cells after =
                connect4::completing_cells(position.stones(side) | Cells{1} << cell);
            const int made = std::min(3, std::popcount(after & ~position.occupied() & ~ours));
            *out++ = {{index(0, cell), index(1, connect4::kStride * move + side)},
                      {static_cast<std::uint16_t>(completes(cell)),
                       static_cast<std::uint16_t>(4 + completes(cell + 1)),
                       static_cast<std::uint16_t>(8 + made)}};
        }
    }

    static Value builtin_value(const Position& position) {
        const auto assets = [&](int side) {
            return 2 * std::popcount(position.threats(side)) +
                   std::popcount(position.stones(side) & connect4::column_cells(3));
        };
        const float lead =
            static_cast<float>(assets(position.side()) - assets(position.side() ^ 1));
        return Value::from_logits(lead / 8, -1, -lead / 8);
    }

    static float builtin_logit(const PolicyIndices& move) {
        const bool sets_up_opponent = move.move_features[1] % 2 == 1;
        return static_cast<float>(4 * move.move_features[0] - 3 * int{sets_up_opponent});
    }

private:
    /// A line of four is open to a player while the other has no stone in it.
    struct OpenLines {
        OpenLines(const Position& position, int side) {
            const Cells own = position.stones(side);
            const Cells room = connect4::kAllCells & ~position.stones(side ^ 1);
            Cells open = 0;
            Cells paired = 0;
            for (const int step : connect4::kLineSteps) {
                const auto cells_of = [step](Cells firsts) {
                    firsts |= firsts << step;
                    return firsts | firsts << 2 * step;
                };
                const Cells halves = room & room >> step;
                const Cells lines = halves & halves >> 2 * step;
                const Cells either = own | own >> step;
                const Cells both = own & own >> step;
                open |= cells_of(lines);
                paired |=
                    cells_of(lines & (both | both >> 2 * step | (either & either >> 2 * step)));
            }
            const Cells vacant = room & ~own;
            const Cells threats = position.threats(side);
            stones = {own & open, own & ~open};
            empty = {vacant & ~open, vacant & open & ~paired, vacant & paired & ~threats, threats};
        }

        /// Those in an open line, and the rest.
        std::array<Cells, 2> stones;
        /// By the fullest open line through them: none, or one with up to 1, 2 or 3 stones.
        std::array<Cells, 4> empty;
    };

    static std::uint16_t index(int plane, int cell) {
        return static_cast<std::uint16_t>(plane * connect4::kCells +
                                          cell % connect4::kStride * connect4::kColumns +
                                          cell / connect4::kStride);
    }
};

}  // namespace pyengines
