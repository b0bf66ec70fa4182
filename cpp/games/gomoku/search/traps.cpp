#include "games/gomoku/search/traps.h"

#include "games/gomoku/search/vct.h"

namespace pyengines::gomoku {
namespace {

/// Less likely replies are not looked at.
constexpr float kLeastLikely = 0.01F;
constexpr int kLongestPlan = 31;
/// A quick look comes after the deadline, so it takes up no more moves after so many searches.
constexpr int kQuickSearches = 24;

class TrapFinder {
public:
    TrapFinder(TreeBoard<Position>& board, Evaluator<Position>& evaluator, bool thorough)
        : board_(board),
          evaluator_(evaluator),
          attacker_(board.position().side()),
          most_threats_(thorough ? 2 : 1),
          nodes_(thorough ? 2000 : 200) {}

    /// The board is after the move.
    std::optional<Trap> trap_of(Move move) {
        const Lines& lines = board_.position().lines();
        // Nobody overlooks a four.
        if (lines.can_make_five(kBlack) || lines.can_make_five(kWhite)) return std::nullopt;
        PointList replies;
        board_.position().candidates(replies);
        const int plies = replies.empty() ? 0 : win();
        if (plies == 0) return std::nullopt;
        search_.grant(nodes_);
        std::vector<Move> plan = search_.line(limits_);
        return Trap{move, std::move(plan), plies + 1, chance_of_failing(replies)};
    }

    int searches() const { return searches_; }

private:
    /// The plies of the attacker's win, if it is to move on the board.
    int win() {
        ++searches_;
        search_.start(board_.position().lines(), attacker_);
        search_.grant(nodes_);
        for (limits_.threats = 0; limits_.threats <= most_threats_; ++limits_.threats) {
            if (const int plies = search_.search(limits_)) return plies;
        }
        return 0;
    }

    float chance_of_failing(const PointList& replies) {
        PerMove<Position, float> chances;
        evaluator_.policy(board_, replies, chances.data());
        softmax(chances.data(), replies.size());
        float examined = 0;
        float failing = 0;
        for (int i = 0; i < replies.size(); ++i) {
            if (chances[i] < kLeastLikely) continue;
            board_.push(replies[i]);
            examined += chances[i];
            if (win() > 0) failing += chances[i];
            board_.pop();
        }
        return examined > 0 ? failing / examined : 0;
    }

    TreeBoard<Position>& board_;
    Evaluator<Position>& evaluator_;
    int attacker_;
    int most_threats_;
    int nodes_;
    int searches_ = 0;
    VctSearch search_{1 << 11};
    VctSearch::Limits limits_{0, kLongestPlan};
};

}  // namespace

std::vector<Trap> find_traps(TreeBoard<Position>& board, std::span<const Move> moves,
                             Evaluator<Position>& evaluator, bool thorough) {
    TrapFinder finder(board, evaluator, thorough);
    std::vector<Trap> traps;
    for (const Move move : moves) {
        if (!thorough && finder.searches() >= kQuickSearches) break;
        board.push(move);
        if (auto trap = finder.trap_of(move); trap && trap->chance > 0) traps.push_back(*trap);
        board.pop();
    }
    std::ranges::stable_sort(traps, std::greater(), &Trap::worth);
    return traps;
}

}  // namespace pyengines::gomoku
