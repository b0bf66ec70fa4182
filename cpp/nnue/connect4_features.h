#pragma once

#include "games/connect4/position.h"
#include "nnue/features.h"

namespace pyengines {

/// Inputs are the viewer's stones and the opponent's.
template <>
struct Features<connect4::Position> {
    using Position = connect4::Position;
    using Cells = connect4::Cells;

    static constexpr FeatureShape kShape{.version = 1,
                                         .height = connect4::kRows,
                                         .width = connect4::kColumns,
                                         .input_planes = 2,
                                         .move_planes = 2,
                                         .traits = 12,
                                         .buckets = 2};

    static int view(const Position& /*position*/, int /*side*/) { return 0; }

    static void active(const Position& position, int side, FeatureList& out) {
        for (const int owner : {0, 1}) {
            for (Cells rest = position.stones(owner); rest; rest &= rest - 1) {
                out.push_back(index(owner ^ side, std::countr_zero(rest)));
            }
        }
    }

    static void changes(const Position::Delta& delta, int side, int /*view*/, FeatureList& added,
                        FeatureList& /*removed*/) {
        added.push_back(index(delta.side ^ side, delta.cell));
    }

    /// Odd and even rows are worth different things to the two players.
    static int bucket(const Position& position) { return position.side(); }

    /// Traits: whose line the cell completes, whose the cell above does, and new threats made.
    static void describe(const Position& position, const Position::MoveList& moves,
                         MoveFeatures* out) {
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

    static float builtin_logit(const MoveFeatures& move) {
        const bool sets_up_opponent = move.traits[1] % 2 == 1;
        return static_cast<float>(4 * move.traits[0] - 3 * int{sets_up_opponent});
    }

private:
    static std::uint16_t index(int plane, int cell) {
        return static_cast<std::uint16_t>(plane * connect4::kCells +
                                          cell % connect4::kStride * connect4::kColumns +
                                          cell / connect4::kStride);
    }
};

}  // namespace pyengines
