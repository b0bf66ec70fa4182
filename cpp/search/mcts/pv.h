// Reads principal variations (PVs) out of the graph.
#pragma once

#include <vector>

#include "game/tree_board.h"
#include "search/finding.h"
#include "search/mcts/graph.h"
#include "search/mcts/root.h"
#include "search/report.h"
#include "search/tactics.h"

namespace pyengines {

/// The edge that a principal variation follows: the one that bears out the node's proof or its
/// draw, or else the most visited. kNoChild if there is none.
inline int principal_child(const Node& node, const Children& children) {
    const Proof proof = node.proof.get();
    int best = kNoChild;
    std::uint32_t most_visits = 0;
    for (int i = 0; i < children.tried; ++i) {
        const Edge& edge = children.edge(i);
        if (proof && edge.proof.get() == proof) return i;
        if (!proof && edge.proof.get().is_draw() && node.score.get() <= 0) return i;
        if (!proof && !edge.proof.get() && edge.visits.get() > most_visits) {
            most_visits = edge.visits.get();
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
                                      const Edge& edge) {
    constexpr std::size_t kLongest = 200;
    constexpr int kLongestFinish = 2;
    std::vector<Move> line{first};
    board.push(first);
    for (const Edge* last = &edge; line.size() < kLongest && !board.is_path_draw();) {
        const Node* node = graph.peek(board.search_key());
        // The edge may have learned what it knows from this position under another search key.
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
        last = &children.edge(index);
        line.push_back(children.candidates[index].move);
        board.push(line.back());
    }
    board.pop_to_root();
    return line;
}

/// The line of the root's move at `index`.
template <Game G>
Line root_line(const Graph& graph, TreeBoard<G>& board, const Root& root, int index,
               std::span<const Finding> findings) {
    const Edge& edge = root.edge(index);
    const Proof proof = edge.proof.get();
    Line line{{}, root.value(index), proof, bool{proof}, edge.visits.get(), root.prior(index)};
    const auto found = std::ranges::find_if(findings, [&](const Finding& finding) {
        return finding.line.front() == root.move(index) && finding.proof == proof;
    });
    line.moves = found != findings.end()
                     ? found->line
                     : principal_variation(graph, board, root.move(index), edge);
    return line;
}

}  // namespace pyengines
