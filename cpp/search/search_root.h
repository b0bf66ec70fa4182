#pragma once

#include <vector>

#include "search/proof.h"

namespace pyengines {

/// What a search and the game's solver tell each other about the root's moves.
class SearchRoot {
public:
    virtual ~SearchRoot() = default;

    /// The highest prior first.
    virtual std::vector<Move> moves() const = 0;
    /// The best so far first.
    virtual std::vector<Move> ranking() const = 0;
    /// The quickest proven win, or nothing.
    virtual Proof best_win() const = 0;
    /// Whether a solver that only looks for wins is now worth much more of the time.
    virtual bool needs_solver() const = 0;
    /// Takes a result that the solver has proven.
    virtual void add_proof(Move move, Proof proof) = 0;
};

}  // namespace pyengines
