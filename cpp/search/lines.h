// Reads principal variations out of the graph.
#pragma once

#include <vector>

#include "games/tree_board.h"
#include "search/graph.h"
#include "search/puct.h"
#include "tactics/tactics.h"

namespace pyengines {

/// The link that a principal variation follows: the one that bears out the node's proof or its
/// draw, or else the most visited. kNoChild if there is none.
inline int principal_child(const Node& node, const Children& children) {
    const Proof proof = node.proof.get();
    int best = kNoChild;
    std::uint32_t most_visits = 0;
    for (int i = 0; i < children.tried; ++i) {
        const Link& link = children.link(i);
        if (proof && link.proof.get() == proof) return i;
        if (!proof && link.proof.get().is_draw() && node.score.get() <= 0) return i;
        if (!proof && !link.proof.get() && link.visits.get() > most_visits) {
            most_visits = link.visits.get();
            best = i;
        }
    }
    return best;
}

/// Appends a way for the board's game to end as `proof` says. Tactics prove short wins and losses
/// without leaving their moves in the graph.
template <Game G>
bool finish_line(TreeBoard<G>& board, Proof proof, std::vector<Move>& line) {
    const auto legal = board.legal_moves();
    if (proof.plies() == 0) return legal.empty() && Proof::of(board.position().outcome()) == proof;
    if (board.is_path_draw()) return false;
    const Proof next =
        proof.is_win() ? Proof::loss(proof.plies() - 1) : Proof::win(proof.plies() - 1);
    for (const Move move : legal) {
        line.push_back(move);
        board.push(move);
        const bool ends = finish_line(board, next, line);
        board.pop();
        if (ends) return true;
        line.pop_back();
    }
    return false;
}

/// The expected line that starts with `first`. It never runs past the end of the game.
template <Game G>
std::vector<Move> principal_variation(const Graph& graph, TreeBoard<G>& board, Move first,
                                      const Link& link) {
    constexpr std::size_t kLongest = 200;
    constexpr int kLongestFinish = 2;
    std::vector<Move> line{first};
    board.push(first);
    for (const Link* last = &link; line.size() < kLongest && !board.is_path_draw();) {
        const Node* node = graph.peek(board.search_key());
        // The link may have learned what it knows from this position under another search key.
        if (const Offset cached = last->child.get();
            cached != 0 && (node == nullptr || node->key != graph.node(cached).key)) {
            node = &graph.node(cached);
        }
        if (node == nullptr) break;
        const Children children = graph.children(*node);
        const int index = principal_child(*node, children);
        if (index == kNoChild) {
            const Proof proof = node->proof.get();
            if (!proof || proof.is_draw()) break;
            if constexpr (requires { Tactics<G>::play_out(board, line); }) {
                Tactics<G>::play_out(board, line);
            } else if (proof.plies() <= kLongestFinish) {
                finish_line(board, proof, line);
            }
            break;
        }
        last = &children.link(index);
        line.push_back(children.candidates[index].move);
        board.push(line.back());
    }
    board.pop_to_root();
    return line;
}

}  // namespace pyengines
