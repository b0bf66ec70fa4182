#include <map>
#include <unordered_map>

#include "bindings/game_searcher.h"
#include "fixtures.h"

namespace pyengines::gomoku {
namespace {

using Board = TreeBoard<Position>;

std::vector<Point> neighbours(Point point, int size) {
    std::vector<Point> found;
    for (int y = std::max(0, y_of(point) - 1); y <= std::min(size - 1, y_of(point) + 1); ++y) {
        for (int x = std::max(0, x_of(point) - 1); x <= std::min(size - 1, x_of(point) + 1); ++x) {
            if (point_at(x, y) != point) found.push_back(point_at(x, y));
        }
    }
    return found;
}

/// Takes the cluster of `first` out of `unseen`.
Cluster flood_fill(const Position& position, Point first, PointSet& unseen) {
    Cluster cluster;
    unseen.remove(first);
    for (std::vector<Point> open{first}; !open.empty();) {
        const Point stone = open.back();
        open.pop_back();
        ++cluster.size;
        for (const Point next : neighbours(stone, position.rules().size)) {
            if (position.lines().is_empty(next)) {
                cluster.liberties.add(next);
                ++cluster.quality;
            } else if (unseen.contains(next)) {
                unseen.remove(next);
                open.push_back(next);
            }
        }
    }
    return cluster;
}

TEST_CASE("clusters equal a flood fill after any moves and undos") {
    wander<Position>(60, [](Board& board, Random&) {
        const Position& position = board.position();
        const Clusters& clusters = position.clusters();
        for (const int side : {kBlack, kWhite}) {
            PointSet unseen = clusters.stones(side);
            int count = 0;
            clusters.stones(side).for_each([&](Point stone) {
                if (!unseen.contains(stone)) return;
                const PointSet before = unseen;
                const Cluster filled = flood_fill(position, stone, unseen);
                bool equal = true;
                (before - unseen).for_each([&](Point each) {
                    equal &= clusters.of(each) == filled;
                });
                REQUIRE(equal);
                ++count;
            });
            clusters.for_each(side, [&](const Cluster&) { --count; });
            REQUIRE(count == 0);
        }
    });
}

/// Tries every legal move, and so knows nothing of threats or candidates.
class FullSearch {
public:
    /// 1, 0 or -1 for the side to move.
    int result(Position& position) {
        if (const auto known = results_.find(position.key()); known != results_.end()) {
            return known->second;
        }
        PointList legal;
        position.legal_moves(legal);
        int best = legal.empty() ? static_cast<int>(position.outcome()) : -1;
        for (const Move move : legal) {
            if (best < 1 && position.lines().makes_five(move, position.side())) best = 1;
        }
        for (const Move move : legal) {
            if (best < 1) best = std::max(best, after(position, move));
        }
        return results_[position.key()] = best;
    }

