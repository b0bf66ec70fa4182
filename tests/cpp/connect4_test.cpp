#include "bindings/game_searcher.h"
#include "fixtures.h"

namespace pyengines::connect4 {
namespace {

/// By alpha-beta with nothing but the rules.
int exact_score(Position& position, int alpha = -kCells, int beta = kCells) {
    Position::MoveList moves;
    position.legal_moves(moves);
    if (moves.empty()) {
        const int stones_left = (kCells - std::popcount(position.occupied())) / 2;
        return position.outcome() == Outcome::kDraw ? 0 : -1 - stones_left;
    }
    for (const Move move : moves) {
        const auto delta = position.make(move);
        alpha = std::max(alpha, -exact_score(position, -beta, -alpha));
        position.undo(delta);
        if (alpha >= beta) break;
    }
    return alpha;
}

Position quiet_position(int stones, Random& random) {
    Position position;
    while (std::popcount(position.occupied()) < stones) {
        const Cells safe = SolverPosition::of(position).safe_moves();
        const auto move = static_cast<Move>(random.below(kColumns));
        if (!safe) position = {};
        if (safe & column_cells(move)) position.make(move);
    }
    return position;
}

TEST_CASE("the bounds of a state hold its score, and follow-up narrows them for both sides") {
    Random random(1);
    std::array<int, 2> narrowed{};
    for (int trial = 0; trial < 3000; ++trial) {
        Position position = quiet_position(28 + trial % 6, random);
        const SolverPosition state = SolverPosition::of(position);
        const Bounds bounds = state.bounds();
        const int score = exact_score(position);
        REQUIRE(bounds.low <= score);
        REQUIRE(score <= bounds.high);
        narrowed[position.side()] += int{state.safe_moves() != 0 && bounds.high <= 0};
    }
    CHECK(std::ranges::min(narrowed) > 50);
}

TEST_CASE("the prover finds the score in the smallest table, however often it is paused") {
    Random random(2);
    Prover prover(0, nullptr);
    for (int trial = 0; trial < 200; ++trial) {
        Position position = quiet_position(25 + trial % 4, random);
        const SolverPosition state = SolverPosition::of(position);
        Bounds bounds = prover.recall(state);
        do {
            prover.allow(1 + random.below(5));
        } while (!prover.solve(state, bounds));
        REQUIRE(bounds.low == exact_score(position));
    }
}

TEST_CASE("two searches that take turns at one test each do little more than half of it") {
    Random random(4);
    std::uint64_t alone_nodes = 0;
    std::uint64_t shared_nodes = 0;
    for (int trial = 0; trial < 20; ++trial) {
        const SolverPosition state = SolverPosition::of(quiet_position(12, random));
        const NullWindowSearch::Node root{state, state.bounds(), hash_of(state)};
        if (root.bounds.tells(1)) continue;
        KnownBounds own(1 << 22, nullptr);
        NullWindowSearch alone(own, nullptr);
        alone.start(root, 1);
        const Bounds expected = alone.run(UINT64_MAX).value_or(Bounds{});
        alone_nodes += alone.nodes();

        KnownBounds known(1 << 22, nullptr);
        BusyTable busy;
        std::array pair{NullWindowSearch(known, &busy), NullWindowSearch(known, &busy)};
        for (NullWindowSearch& search : pair) search.start(root, 1);
        std::optional<Bounds> found;
        for (int turn = 0; !found; turn ^= 1) found = pair[turn].run(pair[turn].nodes() + 100);
        CHECK((found->low >= 1) == (expected.low >= 1));
        shared_nodes += pair[0].nodes();
    }
    CHECK(shared_nodes < alone_nodes * 2 / 3);
}

TEST_CASE("threads: a prover with helpers finds the same scores, paused or not") {
    Random random(3);
    Prover alone(1 << 20, nullptr);
    Prover shared(0, nullptr, 3);
    for (int trial = 0; trial < 24; ++trial) {
        const SolverPosition state = SolverPosition::of(quiet_position(16 + trial % 4, random));
        Bounds expected = alone.recall(state);
        alone.solve(state, expected);
        Bounds bounds = shared.recall(state);
        shared.with_helpers([&] {
            do {
                shared.allow(trial % 2 == 0 ? 100 : 1'000'000);
            } while (!shared.solve(state, bounds));
        });
        REQUIRE(bounds.is_exact());
        REQUIRE(bounds.low == expected.low);
    }
}

TEST_CASE("threads: a split model's three queues are all asked, and rollouts see a result") {
    const std::array<FakeServer, 3> servers;
    const Settings split{
        .value_queue = servers[1].queue, .rollout_queue = servers[2].queue, .rollout_mix = 0.5F};
    GameSearcher<Position> searcher(
        {.queue = servers[0].queue, .batch_size = 8, .tactics = false, .own_settings = split}, 2,
        1);
    // The nets call everything even, so only rollouts can show what the centre is worth.
    searcher.start(board_from<Position>("4141"), {.nodes = 1500});
    REQUIRE(searcher.wait(120));
    CHECK(searcher.report().lines[0].value.score > 0.03F);
    for (const FakeServer& server : servers) CHECK(server.largest_batch >= 8);
}

}  // namespace
}  // namespace pyengines::connect4
