// Which Gomoku is played, and how a variant's text says so.
#pragma once

#include <optional>

#include "games/gomoku/points.h"

namespace pyengines::gomoku {

inline constexpr int kBlack = 0;
inline constexpr int kWhite = 1;
inline constexpr int kSmallestSize = 5;
inline constexpr int kShortestRun = 3;
inline constexpr int kLongestRun = 6;

enum class Rule : std::uint8_t { kFreestyle, kExact, kRenju, kCaro, kExactCaro };

struct Rules {
    Rule rule = Rule::kFreestyle;
    int size = 15;
    /// The stones in a row that win. The code calls that a five, and one less a four, and so on.
    int run = 5;

    /// Throws InputError unless such a game can be played.
    void check() const;
    /// Such as "renju,15x15,5-in-a-row".
    std::string text() const;

    /// Whether a longer run wins nothing for that side.
    bool is_exact(int side) const {
        return rule == Rule::kExact || rule == Rule::kExactCaro || has_forbidden_moves(side);
    }
    /// Whether a five wins nothing between two of the opponent's stones.
    bool is_caro() const { return rule == Rule::kCaro || rule == Rule::kExactCaro; }
    bool has_forbidden_moves(int side) const { return rule == Rule::kRenju && side == kBlack; }

    bool operator==(const Rules&) const = default;
};

/// The parts of the rules that a text names, in any order. A later part overrides an earlier one.
struct Variant {
    static Variant parse(std::string_view text);

    /// With the usual values for the rest.
    Rules rules() const;

    std::optional<Rule> rule;
    std::optional<int> size;
    std::optional<int> run;
};

}  // namespace pyengines::gomoku
