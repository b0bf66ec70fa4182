// What a search is asked, and what it answers.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "nnue/value.h"
#include "search/proof.h"
#include "search/time_manager.h"

namespace pyengines {

enum class Method : std::uint8_t { kMcts, kAlphaBeta };

/// A search ends at the first limit that it reaches.
struct SearchLimits {
    TimeControl time;
    /// For MCTS, playouts.
    std::uint64_t nodes = std::numeric_limits<std::uint64_t>::max();
    /// MCTS stands in if the game has no alpha-beta, or the player has a queue.
    Method method = Method::kMcts;
    /// Of alpha-beta's last iteration.
    int depth = std::numeric_limits<int>::max();
    /// Look for a win within this many plies; 0 for an ordinary search.
    int win_plies = 0;
    /// Do not end before `stop`, even with nothing left to search.
    bool infinite = false;
    /// Like `infinite` until `ponder_hit`, which starts the clock.
    bool ponder = false;
    /// The root moves to search; all of them if unset.
    std::optional<std::vector<Move>> moves;
    int lines = 1;
    /// Above 0, MCTS samples the move from the visits.
    float temperature = 0;
    /// Visits that the priors add before that, so that even an unsearched move may be chosen.
    float prior_visits = 0;
    std::uint64_t seed = 0;
    /// A weaker level, which a solver that decides whole games would make perfect.
    bool handicapped = false;
    /// Whether to look positions up below the root. The Searcher sets it.
    bool probes_tablebases = false;
};

/// Whether the true score may be higher or lower than the one given.
enum class ScoreBound : std::uint8_t { kExact, kLower, kUpper };

struct Line {
    std::vector<Move> moves;
    Value value;
    /// A win or a loss is reported only with a line that plays it out.
    Proof proof;
    /// Whether the result is certain, with such a line or without.
    bool proven = false;
    std::uint64_t visits = 0;
    float prior = 0;
    ScoreBound bound = ScoreBound::kExact;
};

struct Report {
    /// The move to play comes first. With nothing to search there is one line, without moves.
    std::vector<Line> lines;
    /// For MCTS, playouts.
    std::uint64_t nodes = 0;
    double seconds = 0;
    /// Alpha-beta's, or the base-2 logarithm of the playouts.
    int depth = 0;
    int seldepth = 0;
    /// In thousandths.
    int hashfull = 0;
    std::uint64_t tablebase_hits = 0;
    /// For the user: what the search had to do without.
    std::vector<std::string> notes{};
};

}  // namespace pyengines
