#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>

#include "nnue/cell_evaluator.h"
#include "nnue/nnue_evaluator.h"
#include "search/eval_queue.h"
#include "search/parameters.h"
#include "search/tactics.h"

namespace pyengines {

/// Everything that decides how a search evaluates and explores. With neither a net nor a queue, the
/// game's built-in evaluator plays.
struct Player {
    std::shared_ptr<const nnue::Network> network;
    std::shared_ptr<const nnue::CellNetwork> cell_network;
    const nnue::Kernels* kernels = &nnue::find_kernels("auto");
    std::shared_ptr<EvalQueue> queue;
    /// Once it is true, a batch's work is no longer wanted. Any of a search's threads may call it.
    std::function<bool()> is_late;
    /// The leaves that each thread gathers before it asks the queue.
    int batch_size = 1;
    bool tactics = true;
    /// Off only to measure what they are worth.
    bool transpositions = true;
    bool candidates = true;
    SearchParameters parameters;
    /// For tuning: those of the game's alpha-beta that differ from their defaults.
    std::map<std::string, int> margins;
    /// What only one game's own code reads, in a type of that game's.
    std::any own_settings;

    /// Their defaults, if they have not been set.
    template <class Settings>
    const Settings& own() const {
        static const Settings kDefaults;
        const auto* const settings = std::any_cast<Settings>(&own_settings);
        return settings != nullptr ? *settings : kDefaults;
    }
    template <class Settings>
    Settings& edit_own() {
        if (!own_settings.has_value()) own_settings = Settings();
        return std::any_cast<Settings&>(own_settings);
    }

    /// Positions with the same key share a node.
    template <Game G>
    Key node_key(const TreeBoard<G>& board) const {
        Key key = board.search_key();
        for (int ply = 0; !transpositions && ply < board.ply(); ++ply) key += board.key_at(ply);
        return key;
    }

    /// The moves to search.
    template <Game G>
    LeftOut list_moves(const G& position, typename G::MoveList& moves) const {
        if constexpr (HasCandidates<G>) {
            if (candidates) {
                const bool complete = position.candidates(moves);
                const int plies = tactics ? Tactics<G>::narrow(position, moves) : 0;
                return {!complete && plies == 0, plies};
            }
        }
        position.legal_moves(moves);
        return {};
    }

    /// A game may have a second net for values.
    template <Game G>
    EvalQueue* value_queue() const {
        if constexpr (requires { Tactics<G>::value_queue(*this); }) {
            return Tactics<G>::value_queue(*this);
        }
        return queue.get();
    }

    template <Game G>
    std::unique_ptr<Evaluator<G>> make_evaluator() const {
        if (queue) return std::make_unique<QueuedEvaluator<G>>(*queue, *value_queue<G>());
        if constexpr (HasCells<G>) {
            if (cell_network)
                return std::make_unique<nnue::CellEvaluator<G>>(cell_network, *kernels);
        } else {
            if (network) return std::make_unique<nnue::NnueEvaluator<G>>(network, *kernels);
        }
        return std::make_unique<BuiltinEvaluator<G>>();
    }
};

}  // namespace pyengines
