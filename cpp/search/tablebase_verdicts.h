#pragma once

#include <vector>

#include "search/report.h"

namespace pyengines {

/// What a game's tablebases say of the root's moves. They decide the result, and the search only
/// chooses among the moves that they rank highest.
class TablebaseVerdicts {
public:
    struct Verdict {
        Move move;
        /// For the player who makes it; nothing if the tables cannot tell.
        std::optional<Outcome> outcome;
        int rank;
    };

    TablebaseVerdicts() = default;
    /// For every root move.
    TablebaseVerdicts(std::vector<Verdict> verdicts, bool make_progress)
        : verdicts_(std::move(verdicts)), make_progress_(make_progress) {
        std::ranges::stable_sort(verdicts_, std::greater(), &Verdict::rank);
    }

    bool empty() const { return verdicts_.empty(); }
    /// Whether the ranks alone lead to the result, so that the search need not probe.
    bool make_progress() const { return make_progress_; }

    /// Leaves the moves that rank as high as one of the best `lines`.
    template <class MoveList>
    void narrow(MoveList& moves, std::size_t lines) const {
        if (empty()) return;
        const int lowest = verdicts_[std::min(lines, verdicts_.size()) - 1].rank;
        moves.clear();
        for (const Verdict& verdict : verdicts_) {
            if (verdict.rank >= lowest) moves.push_back(verdict.move);
        }
    }

    /// Gives the report's lines their results and their order. A mate keeps its distance.
    void correct(Report& report) const {
        if (empty()) return;
        for (Line& line : report.lines) {
            const std::optional<Outcome> outcome = of(line).outcome;
            if (!outcome) continue;
            line.value = Proof::of(*outcome).value();
            line.proven = true;
            line.bound = ScoreBound::kExact;
            if (line.proof.value().score != line.value.score) line.proof = {};
        }
        std::ranges::stable_sort(report.lines, std::greater(),
                                 [&](const Line& line) { return of(line).rank; });
        report.tablebase_hits += verdicts_.size();
    }

private:
    const Verdict& of(const Line& line) const {
        return *std::ranges::find(verdicts_, line.moves.front(), &Verdict::move);
    }

    std::vector<Verdict> verdicts_;
    bool make_progress_ = false;
};

}  // namespace pyengines
