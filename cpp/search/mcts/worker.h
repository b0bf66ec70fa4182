#pragma once

#include <cmath>
#include <optional>

#include "search/mcts/batch_evaluator.h"
#include "search/mcts/correction_history.h"
#include "search/mcts/graph.h"
#include "search/mcts/policy_history.h"
#include "search/mcts/root.h"
#include "search/tactics.h"

namespace pyengines {

/// One thread's playouts.
///
/// One more playout hardly changes the choice at a well-visited node, so an edge is given a quota
/// in proportion to its visits, and only the path below it is walked again until that is used up.
/// This spares most of the selection work, and keeps threads off each other's cache lines.
template <Game G>
class Worker {
public:
    static constexpr int kMaxPly = 200;

    Worker(Graph& graph, const Player& player)
        : graph_(graph),
          player_(player),
          evaluator_(player.make_evaluator<G>()),
          corrections_(player.parameters),
          history_(player.parameters),
          batch_(player) {
        path_.reserve(kMaxPly + 1);
    }

    /// Forgets what earlier searches taught.
    void clear() {
        corrections_.clear();
        history_.clear();
    }

    void set_root(const TreeBoard<G>& board, Root* root) {
        if (root != nullptr) corrections_.age();
        board_ = board;
        root_ = root;
        seldepth_.set(0);
    }

    TreeBoard<G>& board() { return *board_; }
    Evaluator<G>& evaluator() { return *evaluator_; }
    int seldepth() const { return seldepth_.get(); }

    /// Runs up to `limit` playouts, through the root moves that `choose` names until it returns
    /// kNoChild. Returns how many it ran, which may be none if the graph is full.
    template <class Choose>
    int play_out(int limit, Choose choose) {
        if (player_.queue) return play_out_batch(player_.batch_size, limit, choose);
        const int index = choose();
        if (index == kNoChild) return 0;
        enter(root_->node(), root_->children(), index, limit);
        int playouts = 0;
        while (!path_.empty()) {
            Arrival arrival = descend();
            if (arrival == Arrival::kLeaf) arrival = evaluate_leaf();
            playouts += int{arrival != Arrival::kFull};
            back_up(arrival);
        }
        return playouts;
    }

    /// One playout through each of those root moves, whose leaves go to the queue together.
    int play_out_each(std::span<const int> indices) {
        const auto count = static_cast<int>(indices.size());
        return play_out_batch(count, count, [next = indices.begin()]() mutable { return *next++; });
    }

    /// The value of the board's position before any playout.
    Value raw_value(const typename G::MoveList& legal) {
        if (!player_.tactics || player_.queue) return evaluator_->value(*board_);
        return Tactics<G>::value(*board_, legal, *evaluator_);
    }

private:
    enum class Arrival : std::uint8_t { kLeaf, kKnown, kPathDraw, kFull };

    struct Step {
        Node* parent;
        Edge* edge;
        Node* child;
        int quota;
        int done;
        Move move;
    };

    /// A leaf that waits for the queue.
    struct Pending {
        std::vector<Step> path;
        typename G::MoveList moves;
        LeftOut left_out;
        Key key;
    };

    static constexpr int kVisitsPerQuota = 32;
    static constexpr int kLargestQuota = 64;
    /// Keeps Edge::in_flight from wrapping however many threads gather batches.
    static constexpr int kMostInFlight = 128;

    void enter(Node& parent, const Children& children, int index, int limit) {
        Edge& edge = children.edge(index);
        const int quota = 1 + static_cast<int>(edge.visits.get() / kVisitsPerQuota);
        edge.in_flight.add(1);
        const Move move = children.candidates[index].move;
        path_.push_back(
            {&parent, &edge, nullptr, std::min({quota, kLargestQuota, limit}), 0, move});
        board_->push(move);
    }

