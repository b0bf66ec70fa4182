// What the shared search, networks and training need from a two-player game's rules.
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/errors.h"
#include "base/random.h"
#include "base/small_list.h"

namespace pyengines {

/// Each game chooses its own encoding. Shards store these codes, so an encoding never changes.
using Move = std::uint16_t;
using Key = std::uint64_t;

inline constexpr Move kNoMove = 0xffff;

/// The result for the side to move.
enum class Outcome : std::int8_t { kLoss = -1, kDraw = 0, kWin = 1 };

template <class G>
concept Game = requires(G game, const G& view, Move move, typename G::Delta delta,
                        typename G::MoveList moves, std::string_view text, Random random,
                        std::vector<std::string> notes, typename G::Packed packed) {
    { G::kName } -> std::convertible_to<std::string_view>;

    { game.make(move) } -> std::same_as<typename G::Delta>;
    game.undo(delta);
    view.legal_moves(moves);
    { view.side() } -> std::same_as<int>;
    // The result when there is no legal move.
    { view.outcome() } -> std::same_as<Outcome>;
    // Drawn although moves remain, whatever path led here.
    { view.is_dead_draw() } -> std::same_as<bool>;

    // Equal for positions that count as repetitions of each other.
    { view.key() } -> std::same_as<Key>;
    // Equal for positions that may share one node of the search graph.
    { view.search_key() } -> std::same_as<Key>;
    // How far back a repetition could lie, and whether a move-count rule has drawn the game.
    { view.reversible_plies() } -> std::same_as<int>;
    { view.is_drawn_by_move_count() } -> std::same_as<bool>;

    // Empty text is the start position. Repairs are described in `notes`.
    { G::parse(text, text, notes) } -> std::same_as<G>;
    { view.text() } -> std::same_as<std::string>;
    { view.parse_move(text) } -> std::same_as<Move>;
    { view.format_move(move) } -> std::same_as<std::string>;

    // The text is a variant, which may leave some of the rules to chance.
    { G::training_start(random, text) } -> std::same_as<G>;
    { view.pack() } -> std::same_as<typename G::Packed>;
    { G::unpack(packed) } -> std::same_as<G>;
    // Symmetry 0 is the identity.
    { G::kSymmetries } -> std::convertible_to<int>;
    { view.transformed(0) } -> std::same_as<G>;
    { view.transformed_move(move, 0) } -> std::same_as<Move>;
};

/// A game with many pointless moves names those that are worth a search. They are legal, and there
/// is one if there is any legal move. It returns whether no other move can do better.
template <class G>
concept HasCandidates = requires(const G& view, typename G::MoveList moves) {
    { view.candidates(moves) } -> std::same_as<bool>;
};

template <Game G>
bool list_candidates(const G& position, typename G::MoveList& moves) {
    if constexpr (HasCandidates<G>) return position.candidates(moves);
    position.legal_moves(moves);
    return true;
}

}  // namespace pyengines
