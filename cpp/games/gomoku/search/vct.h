#pragma once

#include "games/gomoku/position.h"
#include "games/gomoku/search/vcf.h"

namespace pyengines::gomoku {

/// Proves a victory by continuous threats (VCT): by threes and fours.
///
/// A move is a threat if the attacker would win by fours were the defender to pass. Then every
/// stone that could disturb that plan is tried, and every four of the defender's. So a win is a
/// proof. A table lets a search that ran out of nodes go on.
class VctSearch {
public:
    /// Which of the attacker's moves are tried.
    enum class Scope : std::uint8_t {
        /// Threats in line with one of the last two. It is much the quickest, but may miss a win.
        kConnectedThreats,
        kEveryThreat,
        /// It then finds only a VCF.
        kEveryFour,
    };

    /// How far to look.
    struct Limits {
        /// The attacker's moves before the final run of fours.
        int threats;
        int plies;
    };

    explicit VctSearch(std::size_t entries, Scope scope = Scope::kConnectedThreats)
        : scope_(scope), table_(entries) {}

    /// The attacker is to move, whoever's turn it really is.
    void start(const Lines& lines, int attacker);
    void grant(int nodes) { budget_ = nodes; }
    bool is_spent() const { return budget_ <= 0; }

    /// The plies of a win that starts with one of `firsts`, or with any move; 0 if none is found.
    int search(Limits limits, const PointSet* firsts = nullptr);
    /// Whether the last search has failed in a way that no wider limits would change.
    bool is_exhausted() const { return cuts_ == 0 && !is_spent(); }
    /// That win, against the longest defence. It stops short if the nodes run out.
    std::vector<Move> line(Limits limits);

private:
    /// The attacker's last two threats. The next lies in line with one of them.
    using Trail = std::array<Point, 2>;

    static constexpr std::uint16_t kEveryDepth = UINT16_MAX;

    /// About a position with the attacker to move.
    struct Entry {
        Key key = 0;
        /// kNoMove if the win is by fours alone.
        Point move = kNoMove;
        std::uint16_t plies = 0;
        /// No win was found with fewer threats than this, or with any at kEveryDepth.
        std::uint16_t tried = 0;
    };

    /// What the defender has to try, and how long every other move lasts.
    struct Defences {
        PointList moves;
        int plies_otherwise = 0;
    };

    // These return the plies to the win, or 0.
    int attack(Limits limits, Trail trail);
    int try_threats(Limits limits, Trail trail, const PointSet* allowed, Point& winner);
    int threaten(Point point, Limits limits, Trail trail);
    int defend(Limits limits, Trail trail, Point* toughest = nullptr);

    /// Counts a line that the limits have ended, and returns 0.
    int cut() {
        ++cuts_;
        return 0;
    }

    void list_blocks(PointList& out) const;
    void list_threats(Trail trail, PointList& out) const;
    bool list_defences(int plies, Defences& out);
    Entry& entry() { return table_[key() % table_.size()]; }
    Key key() const { return lines_.key() ^ salt_; }

    Scope scope_;
    Lines lines_{{}};
    int attacker_ = kBlack;
    int budget_ = 0;
    std::uint64_t cuts_ = 0;
    /// New for each start, so that the table needs no clearing.
    Key salt_ = 0;
    Point first_move_ = kNoMove;
    std::vector<Entry> table_;
    std::array<std::uint16_t, kPointCodes> refutations_{};
};

}  // namespace pyengines::gomoku