    /// Extends the path until it reaches something new or something settled.
    Arrival descend() {
        while (true) {
            Step& step = path_.back();
            Edge& edge = *step.edge;
            if (edge.proof.get()) return Arrival::kKnown;
            if (board_->is_path_draw() || board_->depth() >= kMaxPly) return Arrival::kPathDraw;

            if (!find_child()) return graph_.is_full() ? Arrival::kFull : Arrival::kLeaf;
            Node& node = *step.child;
            if (node.proof.get() || edge.visits.get() == 0) return Arrival::kKnown;
            if (node.expansion.get() == 0 && !expand(node)) return Arrival::kFull;

            Children children = graph_.children(node);
            learn(node, children);
            const int index = select_child(node, children, player_.parameters);
            if (index == kNoChild) {
                update_node(node, children, player_.parameters);
                return Arrival::kKnown;
            }
            if (index == children.tried) {
                if (!graph_.open(node, index, reserve_)) return Arrival::kFull;
                children = graph_.children(node);
            }
            enter(node, children, index, step.quota - step.done);
        }
    }

    /// A node whose visits are found at a power of two has its search compared with its raw
    /// value. Busy nodes take visits in bulk, and so skip most of those.
    void learn(const Node& node, const Children& children) {
        const std::uint32_t visits = node.visits.get();
        if (visits < 2 || (visits & (visits - 1)) != 0 || player_.queue) return;
        const int doublings = std::countr_zero(visits);
        if (corrections_.is_on()) {
            corrections_.learn(node, corrections_.entries_of(*board_, *evaluator_), doublings);
        }
        history_.learn(board_->position().side(), board_->recent_move(0), node, children,
                       doublings);
    }

    Proof prove_leaf() {
        const G& position = board_->position();
        if (legal_.empty()) return Proof::of(position.outcome());
        if (position.is_dead_draw()) return Proof::draw(0);
        return player_.tactics ? Tactics<G>::prove(*board_, legal_) : Proof();
    }

    Arrival evaluate_leaf() {
        const Key key = player_.node_key(*board_);
        if (const Proof proof = prove_leaf()) return attach(Node(key, proof.value(), proof));
        if (!corrections_.is_on()) return attach(Node(key, raw_value(legal_), {}));
        const auto entries = corrections_.entries_of(*board_, *evaluator_);
        Node leaf(key, raw_value(legal_), {});
        leaf.corrected_score = corrections_.corrected(leaf.raw_score, entries);
        leaf.score.set(leaf.corrected_score);
        return attach(leaf);
    }

    Arrival attach(const Node& leaf) {
        seldepth_.set(std::max(seldepth_.get(), static_cast<int>(path_.size())));
        return adopt(graph_.add(leaf, reserve_)) ? Arrival::kKnown : Arrival::kFull;
    }

    bool adopt(Offset child) {
        if (child == 0) return false;
        path_.back().edge->child.set(child);
        path_.back().child = &graph_.node(child);
        return true;
    }

    /// Finds the node at the end of the path. If there is none, `legal_` holds its moves.
    bool find_child() {
        Step& step = path_.back();
        if (step.child != nullptr) return true;
        const Key key = player_.node_key(*board_);
        if (const Offset cached = step.edge->child.get();
            cached != 0 && graph_.node(cached).key == key) {
            step.child = &graph_.node(cached);
            return true;
        }
        // Moves are generated while the table's cache lines arrive.
        graph_.prefetch(key);
        list_candidates(board_->position(), legal_);
        return adopt(graph_.find(key, reserve_));
    }

    bool expand(Node& node) {
        PerMove<G, float> logits;
        const LeftOut left_out = player_.list_moves(board_->position(), legal_);
        evaluator_->policy(*board_, legal_, logits.data());
        history_.adjust(board_->position().side(), board_->recent_move(0), legal_, logits.data());
        return expand(node, legal_, left_out, logits.data());
    }

    bool expand(Node& node, const typename G::MoveList& moves, LeftOut left_out, float* logits) {
        PerMove<G, Candidate> storage;
        const std::span candidates = std::span(storage).first(moves.size());
        rank_candidates(moves, logits, player_.parameters.policy_temperature, candidates.data());
        if constexpr (HasCandidates<G>) {
            if (left_out.loss_plies == 0 && player_.candidates)
                Tactics<G>::prune(player_, *board_, candidates);
        }
        return graph_.expand(node, candidates, left_out, reserve_);
    }

