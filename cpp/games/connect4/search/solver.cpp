#include "games/connect4/search/solver.h"

namespace pyengines::connect4 {
namespace {

/// The opponent that traps are laid for sees a win this many of the winner's moves ahead,
constexpr int kSight = 3;
/// and on each later move that it cannot see through, keeps its result with this chance.
constexpr float kAccuracy = 0.85F;

/// The winner's moves, the last included, if the side to move has this positive score.
int moves_to_win(const SolverPosition& state, int score) {
    return winning_score(state.stones()) - score + 1;
}

bool is_over(const SolverPosition& state) {
    return has_four(state.theirs) || state.stones() == kCells;
}

/// For the side to move, with the longest distance that the bounds allow.
Proof proof_of(const SolverPosition& state, Bounds bounds) {
    if (bounds.low > 0) return Proof::win(2 * moves_to_win(state, bounds.low) - 1);
    if (bounds.high < 0) {
        return Proof::loss(2 * (winning_score(state.stones() + 1) + bounds.high + 1));
    }
    return Proof::draw(kCells - state.stones());
}

}  // namespace

void Solver::start(const Position& position, const std::vector<Move>& moves, bool every_move) {
    const SolverPosition root = SolverPosition::of(position);
    branches_.clear();
    for (const Move move : moves) {
        const SolverPosition child = root.after(root.playable() & column_cells(move));
        branches_.push_back({.move = move,
                             .state = child,
                             .bounds = prover_.recall(child),
                             .line = {move},
                             .end = child});
    }
    // The root's own bounds cap every move's, which often ends the search for a better one.
    const int most = prover_.recall(root).high;
    for (Branch& branch : branches_) branch.bounds.narrow({-most, kCells});
    every_move_ = every_move;
    finished_ = false;
}

void Solver::advance(int nodes, std::span<const Move> ranking) {
    std::ranges::stable_sort(branches_, {}, [&](const Branch& branch) {
        return std::ranges::find(ranking, branch.move);
    });
    prover_.allow(nodes);
    if (!find_results() || !(assured() > 0 ? find_shortest_win() : find_traps())) return;
    finished_ = std::ranges::all_of(branches_, [&](Branch& branch) {
        const bool wanted = every_move_ || branch.move == preferred() ||
                            (assured() > 0 && -branch.bounds.high == assured());
        return !wanted || (prover_.solve(branch.state, branch.bounds) && trace(branch));
    });
}

bool Solver::find_results() {
    while (assured() <= 0 || every_move_) {
        Branch* const branch = next_undecided();
        if (branch == nullptr) break;
        // With a draw in hand, first ask whether the move is safe. If time ran out after learning
        // only that it does not win, the playouts might still prefer it.
        const int first = assured() == 0 ? 1 : 0;
        const std::uint64_t nodes_before = prover_.nodes();
        const bool decided = prover_.test(branch->state, first, branch->bounds) &&
                             prover_.test(branch->state, 1 - first, branch->bounds);
        branch->nodes += prover_.nodes() - nodes_before;
        if (!decided) return false;
    }
    return true;
}

/// The favourite gets most of the work, but a hard one cannot starve another move's easy proof.
/// Work is compared by its logarithm, since each change of move costs the prover its stack.
Solver::Branch* Solver::next_undecided() {
    Branch* next = nullptr;
    int least = std::numeric_limits<int>::max();
    int handicap = 0;
    for (Branch& branch : branches_) {
        if (branch.bounds.is_decided()) continue;
        const int work = static_cast<int>(std::bit_width(branch.nodes)) + handicap;
        if (work < least) {
            least = work;
            next = &branch;
        }
        handicap = std::min(handicap + 2, 4);
    }
    return next;
}

bool Solver::find_shortest_win() {
    for (Branch& branch : branches_) {
        while (-branch.bounds.low > assured()) {
            if (!prover_.test(branch.state, -assured(), branch.bounds)) return false;
        }
    }
    return true;
}

bool Solver::find_traps() {
    for (Branch& branch : branches_) {
        if (is_contender(branch) && !prover_.solve(branch.state, branch.bounds)) return false;
    }
    const auto contenders = std::ranges::count_if(
        branches_, [&](const Branch& branch) { return is_contender(branch); });
    return contenders == 1 || std::ranges::all_of(branches_, [&](Branch& branch) {
               return !is_contender(branch) || evaluate_replies(branch);
           });
}

bool Solver::evaluate_replies(Branch& branch) {
    const SolverPosition& state = branch.state;
    const int score = branch.bounds.low;
    if (is_over(state) || (score > 0 && moves_to_win(state, score) <= kSight)) return true;
    for (Cells rest = state.safe_moves() & ~branch.evaluated; rest; rest &= rest - 1) {
        const Cells cell = rest & -rest;
        const SolverPosition reply = state.after(cell);
        const int escape = score > 0 ? 0 : 1;
        const int plain_win = std::max(1, winning_score(reply.stones()) - kSight + 2);
        Bounds bounds = prover_.recall(reply);
        if (!prover_.test(reply, escape, bounds) || !prover_.test(reply, plain_win, bounds)) {
            return false;
        }
        branch.evaluated |= cell;
        branch.plausible += int{bounds.low < plain_win};
        branch.mistaken += int{bounds.low < plain_win && bounds.low >= escape};
    }
    return true;
}

bool Solver::trace(Branch& branch) {
    while (!is_over(branch.end)) {
        const int score = branch.line.size() % 2 == 1 ? branch.bounds.low : -branch.bounds.low;
        // Of the moves that may keep the score, try the one that is nearest to being proven.
        Cells cell = 0;
        Bounds bounds{-kCells, kCells};
        for (const int column : {3, 2, 4, 1, 5, 0, 6}) {
            const Cells next = branch.end.playable() & column_cells(column) & ~branch.ruled_out;
            if (!next) continue;
            const Bounds known = prover_.recall(branch.end.after(next));
            if (known.low <= -score && known.high < bounds.high) {
                cell = next;
                bounds = known;
            }
        }
        if (!cell) return true;  // only a book with a wrong entry leads here
        if (!prover_.test(branch.end.after(cell), 1 - score, bounds)) return false;
        if (bounds.high > -score) {
            branch.ruled_out |= cell;
            continue;
        }
        branch.line.push_back(static_cast<Move>(std::countr_zero(cell) / kStride));
        branch.end = branch.end.after(cell);
        branch.ruled_out = 0;
    }
    return true;
}

int Solver::assured() const {
    int score = -kCells;
    for (const Branch& branch : branches_) score = std::max(score, -branch.bounds.high);
    return score;
}

bool Solver::is_contender(const Branch& branch) const {
    return assured() < 0 || branch.bounds.high <= 0;
}

float Solver::chance_of_error(const Branch& branch) {
    const int moves = moves_to_win(branch.state, std::max(1, branch.bounds.low));
    float faultless = 1;
    if (branch.plausible > 0) {
        faultless -= static_cast<float>(branch.mistaken) / static_cast<float>(branch.plausible);
    }
    for (int move = kSight + 1; move < moves; ++move) faultless *= kAccuracy;
    return 1 - faultless;
}

Move Solver::preferred() const {
    const auto open = std::ranges::find_if(
        branches_, [](const Branch& branch) { return !branch.bounds.is_decided(); });
    const bool hopeful = open != branches_.end() && (assured() < 0 || open->bounds.low < 0);
    if (assured() > 0 || hopeful) return kNoMove;

    const auto worth = [](const Branch& branch) {
        return std::pair(chance_of_error(branch), -branch.bounds.low);
    };
    const Branch* best = nullptr;
    for (const Branch& branch : branches_) {
        if (is_contender(branch) && (best == nullptr || worth(branch) > worth(*best)))
            best = &branch;
    }
    return best == nullptr ? kNoMove : best->move;
}

std::vector<Finding> Solver::findings() const {
    std::vector<Finding> found;
    for (const Branch& branch : branches_) {
        if (!branch.bounds.is_decided()) continue;
        found.push_back({proof_of(branch.state, branch.bounds).for_parent(), branch.line});
    }
    return found;
}

}  // namespace pyengines::connect4
