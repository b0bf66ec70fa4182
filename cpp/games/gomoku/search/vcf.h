#pragma once

#include "games/gomoku/renju.h"

namespace pyengines::gomoku {

/// Of a VCF search at every node.
inline constexpr int kFoursAtLeaf = 24;

/// For a four that cannot be blocked: a reply to it, and the five.
void append_last_moves(const Lines& lines, int attacker, std::vector<Move>& line);

/// Looks for a victory by continuous fours (VCF), each of which leaves the defender one reply, or
/// two in caro.
class VcfSearch {
public:
    static constexpr int kLongest = 41;
    /// Both sides' moves in turn, up to the attacker's last four, against the longest defence.
    using Plan = SmallList<Point, kLongest>;

    /// `lines` are as they were again after each call.
    VcfSearch(Lines& lines, int attacker) : lines_(lines), attacker_(attacker) {}

    /// The plies of a win within `plies`, with the attacker to move; 0 if none is found in `budget`
    /// fours. After the first, each four lies in line with the one before.
    int search(int plies, int budget);

    /// The fours that the last search tried.
    int spent() const { return spent_; }
    /// Those and their blocks.
    int moves_made() const { return 2 * spent_; }

    /// These are about the win that was found.
    void append_line(std::vector<Move>& line) const;
    /// Had the defender moved first, on any empty point outside this set, it would still win.
    PointSet zone() const;

private:
    using Fours = SmallList<Point, 64>;

    int attack(int plies, Point last);
    Fours fours_to_try(Point last) const;
    int try_four(Point four, const Lines::Blocks& blocks, int plies);
    int try_block(Point block, int plies);
    void add_zone(int first_ply, PointSet& zone) const;

    Lines& lines_;
    int attacker_;
    int budget_ = 0;
    int spent_ = 0;
    Plan plan_;
    /// The zone of the defences that the plan leaves out.
    std::optional<PointSet> branches_;
};

}  // namespace pyengines::gomoku
