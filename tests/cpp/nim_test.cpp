#include "nim.h"

#include "fixtures.h"
#include "search/searcher.h"

namespace pyengines {
namespace {

TEST_CASE("the manual's example game is solved by the shared search") {
    Searcher<Nim> searcher(random_player<Nim>(32, 60), 1, 1 << 20);
    for (int heap = 1; heap <= Nim::kFullHeap; ++heap) {
        searcher.start(board_from<Nim>(std::to_string(heap) + " a"), {.playouts = 100'000});
        while (!searcher.wait(1)) {
        }
        const Line best = searcher.report().lines[0];
        // Whoever can leave a multiple of four wins.
        CHECK(best.proof.is_win() == (heap % 4 != 0));
        if (heap % 4 != 0) CHECK(best.moves[0] == heap % 4);
    }
}

}  // namespace
}  // namespace pyengines
