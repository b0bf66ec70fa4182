#pragma once

#include <memory>
#include <vector>

#include "search/mcts/puct.h"

namespace pyengines {

/// The searched position's own node, outside the graph. Only one path leads here, so it can hold
/// what no shared node may: a restricted list of moves, and draws by repetition as proofs.
class Root {
public:
    Root(Value value, std::vector<Candidate> candidates);

    Node& node() { return node_; }
    const Node& node() const { return node_; }
    const Children& children() const { return children_; }
    int size() const { return children_.count; }
    Move move(int index) const { return candidates_[index].move; }
    float prior(int index) const { return candidates_[index].prior(); }
    Edge& edge(int index) const { return children_.edge(index); }
    /// kNoChild if the move is not searched.
    int index_of(Move move) const;

    /// Takes a result that was proven outside the graph.
    void set_proof(int index, Proof proof);
    /// The quickest proven win, or nothing.
    Proof best_win() const;

    /// The move to explore next, such that the best `lines` all get a fair share of playouts.
    /// kNoChild once those lines are proven.
    int select(const SearchParameters& parameters, int lines) const;

    /// Time can run out while a better move is still catching up in visits. From this call on, a
    /// move with a large enough lead in score ranks above one with more visits.
    void let_scores_overtake() { scores_overtake_ = true; }

    /// The moves from best to worst: proofs decide first, then visits.
    std::vector<int> ranking() const;

    /// The best move, and a few that are as good by the search or that lose about as slowly.
    std::vector<Move> tied_moves() const;

    /// The time that the position deserves, relative to a usual one's: less when one move stands
    /// out, and more when the most visited is not the best.
    double time_scale() const;

    /// Samples by visits ^ (1 / temperature), but never spoils a proven result. The priors
    /// share out `prior_visits` more.
    int sample(float temperature, float prior_visits, Random& random) const;

    /// The edge's value, or the position's own if the move has not been tried.
    Value value(int index) const;

private:
    int select_among_lines(const SearchParameters& parameters, int lines) const;

    Node node_;
    std::vector<Candidate> candidates_;
    std::vector<Edge> edges_;
    Children children_;
    bool scores_overtake_ = false;
};

}  // namespace pyengines
