// The policy's probabilities, which order both searches' root moves and guide MCTS.
#pragma once

#include <span>
#include <vector>

#include "nnue/evaluator.h"

namespace pyengines {

/// A move and its prior.
struct Candidate {
    Move move;
    std::uint16_t packed_prior;

    static Candidate with_prior(Move move, float prior) {
        return {move, static_cast<std::uint16_t>(prior * 65'534 + 1)};
    }
    /// Such a move comes last, and is tried only once all before it are proven.
    bool is_pruned() const { return packed_prior == 0; }
    float prior() const { return static_cast<float>(packed_prior) * (1.0F / 65'535); }
};

/// Fills `out` from the moves' logits, highest prior first. Overwrites the logits.
void rank_candidates(std::span<const Move> moves, float* logits, float temperature, Candidate* out);

/// The same for the board's position, by the evaluator's policy.
template <Game G>
std::vector<Candidate> root_candidates(TreeBoard<G>& board, const typename G::MoveList& moves,
                                       Evaluator<G>& evaluator, float temperature) {
    PerMove<G, float> logits;
    std::vector<Candidate> candidates(moves.size());
    evaluator.policy(board, moves, logits.data());
    rank_candidates(moves, logits.data(), temperature, candidates.data());
    return candidates;
}

/// Whether the move draws at once, by repetition or by the move count.
template <Game G>
bool draws_at_once(TreeBoard<G>& board, Move move) {
    if (board.position().reversible_plies() < 2) return false;
    board.push(move);
    const bool draws = board.is_path_draw();
    board.pop();
    return draws;
}

}  // namespace pyengines
