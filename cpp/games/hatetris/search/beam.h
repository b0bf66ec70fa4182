#pragma once

#include <optional>

#include "games/hatetris/emulator.h"
#include "games/hatetris/nnue/evaluator.h"
#include "games/hatetris/search/back_pointers.h"

namespace pyengines::hatetris {

struct BeamSettings {
    int width = 1000;
    int threads = 1;
    bool quiescence = true;
    Evaluator evaluator;
    /// Whether `Beam::children` is wanted.
    bool lists_children = false;
};

/// Keeps the best `width` wells at each number of pieces.
///
/// Candidates have a total order, so the result does not depend on how threads share the work.
/// Wells are told apart by 64-bit keys.
class Beam {
public:
    struct Entry {
        Well well;
        Eval eval;
        std::int32_t score;
        BackPointers::Index step;
    };

    struct Child {
        /// Its place among the wells before the last piece, and its own among the present ones.
        std::uint32_t parent;
        std::optional<std::size_t> place;
        Eval eval;
    };

    Beam(const Geometry& geometry, BeamSettings settings);

    /// Searches on from the game's present well, against its enemy.
    void start(const Emulator& game);
    /// Searches against the mild enemy and keeps no paths, which is quicker but finds no loops.
    void start(const Well& well);

    /// Adds one piece. False, with the wells unchanged, if none survives or a loop has been found.
    bool advance();

    /// Best first.
    const std::vector<Entry>& wells() const { return wells_; }
    /// After `advance`: each parent's children that were kept, and at least the best of the rest.
    std::vector<Child> children() const;
    int depth() const { return progress_.depth; }
    int best_score() const { return progress_.best_score; }
    /// Whether the mild enemy has let a path return to one of its wells.
    bool found_loop() const { return progress_.found_loop != 0; }
    /// The placements from the start that close the loop, or else that reach the best score.
    std::vector<Placement> best_line() const { return line(progress_.best_step); }
    /// Those that lead to the best of the present wells.
    std::vector<Placement> leading_line() const { return line(wells_.front().step); }

    /// The state of a search that was started from a game.
    std::vector<std::uint8_t> save() const;
    /// After `start` with the same game and settings. Throws InputError for damaged bytes.
    void restore(std::span<const std::uint8_t> bytes);

private:
    enum class Loops : std::uint8_t { kIgnored, kPrevented, kReported };

    struct Candidate {
        /// Best first. Copies of a well are neighbours, and the one from the best parent leads.
        bool operator<(const Candidate& other) const {
            return std::tie(other.eval, key, parent) < std::tie(eval, other.key, other.parent);
        }

        Key key;
        Eval eval;
        std::uint32_t parent;
        Placement placement;
    };

    /// What the dealt piece makes of one well. A landing that loses has no eval.
    struct Children {
        Landings landings;
        std::array<Key, Landings::kCapacity> keys;
        std::array<Eval, Landings::kCapacity> evals;
    };

    /// One thread's finds.
    struct alignas(64) ThreadOutput {
        std::vector<Candidate> candidates;
        std::optional<Candidate> loop;
    };

    struct Progress {
        std::int32_t depth = 0;
        std::int32_t best_score = 0;
        BackPointers::Index best_step = 0;
        std::int32_t found_loop = 0;
    };

    void gather();
    void evaluate_children(const Well& parent, Children& children) const;
    void generate_children(const Entry& parent, Children& children) const;
    void expand(std::uint32_t parent, Eval least, ThreadOutput& output) const;
    void keep_best(std::vector<Candidate>& sorted);
    bool close_loop();
    void adopt();
    std::vector<Placement> line(BackPointers::Index step) const;

    Geometry geometry_;
    BeamSettings settings_;
    Loops loops_ = Loops::kIgnored;
    Progress progress_;
    /// Steps of the back_pointers that are the game before the search.
    std::size_t history_ = 0;
    BackPointers back_pointers_;
    std::vector<Entry> wells_;
    std::vector<Entry> next_wells_;
    std::vector<Candidate> best_;
    std::vector<Candidate> merged_;
    std::vector<Candidate> offered_;
    std::vector<ThreadOutput> outputs_;
};

}  // namespace pyengines::hatetris
