#include "fixtures.h"
#include "search/alphabeta/thread_voting.h"
#include "search/alphabeta/transposition_table.h"

namespace pyengines::chess {
namespace {

TEST_CASE("a null move changes only the turn, and is taken back exactly") {
    const Player player = random_player<Position>(32, 60);
    const auto evaluator = player.make_evaluator<Position>();
    wander<Position>(10, [&](TreeBoard<Position>& board, Random&) {
        const Position before = board.position();
        if (before.in_check()) return;
        evaluator->value(board);
        board.push_null();
        TreeBoard<Position> fresh(Position::unpack(board.position().pack()));
        REQUIRE(fresh.position().side() != before.side());
        REQUIRE(fresh.position().key() == board.position().key());
        REQUIRE(evaluator->value(board).score ==
                player.make_evaluator<Position>()->value(fresh).score);
        board.pop_null();
        REQUIRE(board.position() == before);
    });
}

TEST_CASE("a null move counts towards the fifty moves, but no repetition reaches back past it") {
    auto board = board_from<Position>("6k1/8/8/8/8/8/8/1Q4K1 w - - 94 80");
    for (const auto* const move : {"g1h1", "h1g1", "g1h1"}) {
        CHECK(!board.is_path_draw());
        board.push(board.position().parse_move(move));
        board.push_null();
    }
    CHECK(board.is_rule_draw());
}

TEST_CASE("the table keeps its entries as it grows, whatever its memory held") {
    // Not a power of two.
    constexpr std::size_t kBytes = 3 << 20;
    const Pages pages(kBytes);
    std::fill_n(pages.data(), kBytes, std::byte{0x5a});
    alphabeta::TranspositionTable table;
    table.reset({pages.data(), kBytes});
    constexpr Move kEntries = 500;
    for (Move move = 0; move < kEntries; ++move) table.store(scramble(move + 1), 0, {.move = move});
    for (int step = 0; table.hashfull() < 1000; ++step) {
        table.grow(3001);
        for (Move move = 0; move < kEntries; ++move) {
            REQUIRE(table.probe(scramble(move + 1), 0).move == move);
            REQUIRE(table.probe(scramble(move + 1 + kEntries), 0).move == kNoMove);
        }
    }
    table.reset({pages.data(), kBytes});
    table.grow(kBytes);
    for (Move move = 0; move < kEntries; ++move)
        CHECK(table.probe(scramble(move + 1), 0).move == kNoMove);
}

TEST_CASE("a stored mate is as far from its position at any ply") {
    const Pages pages(1 << 20);
    alphabeta::TranspositionTable table;
    table.reset({pages.data(), 1 << 20});
    table.store(1, 4, {.score = alphabeta::kMate - 9});
    table.store(2, 4, {.score = 10 - alphabeta::kMate});
    CHECK(table.probe(1, 2).score == alphabeta::kMate - 7);
    CHECK(table.probe(2, 6).score == 12 - alphabeta::kMate);
}

TEST_CASE("a vote goes by depth and score, unless a result is proven") {
    using alphabeta::kMate;
    const auto elected = [](const std::vector<alphabeta::Vote>& votes) { return elect(votes); };
    CHECK(elected({{1, 20, 12}, {2, 20, 10}, {2, 20, 11}}) == 2);
    CHECK(elected({{1, 90, 12}, {2, 20, 10}, {2, 20, 11}}) == 0);
    CHECK(elected({{1, 900, 20}, {2, kMate - 9, 9}, {3, kMate - 7, 8}}) == 2);
    CHECK(elected({{1, 50, 12}, {1, 8 - kMate, 11}, {2, -300, 5}}) == 2);
    CHECK(elected({{1, 4 - kMate, 12}, {2, 8 - kMate, 11}}) == 1);
}

TEST_CASE("a score comes back from alpha-beta's scale") {
    for (int hundredths = -290; hundredths <= 290; ++hundredths) {
        const float score = static_cast<float>(hundredths) / 100;
        CHECK(std::abs(alphabeta::value_score_of(alphabeta::score_of({score, 0})) - score) <
              0.004F);
    }
}

}  // namespace
}  // namespace pyengines::chess