    /// Counts the playout, and leaves every step whose quota is used up.
    void back_up(Arrival arrival) {
        path_.back().done += int{arrival != Arrival::kFull};
        leave(arrival == Arrival::kPathDraw);
        board_->pop();
        while (!path_.empty() &&
               (arrival == Arrival::kFull || path_.back().done >= path_.back().quota ||
                path_.back().child->proof.get())) {
            leave(false);
            board_->pop();
        }
    }

    void leave(bool path_draw) {
        const Step step = path_.back();
        path_.pop_back();
        Edge& edge = *step.edge;
        if (path_draw) {
            edge.set_value(kDrawn);
        } else if (step.child != nullptr) {
            update_edge(edge, *step.child, step.done);
        }
        edge.visits.add(step.done);
        edge.in_flight.subtract(1);
        update_node(*step.parent, path_.empty() ? root_->children() : graph_.children(*step.parent),
                    player_.parameters);
        if (!path_.empty()) path_.back().done += step.done;
    }

    template <class Choose>
    int play_out_batch(int leaves, int limit, Choose choose) {
        batch_.clear();
        pending_.clear();
        int playouts = 0;
        // Some descents need no evaluation, and a batch that is part empty takes nearly as long.
        const int attempts = std::min(limit, 3 * leaves);
        for (int attempt = 0; attempt < attempts && !graph_.is_full(); ++attempt) {
            if (std::ssize(pending_) == leaves) break;
            const int index = choose();
            if (index == kNoChild) break;
            if (attempt > 0 && root_->edge(index).in_flight.get() >= kMostInFlight) break;
            playouts += gather(index);
        }
        if (pending_.empty()) return playouts;

        batch_.evaluate();
        float* logits = batch_.logits();
        for (std::size_t i = 0; i < pending_.size(); ++i) {
            const Pending& leaf = pending_[i];
            path_ = leaf.path;
            const Arrival arrival = attach(Node(leaf.key, batch_.value(static_cast<int>(i)), {}));
            if (arrival == Arrival::kKnown) {
                // Pruning looks at the leaf's position.
                for (const Step& step : path_) {
                    if (HasCandidates<G>) board_->push(step.move);
                }
                expand(*path_.back().child, leaf.moves, leaf.left_out, logits);
                board_->pop_to_root();
                path_.back().done = 1;
                ++playouts;
            }
            logits += leaf.moves.size();
            while (!path_.empty()) leave(false);
        }
        return playouts;
    }

    /// One descent. Returns 1 if it needed no evaluation and is complete.
    int gather(int root_index) {
        enter(root_->node(), root_->children(), root_index, 1);
        Arrival arrival = descend();
        if (arrival == Arrival::kLeaf) {
            const Key key = player_.node_key(*board_);
            if (const Proof proof = prove_leaf()) {
                arrival = attach(Node(key, proof.value(), proof));
            } else if (std::ranges::find(pending_, key, &Pending::key) != pending_.end()) {
                arrival = Arrival::kFull;  // already on its way: withdraw without counting
            } else {
                const LeftOut left_out = player_.list_moves(board_->position(), legal_);
                batch_.add(board_->position(), legal_);
                pending_.push_back({path_, legal_, left_out, key});
                path_.clear();
                board_->pop_to_root();
                return 0;
            }
        }
        back_up(arrival);
        return int{arrival != Arrival::kFull};
    }

    Graph& graph_;
    const Player& player_;
    std::unique_ptr<Evaluator<G>> evaluator_;
    CorrectionHistory<G> corrections_;
    PolicyHistory history_;
    std::optional<TreeBoard<G>> board_;
    Root* root_ = nullptr;
    Graph::Reserve reserve_;
    std::vector<Step> path_;
    typename G::MoveList legal_;
    std::vector<Pending> pending_;
    BatchEvaluatorOf<G> batch_;
    Relaxed<int> seldepth_;
};

}  // namespace pyengines
