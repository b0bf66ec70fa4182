#include "games/chess/search/tablebases.h"

namespace pyengines::chess {
namespace {

using Verdict = TablebaseVerdicts::Verdict;

/// Beyond any distance to zeroing (DTZ).
constexpr int kDecisiveRank = 1 << 20;
/// Of the fifty moves: a winner wastes none of the last so many.
constexpr int kSparePlies = 10;

/// Gives each of a position's moves its verdict, or nothing if a table is lacking.
class RootProbe {
public:
    RootProbe(const Tablebases& tablebases, TreeBoard<Position>& board)
        : tablebases_(tablebases), board_(board), position_(board.position()) {}

    /// While the fifty moves are far off, any winning move will do, and the search finds shorter
    /// mates than the DTZ would. Once they are near, or the game repeats, only the quickest will.
    std::optional<Verdict> by_distance(Move move) {
        const auto dtz = draws_by_rule(move) ? 0 : tablebases_.tables->dtz_of_move(position_, move);
        if (!dtz) return std::nullopt;
        if (*dtz == 0 || (*dtz > 0 && allows_repetition(move)))
            return Verdict{move, Outcome::kDraw, 0};

        // A loser looks twice as far, since the winner may waste moves.
        const int distance = std::abs(*dtz);
        const int needed = *dtz > 0 ? distance + kSparePlies : 2 * distance;
        const bool can_wait = clock() + needed <= Position::kFiftyMoves && !board_.has_repeated();
        const int rank = kDecisiveRank - (can_wait ? 0 : distance);
        return Verdict{move, outcome_at(*dtz), *dtz > 0 ? rank : -rank};
    }

    /// Without the DTZ, a win is certain only while the fifty moves have just begun.
    std::optional<Verdict> by_result(Move move) {
        Position after = position_;
        after.make(move);
        const auto reply = draws_by_rule(move) ? syzygy::kDraw : tablebases_.tables->wdl(after);
        if (!reply) return std::nullopt;
        const bool allows_draw = *reply < syzygy::kDraw && allows_repetition(move);
        const syzygy::Wdl wdl = allows_draw ? syzygy::kDraw : syzygy::opposite(*reply);
        const Outcome outcome = tablebases_.outcome(wdl);
        const bool zeroes = after.reversible_plies() == 0;
        const bool is_certain =
            outcome == Outcome::kDraw || zeroes || clock() == 0 || !tablebases_.fifty_move_rule;
        return Verdict{move, is_certain ? std::optional(outcome) : std::nullopt,
                       2 * wdl + int{zeroes && wdl > syzygy::kDraw}};
    }

private:
    int clock() const { return position_.reversible_plies(); }

    std::optional<Outcome> outcome_at(int dtz) const {
        const Outcome decisive = dtz > 0 ? Outcome::kWin : Outcome::kLoss;
        // A mate, a capture or a pawn's move is in time whenever it comes.
        if (!tablebases_.fifty_move_rule || std::abs(dtz) == 1) return decisive;
        const int spare = Position::kFiftyMoves - clock() - std::abs(dtz);
        if (spare == 0 && clock() > 0) return std::nullopt;  // the distance may be one too few
        return spare >= 0 ? decisive : Outcome::kDraw;
    }

    bool draws_by_rule(Move move) {
        board_.push(move);
        const bool is_excused =
            !tablebases_.fifty_move_rule && board_.position().is_drawn_by_move_count();
        const bool draws = board_.is_rule_draw() && !is_excused;
        board_.pop();
        return draws;
    }

    bool allows_repetition(Move move) {
        if (!board_.has_repeated()) return false;
        board_.push(move);
        const bool allows = std::ranges::any_of(board_.legal_moves(),
                                                [&](Move reply) { return draws_by_rule(reply); });
        board_.pop();
        return allows;
    }

    const Tablebases& tablebases_;
    TreeBoard<Position>& board_;
    Position position_;
};

}  // namespace

TablebaseVerdicts Tablebases::probe_root(TreeBoard<Position>& board,
                                         std::span<const Move> moves) const {
    if (!covers(board.position())) return {};
    RootProbe probe(*this, board);
    for (const bool by_distance : {true, false}) {
        std::vector<Verdict> verdicts;
        for (const Move move : moves) {
            const auto verdict = by_distance ? probe.by_distance(move) : probe.by_result(move);
            if (!verdict) break;
            verdicts.push_back(*verdict);
        }
        if (verdicts.size() == moves.size()) return {std::move(verdicts), by_distance};
    }
    return {};
}

void Tablebases::cut_at_mistake(Position position, std::vector<Move>& line) const {
    position.make(line.front());
    auto wdl = tables->wdl(position);
    for (std::size_t ply = 1; wdl && ply < line.size(); ++ply) {
        position.make(line[ply]);
        const auto next = tables->wdl(position);
        if (next && outcome(*next) != outcome(syzygy::opposite(*wdl))) line.resize(ply);
        wdl = next;
    }
}

}  // namespace pyengines::chess