    int after(Position& position, Move move) {
        const auto delta = position.make(move);
        const int reply = result(position);
        position.undo(delta);
        return -reply;
    }

private:
    std::unordered_map<Key, int> results_;
};

/// A game with few empty points, and no four on the board yet.
std::optional<Position> late_position(Rules rules, int empty_points, Random& random) {
    Position position(rules);
    // The points to keep empty lie close together, so that threats can be made there.
    PointSet kept;
    const int left = random.below(rules.size - 4);
    const int top = random.below(rules.size - 4);
    while (kept.size() < empty_points) {
        const int x = left + random.below(5);
        kept.add(point_at(x, top + random.below(5)));
    }
    for (int tries = 0; position.clusters().empty_points() != kept; ++tries) {
        PointList moves;
        list_playable(position.lines(), position.clusters().empty_points() - kept, position.side(),
                      moves);
        if (moves.empty() || tries > 200) return std::nullopt;
        const Move move = moves[random.below(moves.size())];
        if (!position.lines().makes_four(move, position.side())) position.make(move);
    }
    return position;
}

template <class Check>
void for_late_positions(int count, Check check) {
    const std::array all_rules{Rules{Rule::kFreestyle, 6, 4}, Rules{Rule::kExact, 6, 4},
                               Rules{Rule::kFreestyle, 7, 5}, Rules{Rule::kExact, 8, 5},
                               Rules{Rule::kRenju, 7, 5},     Rules{Rule::kRenju, 8, 5},
                               Rules{Rule::kCaro, 6, 4},      Rules{Rule::kCaro, 7, 4},
                               Rules{Rule::kExactCaro, 7, 4}, Rules{Rule::kCaro, 8, 5}};
    Random random(5);
    for (int done = 0; done < count;) {
        if (auto position = late_position(all_rules[done % all_rules.size()], 12, random)) {
            check(*position);
            ++done;
        }
    }
}

TEST_CASE("the threat search proves nothing false, and its lines end in a five") {
    std::map<int, int> proofs;
    for_late_positions(3000, [&](Position& position) {
        Board board(position);
        const auto legal = board.legal_moves();
        if (legal.empty()) return;
        Solver solver;
        solver.start(board, {legal.begin(), legal.end()});
        for (int slice = 0; slice < 100 && !solver.finished(); ++slice) solver.advance(300);
        if (solver.line().empty()) return;
        CAPTURE(position.text());
        REQUIRE(FullSearch().after(position, solver.line().front()) == 1);
        for (const Move move : solver.line()) {
            REQUIRE(board.legal_moves().contains(move));
            board.push(move);
        }
        REQUIRE(board.result() == Outcome::kLoss);
        REQUIRE(board.ply() % 2 == 1);
        ++proofs[solver.plies()];
    });
    CHECK(proofs[5] > 50);
    CHECK(proofs[7] > 5);
}

/// By the definition alone: each move threatens a five, and wins against every reply.
bool wins_by_fours(Position& position) {
    const int attacker = position.side();
    if (position.lines().can_make_five(attacker)) return true;
    const auto any_move = [&](auto holds) {
        PointList legal;
        position.legal_moves(legal);
        return std::ranges::any_of(legal, [&](Move move) {
            const auto delta = position.make(move);
            const bool held = holds();
            position.undo(delta);
            return held;
        });
    };
    return any_move([&] {
        const Lines& lines = position.lines();
        return lines.can_make_five(attacker) && !lines.can_make_five(attacker ^ 1) &&
               !any_move([&] { return !wins_by_fours(position); });
    });
}

TEST_CASE("a search of every four finds a VCF exactly when there is one") {
    std::array<int, 2> answers{};
    Solver solver(VctSearch::Scope::kEveryFour);
    for_late_positions(3000, [&](Position& position) {
        Board board(position);
        const auto legal = board.legal_moves();
        solver.start(board, {legal.begin(), legal.end()});
        while (!solver.finished()) solver.advance(100);
        CAPTURE(position.text());
        REQUIRE(solver.line().empty() != wins_by_fours(position));
        ++answers[int{solver.line().empty()}];
    });
    CHECK(std::ranges::min(answers) > 300);
}

TEST_CASE("neither search proves anything false, even with the smallest shares") {
    Player player;
    SearchLimits limits{.nodes = 3000};
    SUBCASE("MCTS") { player.edit_own<Settings>().move_shares = {0.2F, 0.05F}; }
    SUBCASE("alpha-beta") { limits.method = Method::kAlphaBeta; }
    SUBCASE("alpha-beta's lines with small shares") {
        player.edit_own<Settings>().move_shares = {0.2F, 0.05F};
        limits = {.nodes = 10'000, .method = Method::kAlphaBeta, .lines = 3};
    }
    GameSearcher<Position> searcher(player, 1, 1 << 20);
    int proven = 0;
    for_late_positions(300, [&](Position& position) {
        CAPTURE(position.text());
        FullSearch full;
        searcher.start(Board(position), limits);
        REQUIRE(searcher.wait(600));
        for (const Line& line : searcher.report(true).lines) {
            if (!line.proven || line.moves.empty()) continue;
            const int claimed = int{line.value.score > 0} - int{line.value.score < 0};
            REQUIRE(full.after(position, line.moves.front()) == claimed);
            proven += int{claimed != 0};
            if (!line.proof || claimed == 0 || line.proof.plies() > 7) continue;
            Board board(position);
            board.push(line.moves.front());
            REQUIRE(is_forced(board, claimed < 0, line.proof.plies() - 1));
        }
    });
    CHECK(proven > 50);
}

TEST_CASE("every move that is left out loses as soon as is claimed") {
    std::map<int, int> narrowed;
    for_late_positions(1500, [&](Position& position) {
        PointList moves;
        PointList legal;
        const LeftOut left_out = Player().list_moves(position, moves);
        position.legal_moves(legal);
        if (left_out.may_be_better || position.lines().can_make_five(position.side())) return;
        CAPTURE(position.text());
        ++narrowed[left_out.loss_plies];
        Board board(position);
        for (const Move move : legal) {
            if (moves.contains(move)) continue;
            board.push(move);
            REQUIRE(is_forced(board, true, std::max(4, left_out.loss_plies) - 1));
            board.pop();
        }
    });
    CHECK(narrowed[6] > 10);
}

TEST_CASE("a loss lasts as long as the moves that were left out, if those are known to lose") {
    const auto proof_with = [](LeftOut left_out) {
        const Candidate only = Candidate::with_prior(0, 1);
        Edge edge;
        edge.proof.set(Proof::loss(4));
        Node node;
        update_node(node, {&only, &edge, nullptr, 1, 1, left_out}, {});
        return node.proof.get();
    };
    CHECK(proof_with({}) == Proof::loss(4));
    CHECK(proof_with({.loss_plies = 8}) == Proof::loss(8));
    CHECK(!proof_with({.may_be_better = true}));
}

TEST_CASE("a share keeps the likeliest moves and every forcing one") {
    Player player;
    player.edit_own<Settings>().move_shares = {1, 0.01F};
    Board board = board_from<Position>("h8h9i8a1");
    Mcts<Position> mcts(player, 1, 1 << 22);
    PointList first;
    first.push_back(board.position().parse_move("a2"));
    mcts.set_root(board, first);
    mcts.visit(0, 2000);
    board.push(first[0]);
    const Children children = mcts.graph().children(*mcts.graph().peek(board.search_key()));
    REQUIRE(children.left_out.may_be_better);
    std::vector<std::string> kept;
    for (int i = 0; i < children.count; ++i) {
        if (children.candidates[i].is_pruned()) continue;
        kept.push_back(Position::format_move(children.candidates[i].move));
    }
    CHECK(children.tried <= std::ssize(kept));
    std::erase(kept, Position::format_move(children.candidates[0].move));
    CHECK(kept.size() <= 4);
    for (const char* three : {"f8", "g8", "j8", "k8"}) {
        const Move move = board.position().parse_move(three);
        CHECK((move == children.candidates[0].move || std::ranges::count(kept, three) == 1));
    }
}

}  // namespace
}  // namespace pyengines::gomoku
