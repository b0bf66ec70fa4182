#pragma once

#include <mutex>

#include "base/thread_pool.h"
#include "search/mcts/worker.h"
#include "search/search.h"

namespace pyengines {

/// Monte Carlo search of a graph that threads share, and that later searches reuse.
template <Game G>
class Mcts {
public:
    /// `memory` is zeroed, has kLeastBytesPerThread for each thread, and must outlive it.
    Mcts(Player player, int threads, std::span<std::byte> memory)
        : player_(std::move(player)), graph_(memory), helpers_(threads - 1) {
        add_workers(threads);
    }
    /// With memory of its own.
    Mcts(Player player, int threads, std::size_t bytes)
        : player_(std::move(player)),
          own_memory_(std::in_place, std::max(bytes, threads * kLeastBytesPerThread)),
          graph_(own_memory_->span()),
          helpers_(threads - 1) {
        add_workers(threads);
    }

    void reclaim_memory(std::size_t foreign_bytes) { graph_.reclaim_memory(foreign_bytes); }

    void clear() {
        graph_.clear();
        for (auto& worker : workers_) worker->clear();
    }

    /// Prepares to search `moves`, which are legal and not empty. They keep their earlier visits.
    void set_root(const TreeBoard<G>& board, const typename G::MoveList& moves) {
        Worker<G>& lead = *workers_.front();
        lead.set_root(board, nullptr);
        TreeBoard<G>& start = lead.board();
        start.mark_root();

        auto candidates =
            root_candidates(start, moves, lead.evaluator(), player_.parameters.root_temperature);
        root_ = std::make_unique<Root>(lead.raw_value(start.candidates()), std::move(candidates));

        inherit_visits(player_.node_key(start));
        settle_path_draws(start);
        update_node(root_->node(), root_->children(), player_.parameters);
        const TreeBoard<G> marked = start;
        for (auto& worker : workers_) worker->set_root(marked, root_.get());
        playouts_.set(0);
    }

    /// Searches, on every thread unless `alone`, until there are `limit` playouts, the best `lines`
    /// are proven, or `go_on` returns false. Only the calling thread calls `go_on`, between its
    /// playouts.
    template <class GoOn>
    void run(std::uint64_t limit, int lines, GoOn go_on, bool alone = false) {
        std::atomic<bool> finished = false;
        const auto work = [&](Worker<G>& worker, bool leads) {
            while (!finished.load(std::memory_order_relaxed) && !graph_.is_full()) {
                // The lead may be busy with the solver, or waiting for a core.
                if (!leads && player_.is_late && player_.is_late()) break;
                bool proven = false;
                const std::uint64_t room = limit - std::min(limit, playouts_.get());
                if (room > 0) {
                    playouts_.add(
                        worker.play_out(static_cast<int>(std::min<std::uint64_t>(room, 1024)), [&] {
                            const int index = root_->select(player_.parameters, lines);
                            proven = index == kNoChild;
                            return index;
                        }));
                }
                if (room == 0 || proven || (leads && !go_on())) finished = true;
            }
        };
        while (!finished) {
            if (graph_.is_full()) flip();
            const auto lead = [&] { work(*workers_.front(), true); };
            const auto help = [&](int thread) { work(*workers_[thread], false); };
            alone ? lead() : helpers_.run_beside(lead, help);
        }
    }

    /// Spends `playouts` on one root move, on the calling thread.
    void visit(int index, int playouts) {
        while (playouts > 0 && !root_->edge(index).proof.get()) {
            if (graph_.is_full()) flip();
            const int done = workers_.front()->play_out(playouts, [&] { return index; });
            playouts -= done;
            playouts_.add(done);
        }
    }

    /// The same for each of several. A queue is asked about them all at once, which needs no
    /// virtual loss.
    void visit_each(std::span<const int> indices, int playouts) {
        if (!player_.queue) {
            for (const int index : indices) visit(index, playouts);
            return;
        }
        for (std::vector open(indices.begin(), indices.end()); playouts > 0; --playouts) {
            std::erase_if(open, [&](int index) { return bool{root_->edge(index).proof.get()}; });
            if (graph_.is_full()) flip();
            playouts_.add(workers_.front()->play_out_each(open));
        }
    }

    Evaluator<G>& evaluator() { return workers_.front()->evaluator(); }
    Root& root() { return *root_; }
    const Root& root() const { return *root_; }
    const Player& player() const { return player_; }
    std::uint64_t playouts() const { return playouts_.get(); }

    int seldepth() const {
        int depth = 1;
        for (const auto& worker : workers_) depth = std::max(depth, worker->seldepth());
        return depth;
    }

    /// Another thread may read the graph during `run` for as long as it holds this lock.
    std::unique_lock<std::mutex> hold_graph() { return std::unique_lock(flip_mutex_); }
    const Graph& graph() const { return graph_; }

private:
    void add_workers(int threads) {
        for (int i = 0; i < threads; ++i) {
            workers_.push_back(std::make_unique<Worker<G>>(graph_, player_));
        }
    }

    void flip() {
        const auto lock = hold_graph();
        graph_.flip();
        for (int i = 0; i < root_->size(); ++i) root_->edge(i).child.set(0);
    }

    void inherit_visits(Key key) {
        const Node* const known = graph_.peek(key);
        const Children children = known != nullptr ? graph_.children(*known) : Children{};
        for (int i = 0; i < children.tried; ++i) {
            const int index = root_->index_of(children.candidates[i].move);
            if (index != kNoChild) std::construct_at(&root_->edge(index), children.edge(i));
        }
    }

    void settle_path_draws(TreeBoard<G>& board) {
        for (int i = 0; i < root_->size(); ++i) {
            if (draws_at_once(board, root_->move(i))) root_->set_proof(i, Proof::draw(1));
        }
    }

    Player player_;
    std::optional<Pages> own_memory_;
    Graph graph_;
    ThreadPool helpers_;
    std::vector<std::unique_ptr<Worker<G>>> workers_;
    std::unique_ptr<Root> root_;
    std::mutex flip_mutex_;
    alignas(64) Relaxed<std::uint64_t> playouts_;
};

}  // namespace pyengines
