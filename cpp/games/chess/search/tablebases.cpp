#include "games/chess/search/tablebases.h"

namespace pyengines::chess {
namespace {

using Verdict = TablebaseVerdicts::Verdict;

/// Beyond any distance to zeroing (DTZ).
constexpr int kDecisiveRank = 1 << 20;

/// While the fifty moves are far off, any winning move will do, and the search finds shorter mates
/// than the DTZ would. Once they are near, or the game goes in circles, only the quickest will.
std::optional<Verdict> by_distance(const Tablebases& tablebases, TreeBoard<Position>& board,
                                   Move move) {
    const Position& position = board.position();
    const auto dtz = tablebases.tables->dtz_of_move(position, move);
    if (!dtz) return std::nullopt;
    if (*dtz == 0) return Verdict{move, Outcome::kDraw, 0};

    // A mate, a capture or a pawn's move is in time whenever it comes.
    const int distance = std::abs(*dtz);
    const int clock = distance == 1 ? 0 : position.reversible_plies();
    const bool is_in_time =
        clock + distance <= Position::kFiftyMoves || !tablebases.fifty_move_rule;
    // A winner keeps some plies in hand. A loser looks further, since the winner may waste moves.
    const bool can_wait = position.reversible_plies() + (*dtz > 0 ? distance + 10 : 2 * distance) <=
                              Position::kFiftyMoves &&
                          !board.has_repeated();
    const int rank = kDecisiveRank - (can_wait ? 0 : distance);
    const Outcome decisive = *dtz > 0 ? Outcome::kWin : Outcome::kLoss;
    return Verdict{move, is_in_time ? decisive : Outcome::kDraw, *dtz > 0 ? rank : -rank};
}

/// Without the DTZ, the search has to find the way.
std::optional<Verdict> by_result(const Tablebases& tablebases, TreeBoard<Position>& board,
                                 Move move) {
    Position after = board.position();
    after.make(move);
    const auto reply = tablebases.outcome(after);
    if (!reply) return std::nullopt;
    const int result = -static_cast<int>(*reply);
    return Verdict{move, static_cast<Outcome>(result), result};
}

bool draws_by_rule(TreeBoard<Position>& board, Move move) {
    board.push(move);
    const bool draws = board.is_rule_draw();
    board.pop();
    return draws;
}

}  // namespace

std::optional<Outcome> Tablebases::outcome(const Position& position) const {
    const auto wdl = tables->wdl(position);
    if (!wdl) return std::nullopt;
    return static_cast<Outcome>(fifty_move_rule ? *wdl / 2 : std::clamp<int>(*wdl, -1, 1));
}

TablebaseVerdicts Tablebases::probe_root(TreeBoard<Position>& board,
                                         std::span<const Move> moves) const {
    if (!covers(board.position())) return TablebaseVerdicts();
    for (const auto judge : {by_distance, by_result}) {
        std::vector<Verdict> verdicts;
        for (const Move move : moves) {
            const auto verdict = draws_by_rule(board, move) ? Verdict{move, Outcome::kDraw, 0}
                                                            : judge(*this, board, move);
            if (!verdict) break;
            verdicts.push_back(*verdict);
        }
        if (verdicts.size() == moves.size()) return TablebaseVerdicts(std::move(verdicts));
    }
    return TablebaseVerdicts();
}

}  // namespace pyengines::chess
