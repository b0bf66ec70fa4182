#pragma once

#include <memory>

#include "game/tree_board.h"
#include "games/chess/syzygy/tables.h"
#include "search/tablebase_verdicts.h"

namespace pyengines::chess {

/// How a player's searches use Syzygy's tables.
struct Tablebases {
    /// Null if it has none.
    std::shared_ptr<const syzygy::Tables> tables;
    int probe_limit = syzygy::kMostMen;
    /// Without it, a cursed win is a win.
    bool fifty_move_rule = true;

    int most_men() const { return tables ? std::min(probe_limit, tables->most_men()) : 0; }
    bool covers(const Position& position) const {
        return count(position.occupied()) <= most_men() && !position.has_castling_rights();
    }

    Outcome outcome(syzygy::Wdl wdl) const {
        return static_cast<Outcome>(fifty_move_rule ? wdl / 2 : std::clamp<int>(wdl, -1, 1));
    }
    TablebaseVerdicts probe_root(TreeBoard<Position>& board, std::span<const Move> moves) const;
    /// Ends a line from a position that they cover before any later move that changes the result.
    void cut_at_mistake(Position position, std::vector<Move>& line) const;
};

}  // namespace pyengines::chess
