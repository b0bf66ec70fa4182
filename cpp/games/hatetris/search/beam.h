#pragma once

#include <climits>
#include <mutex>
#include <optional>

#include "games/hatetris/emulator.h"
#include "games/hatetris/nnue/evaluator.h"
#include "games/hatetris/search/back_pointers.h"
#include "games/hatetris/search/history.h"

namespace pyengines::hatetris {

struct BeamSettings {
    int width = 1000;
    int threads = 1;
    bool quiescence = true;
    Evaluator evaluator;
    /// From this width on, children that the history finds futile are not evaluated. A narrower
    /// beam has too few to learn from.
    int pruned_from = 2000;

    /// For one of many beams that label wells side by side. A label needs every child's eval.
    BeamSettings for_labelling() const { return {width, 1, quiescence, evaluator, INT_MAX}; }
};

/// Keeps the best `width` wells at each number of pieces.
///
/// Wells have a total order, so the result does not depend on how threads share the work. They are
/// told apart by 64-bit keys.
class Beam {
public:
    Beam(const Geometry& geometry, BeamSettings settings);

    /// Searches on from the game's present well, against its enemy.
    void start(const Emulator& game);
    /// Searches against the mild enemy and keeps no paths, which is quicker but finds no loops.
    void start(const Well& well);
    void set_width(int width) { settings_.width = width; }

    /// Adds one piece. False, with the wells unchanged, if none survives or a loop has been found.
    bool advance();

    const Geometry& geometry() const { return geometry_; }
    /// Relatives are neighbours, so that they find each other's weights in the cache.
    const std::vector<BeamEntry>& wells() const { return wells_; }
    const BeamEntry& leader() const { return *std::ranges::min_element(wells_, ranks_before); }
    /// After `advance`: the evaluated children of the wells before it, in their order.
    const ChildBatches& children() const { return children_; }
    int depth() const { return progress_.depth; }
    int best_score() const { return progress_.best_score; }
    /// Whether the mild enemy has let a path return to one of its wells.
    bool found_loop() const { return progress_.found_loop != 0; }
    /// The placements from the start that close the loop, or else that reach the best score.
    std::vector<Placement> best_line() const { return line(progress_.best_step); }
    /// Those that lead to the best of the present wells.
    std::vector<Placement> leading_line() const { return line(leader().step); }

    /// The state of a search that was started from a game.
    std::vector<std::uint8_t> save() const;
    /// After `start` with the same game. Throws InputError for damaged bytes.
    void restore(std::span<const std::uint8_t> bytes);

private:
    enum class Loops : std::uint8_t { kIgnored, kPrevented, kReported };

    /// What the dealt piece makes of one well.
    struct Expansion {
        Landings landings;
        std::array<Key, Landings::kCapacity> keys;
        /// The landings that neither lose nor are futile, and their evals.
        SmallList<const Landing*, Landings::kCapacity> unpruned;
        std::array<Eval, Landings::kCapacity> evals;
    };

    struct Futility {
        /// The estimate that a child has to reach.
        Eval bound = kLowestEval;
        /// A well with this eval is one of the best few, and loses no child. The history knows only
        /// the usual moves, and would drop a rare one on a line that the net knows.
        Eval leading = kLowestEval;
    };

    struct Progress {
        std::int32_t depth = 0;
        std::int32_t best_score = 0;
        BackPointers::Index best_step = 0;
        std::int32_t found_loop = 0;
    };

    void index_paths();
    std::span<const Selection::Chosen> best_children();
    Futility sample_futility();
    void expand_batch(std::size_t batch, Futility futility);
    void expand(std::uint32_t parent, Futility futility, std::vector<Child>& children);
    void evaluate(const BeamEntry& parent, Futility futility, Expansion& expansion) const;
    void note_loop(const BeamEntry& parent, BackPointers::Step step);
    bool close_loop();
    void adopt(std::span<const Selection::Chosen> chosen);
    void tidy_back_pointers();
    std::vector<Placement> line(BackPointers::Index step) const;

    Geometry geometry_;
    BeamSettings settings_;
    ParallelFor parallel_;
    Loops loops_ = Loops::kIgnored;
    Progress progress_;
    /// Steps of the back-pointers that are the game before the search.
    std::size_t given_steps_ = 0;
    BackPointers back_pointers_;
    std::vector<BeamEntry> wells_;
    std::vector<BeamEntry> next_wells_;
    ChildBatches children_;
    Selection selection_;
    History history_;
    /// The best well from which a step closes a loop.
    std::optional<std::pair<BeamEntry, BackPointers::Step>> loop_;
    std::mutex loop_mutex_;
};

}  // namespace pyengines::hatetris
