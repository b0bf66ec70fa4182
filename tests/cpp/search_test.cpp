#include <cmath>

#include "bindings/game_searcher.h"
#include "fixtures.h"

namespace pyengines {
namespace {

using Chess = chess::Position;
using Connect4 = connect4::Position;

template <Game G>
Report search(GameSearcher<G>& searcher, const TreeBoard<G>& board, int playouts, int lines = 1) {
    searcher.start(board, {.nodes = static_cast<std::uint64_t>(playouts), .lines = lines});
    // Reading a running search is part of what the sanitizers should see.
    while (!searcher.wait(0.002)) REQUIRE(!searcher.report().lines.empty());
    return searcher.report();
}

template <Game G>
void check_lines_are_legal(TreeBoard<G> board, const Report& report) {
    board.mark_root();
    for (const Line& line : report.lines) {
        REQUIRE(!line.moves.empty());
        for (const Move move : line.moves) {
            REQUIRE(board.legal_moves().contains(move));
            board.push(move);
        }
        board.pop_to_root();
    }
}

TEST_CASE("threads: a game is played out while a tiny graph is recycled many times") {
    for_each_game([]<class G>(std::type_identity<G>) {
        GameSearcher<G> searcher(random_player<G>(32, 60), 3, 1);
        TreeBoard<G> board = board_from<G>();
        int hashfull = 0;
        for (int ply = 0; ply < 8 && !board.result(); ++ply) {
            const Report report = search(searcher, board, 15'000, 1 + ply % 3);
            check_lines_are_legal(board, report);
            hashfull = std::max(hashfull, report.hashfull);
            board.push(report.lines[0].moves[0]);
        }
        CHECK(hashfull > 500);
    });
}

TEST_CASE("threads: leaves reach a queue in batches") {
    for_each_game([]<class G>(std::type_identity<G>) {
        const FakeServer server;
        GameSearcher<G> searcher({.queue = server.queue, .batch_size = 16}, 2, 1);
        const Report report = search(searcher, board_from<G>(), 12'000);
        check_lines_are_legal(board_from<G>(), report);
        CHECK(report.nodes >= 12'000);
        CHECK(server.largest_batch >= 16);
    });
}

TEST_CASE("threads: a search ends although its queue closes") {
    const FakeServer server;
    GameSearcher<Chess> searcher({.queue = server.queue, .batch_size = 8}, 2, 1);
    searcher.start(board_from<Chess>(), {.nodes = 5000});
    server.queue->close();
    CHECK(searcher.wait(120));
}

TEST_CASE("threads: stop and ponder hit may come at any moment") {
    GameSearcher<Chess> searcher({}, 3, 1);
    const auto board = board_from<Chess>("6k1/8/8/8/8/8/8/1Q4K1 w - - 0 1");
    for (int round = 0; round < 30; ++round) {
        searcher.start(board, {.time = {.move_time = 0.002}, .ponder = true});
        CHECK(!searcher.wait(0.001 * (round % 5)));
        round % 2 == 0 ? searcher.stop() : searcher.ponder_hit();
        REQUIRE(searcher.wait(120));
        check_lines_are_legal(board, searcher.report());
    }
}

/// The exact result by plain minimax.
int minimax(TreeBoard<Connect4>& board) {
    if (const auto result = board.result()) return static_cast<int>(*result);
    int best = -1;
    for (const Move move : board.legal_moves()) {
        board.push(move);
        best = std::max(best, -minimax(board));
        board.pop();
        if (best == 1) break;
    }
    return best;
}

TEST_CASE("threads: proofs agree with minimax in Connect4 endings") {
    Random random(5);
    std::array<int, 3> seen{};
    for (const bool tactics : {false, true}) {
        GameSearcher<Connect4> searcher({.tactics = tactics}, tactics ? 2 : 1, 8 << 20);
        for (int solved = 0; solved < 60;) {
            // Random moves that never win reach a full board, where draws are common.
            TreeBoard<Connect4> board = board_from<Connect4>();
            for (int tries = 0; tries < 300 && board.ply() < 31; ++tries) {
                const auto legal = board.legal_moves();
                board.push(legal[random.below(legal.size())]);
                if (board.result() || (board.position().threats(board.position().side()) &
                                       board.position().playable())) {
                    board.pop();
                }
            }
            if (board.ply() < 31) continue;
            const Line best = search(searcher, board, 10'000'000).lines[0];
            const int exact = minimax(board);
            REQUIRE(best.proof);
            REQUIRE(int{best.proof.is_win()} - int{best.proof.is_loss()} == exact);
            board.push(best.moves[0]);
            REQUIRE(-minimax(board) == exact);
            ++seen[exact + 1];
            ++solved;
        }
    }
    CHECK(std::ranges::min(seen) > 0);
}

TEST_CASE("two move orders share one node") {
    Mcts<Connect4> mcts({}, 1, 16 << 20);
    auto start = board_from<Connect4>();
    mcts.set_root(start, start.legal_moves());
    mcts.run(30'000, 7, [] { return true; });
    const auto edge = [&](std::string_view parent, Move move) -> const Edge& {
        const Node* const node = mcts.graph().peek(board_from<Connect4>(parent).search_key());
        REQUIRE(node != nullptr);
        const Children children = mcts.graph().children(*node);
        const auto* const found = std::ranges::find(
            children.candidates, children.candidates + children.tried, move, &Candidate::move);
        return children.edge(static_cast<int>(found - children.candidates));
    };
    const Edge& one_way = edge("34", 4);
    const Edge& other_way = edge("54", 2);
    REQUIRE(one_way.child.get() == other_way.child.get());
    CHECK(mcts.graph().node(one_way.child.get()).visits.get() > one_way.visits.get());
}

TEST_CASE("the next search starts from the last one's visits, until it is cleared") {
    GameSearcher<Chess> searcher({}, 1, 16 << 20);
    auto board = board_from<Chess>();
    board.push(search(searcher, board, 5000).lines[0].moves[0]);
    CHECK(search(searcher, board, 1).lines[0].visits > 20);
    searcher.clear();
    CHECK(search(searcher, board, 1).lines[0].visits == 1);
}

TEST_CASE("a repetition on one path is no proof on another") {
    constexpr std::string_view kLost = "6k1/8/8/8/8/8/8/1Q4K1 w - - 0 1";
    GameSearcher<Chess> searcher({}, 1, 16 << 20);
    const auto repeating =
        board_from<Chess>(kLost, {"g1h1", "g8h8", "h1g1", "h8g8", "g1h1", "g8h8", "h1g1"});
    CHECK(search(searcher, repeating, 3000).lines[0].value.score == 0);
    const auto fresh = board_from<Chess>(kLost, {"g1h1", "g8h8", "h1g1"});
    CHECK(search(searcher, fresh, 3000).lines[0].value.score < -0.9F);
}

TEST_CASE("a repetition inside the search leaves no proof in the graph") {
    // Each side has one move at every turn, so the fourth ply repeats the root.
    auto board = board_from<Chess>("k1b5/1p1p4/1P1P4/8/8/1p1p4/1P1P4/K1B5 w - - 0 1");
    Mcts<Chess> mcts({}, 1, 16 << 20);
    mcts.set_root(board, board.legal_moves());
    mcts.run(100, 1, [] { return true; });
    for (int ply = 1; ply < 4; ++ply) {
        board.push(board.legal_moves()[0]);
        const Node* const node = mcts.graph().peek(board.search_key());
        REQUIRE(node != nullptr);
        CHECK(!node->proof.get());
    }
}

TEST_CASE("a mate that runs into the fifty-move rule is no proof") {
    for (const auto& [clock, holds] : {std::pair("97", true), {"98", false}}) {
        auto board = board_from<Chess>(std::string("7k/8/8/6K1/8/8/8/R7 w - - ") + clock + " 90");
        Line line{{}, Proof::win(3).value(), Proof::win(3), true};
        for (const auto* const move : {"g5g6", "h8g8", "a1a8"}) {
            board.push(line.moves.emplace_back(board.position().parse_move(move)));
        }
        board.pop_to_root();
        line = with_verified_proof(line, board);
        CHECK(line.proven == holds);
        CHECK((line.value.score > 1) == holds);
    }
}

TEST_CASE("sampling follows the visits, sharpened by the temperature") {
    Root root({}, {Candidate::with_prior(0, 0.5F), Candidate::with_prior(1, 0.3F),
                   Candidate::with_prior(2, 0.2F)});
    root.edge(0).visits.set(100);
    root.edge(1).visits.set(300);
    root.edge(2).visits.set(600);
    root.set_proof(2, Proof::loss(4));
    Random random(1);
    for (const auto& [temperature, expected] : {std::pair(0.0F, 1.0), {0.5F, 0.9}, {1.0F, 0.75}}) {
        std::array<int, 3> picks{};
        for (int i = 0; i < 10'000; ++i) ++picks[root.sample(temperature, 0, random)];
        CHECK(std::abs(picks[1] / 10'000.0 - expected) < 0.02);
        CHECK(picks[2] == 0);
    }
}

TEST_CASE("a better score overtakes the most visits only if allowed, and if it is well founded") {
    const auto first = [](bool allowed, std::uint32_t visits, float score) {
        Root root({}, {Candidate::with_prior(0, 0.5F), Candidate::with_prior(1, 0.5F)});
        if (allowed) root.let_scores_overtake();
        root.edge(0).visits.set(1000);
        root.edge(1).visits.set(visits);
        root.edge(1).score.set(score);
        return root.ranking().front();
    };
    CHECK(first(true, 500, 0.05F) == 1);
    CHECK(first(false, 500, 0.05F) == 0);
    CHECK(first(true, 500, 0.005F) == 0);
    CHECK(first(true, 5, 0.9F) == 0);
}

TEST_CASE("the time manager never plans past the clock") {
    Random random(2);
    for (int trial = 0; trial < 2000; ++trial) {
        const TimeControl control{.remaining = std::pow(10.0, 6 * random.unit() - 3),
                                  .increment = random.below(3) * 5.0 * random.unit(),
                                  .moves_to_go = random.below(50),
                                  .overhead = 0.1 * random.unit()};
        const double deadline = TimeManager(control).hard_limit();
        REQUIRE(deadline >= 0);
        REQUIRE(deadline <= std::max(0.0, 0.8 * (*control.remaining - control.overhead)));
    }
}

TEST_CASE("portable exp and log are close to the library's") {
    for (int step = -2000; step < 2000; ++step) {
        const float x = static_cast<float>(step) / 100;
        REQUIRE(std::abs(portable_exp(x) / std::exp(x) - 1) < 2e-5F);
        REQUIRE(std::abs(portable_log(std::exp(x)) - x) < 2e-5F);
    }
}

Report every_line(GameSearcher<Chess>& searcher, const TreeBoard<Chess>& board,
                  const SearchLimits& limits) {
    searcher.start(board, limits);
    while (!searcher.wait(0.002)) REQUIRE(!searcher.report().lines.empty());
    return searcher.report(true);
}

TEST_CASE("alpha-beta's mates are forced") {
    GameSearcher<Chess> searcher({.tactics = false}, 1, 1 << 20);
    int proofs = 0;
    wander<Chess>(12, [&](TreeBoard<Chess>& walker, Random& random) {
        if (walker.ply() < 40 || random.below(8) != 0 || walker.result()) return;
        TreeBoard<Chess> board = walker;
        board.mark_root();
        for (const Line& line :
             every_line(searcher, board, {.method = Method::kAlphaBeta, .depth = 4, .lines = 3})
                 .lines) {
            if (!line.proof || line.proof.plies() > 4) continue;
            board.push(line.moves.front());
            REQUIRE(is_forced(board, line.proof.is_loss(), line.proof.plies() - 1));
            board.pop();
            ++proofs;
        }
    });
    CHECK(proofs > 30);
}

TEST_CASE("threads: alpha-beta and playouts take turns in the same memory") {
    GameSearcher<Chess> searcher(random_player<Chess>(32, 60), 3, 1);
    TreeBoard<Chess> board = board_from<Chess>();
    for (int ply = 0; ply < 9; ++ply) {
        const Report report =
            every_line(searcher, board,
                       {.nodes = 8'000,
                        .method = ply % 3 != 1 ? Method::kAlphaBeta : Method::kMcts,
                        .lines = 1 + ply % 2});
        CHECK(report.nodes >= 8'000);
        REQUIRE(std::ssize(report.lines) == board.legal_moves().size());
        board.mark_root();
        for (const Line& line : report.lines) {
            for (const Move move : line.moves) {
                REQUIRE(board.legal_moves().contains(move));
                board.push(move);
            }
            board.pop_to_root();
        }
        board.push(report.lines[0].moves[0]);
    }
}

}  // namespace
}  // namespace pyengines
