#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "game/tree_board.h"
#include "games/chess/position.h"

namespace pyengines::chess {

/// Finds the shortest forced mate for the side to move, in slices of work that resume through a
/// transposition table.
///
/// Several depth-first searches deepen side by side and share the work equally. Each allows the
/// attacker another number of moves that are not checks: the narrow ones find long mates early,
/// and the unrestricted one shows that no shorter mate exists. Every defence is always tried.
/// A repetition within the search is not a draw here: a shortest mate has none, and scoring one
/// would make table entries depend on the path.
class MateSolver {
public:
    static constexpr bool kIsExact = false;
    /// About as much work as one playout.
    static constexpr int kNodesPerPlayout = 32;

    void start(const TreeBoard<Position>& board, const std::vector<Move>& first_moves);
    void clear();
    /// From now on, ignores mates that take longer.
    void limit_plies(int plies);
    void advance(int nodes);

    /// The best mate so far with the longest defence; empty if there is none.
    const std::vector<Move>& line() const { return line_; }
    int plies() const { return static_cast<int>(line_.size()); }
    /// Whether no mate is left to find that beats `line` and the limit.
    bool finished() const { return lanes_.back().moves > longest_; }

private:
    static constexpr int kLongestMate = 30;
    static constexpr int kNoMate = 255;
    /// How often a lane searches again for a mate whose line the table has lost.
    static constexpr int kMostRepairs = 64;
    static constexpr std::array<int, 4> kQuietMoves{0, 1, 2, kLongestMate};

    struct Lane {
        int moves = 1;  // the length of mate that it tries next
        int repairs = 0;
        std::int64_t nodes = 0;
    };

    /// About a position with the attacker to move.
    struct Entry {
        Key key = 0;
        Move move = kNoMove;
        std::uint8_t mate_in = kNoMate;
        /// For each allowance of quiet moves: no mate within this many moves.
        std::array<std::uint8_t, kQuietMoves.size()> refuted{};

        int worth() const {
            return mate_in != kNoMate ? 64 + mate_in : refuted[0] + 2 * refuted[3];
        }
    };

    // These return the moves that the attacker needs, or kNoMate.
    int attack(int moves, int lane);
    int try_attacks(const Position::MoveList& candidates, int moves, int lane, Move& winner);
    int defend(int moves, int lane);

    Entry* find(Key key);
    Entry& claim(Key key);
    bool trace_attack(std::vector<Move>& line);
    bool trace_defence(std::vector<Move>& line);
    bool accept(Move first);

    std::optional<TreeBoard<Position>> board_;
    Position::MoveList first_moves_;
    std::vector<Entry> table_;
    std::array<Lane, kQuietMoves.size()> lanes_;
    std::array<Move, std::size_t{2} * kLongestMate + 2> killers_{};
    std::array<std::uint16_t, 4096> refutations_{};
    std::vector<Move> line_;
    int longest_ = 0;
    int budget_ = 0;
};

}  // namespace pyengines::chess
