#include "nim.h"

#include "bindings/game_searcher.h"
#include "fixtures.h"

namespace pyengines {
namespace {

TEST_CASE("the manual's example game is solved by both searches") {
    GameSearcher<Nim> searcher(random_player<Nim>(32, 60), 1, 1 << 20);
    for (int heap = 1; heap <= Nim::kFullHeap; ++heap) {
        for (const Method method : {Method::kMcts, Method::kAlphaBeta}) {
            searcher.start(board_from<Nim>(std::to_string(heap) + " a"),
                           {.nodes = 100'000, .method = method, .depth = Nim::kFullHeap + 1});
            REQUIRE(searcher.wait(600));
            const Report report = searcher.report();
            // Whoever can leave a multiple of four wins.
            CHECK(report.lines[0].proven);
            CHECK((report.lines[0].value.score > 0) == (heap % 4 != 0));
            if (heap % 4 != 0) CHECK(report.lines[0].moves[0] == heap % 4);
            CHECK((report.depth > Nim::kFullHeap) == (method == Method::kAlphaBeta));
        }
    }
}

}  // namespace
}  // namespace pyengines
