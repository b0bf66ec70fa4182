// Turns what a search has found into lines.
#pragma once

#include <vector>

#include "games/tree_board.h"
#include "search/graph.h"
#include "search/report.h"
#include "tactics/deepening.h"
#include "tactics/finding.h"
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

/// A win or a loss keeps its distance only if the moves play it out. Part of them may have been
/// recycled, or cut off by a bound. One that was found with more of the fifty moves left is no
/// proof.
template <Game G>
Line checked(Line line, TreeBoard<G>& board) {
    if (!line.proof || line.proof.is_draw()) return line;
    bool is_drawn = false;
    for (const Move move : line.moves) {
        board.push(move);
        is_drawn |= board.is_rule_draw();
    }
    const bool ends = board.legal_moves().empty();
    board.pop_to_root();
    if (is_drawn) {
        line.proven = false;
        line.value.score = std::clamp(line.value.score, -1.0F, 1.0F);
    }
    if (is_drawn || !ends || std::ssize(line.moves) != line.proof.plies()) line.proof = {};
    return line;
}

/// The line of the root's move at `index`, after playouts.
template <Game G>
Line played_line(const Graph& graph, TreeBoard<G>& board, const Root& root, int index,
                 std::span<const Finding> findings) {
    const Link& link = root.link(index);
    const Proof proof = link.proof.get();
    Line line{{}, root.value(index), proof, bool{proof}, link.visits.get(), root.prior(index)};
    const auto found = std::ranges::find_if(findings, [&](const Finding& finding) {
        return finding.line.front() == root.move(index) && finding.proof == proof;
    });
    line.moves = found != findings.end()
                     ? found->line
                     : principal_variation(graph, board, root.move(index), link);
    return checked(std::move(line), board);
}

/// Alpha-beta's lines. A solver's win comes first, unless alpha-beta has played out a quicker one.
template <Game G>
std::vector<Line> deep_lines(const Deepening& progress, TreeBoard<G>& board, const Root& root,
                             std::span<const Finding> findings) {
    std::vector<Line> lines;
    for (const auto& [moves, value, proof, nodes] : progress.lines) {
        const int index = root.index_of(moves.front());
        const bool is_drawn = root.link(index).proof.get().is_draw();
        lines.push_back(checked(
            {moves, is_drawn ? kDrawn : value, proof, proof || is_drawn, nodes, root.prior(index)},
            board));
    }
    for (const Finding& finding : findings) {
        if (finding.proof < lines.front().proof) continue;
        const auto own = std::ranges::find(lines, finding.line.front(),
                                           [](const Line& line) { return line.moves.front(); });
        *own = {finding.line, finding.proof.value(), finding.proof, true, own->visits, own->prior};
        std::rotate(lines.begin(), own, own + 1);
    }
    return lines;
}

}  // namespace pyengines
