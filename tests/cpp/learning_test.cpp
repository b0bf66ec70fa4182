// What a search learns while it runs.
#include <cmath>

#include "fixtures.h"
#include "search/mcts/mcts.h"

namespace pyengines {
namespace {

using Chess = chess::Position;

Node searched(float evaluated, float score) {
    Node node(0, {evaluated, 0}, {});
    node.score.set(score);
    return node;
}

TEST_CASE("an online head finds a linear rule, fades and forgets") {
    Random random(3);
    std::array<std::int16_t, 32> values{};
    const nnue::Activations inputs{values.data(), 32};
    const auto next_target = [&] {
        for (std::int16_t& value : values) value = static_cast<std::int16_t>(random.below(512));
        return static_cast<float>(values[3] - values[20]) / 512;
    };
    OnlineHead head;
    for (int step = 0; step < 3000; ++step) {
        const float target = next_target();
        head.nudge(inputs, 0.3F * (target - head.predict(inputs)));
    }
    for (int trial = 0; trial < 20; ++trial) {
        const float target = next_target();
        CHECK(std::abs(head.predict(inputs) - target) < 0.15F);
    }
    const float before = head.predict(inputs);
    head.fade(0.5F);
    CHECK(head.predict(inputs) == before / 2);
    head.clear();
    CHECK(head.predict(inputs) == 0);
}

TEST_CASE("an online head learns exactly the same with every kernel") {
    const auto prediction = [](const nnue::Kernels* kernels) {
        Random random(4);
        std::array<std::int16_t, 96> values{};
        OnlineHead head;
        for (int step = 0; step < 200; ++step) {
            for (std::int16_t& value : values) value = static_cast<std::int16_t>(random.below(512));
            head.nudge({values.data(), 96, kernels}, random.unit() - 0.5F);
        }
        return head.predict({values.data(), 96, kernels});
    };
    const float expected = prediction(&nnue::kPortableKernels);
    CHECK(expected != 0);
    for (const nnue::Kernels* kernels : nnue::available_kernels()) {
        CHECK(prediction(kernels) == expected);
    }
}

TEST_CASE("a mistake is corrected in positions with the same pawns, for the same side") {
    const SearchParameters parameters;
    CorrectionHistory<Chess> corrections(parameters);
    BuiltinEvaluator<Chess> evaluator;
    const auto keys = [&](std::initializer_list<const char*> moves) {
        auto board = board_from<Chess>("", moves);
        return corrections.entries_of(board, evaluator);
    };
    for (int lesson = 0; lesson < 50; ++lesson) {
        corrections.learn(searched(0, 0.2F), keys({"e2e4", "e7e5"}), 4);
    }
    const float same = corrections.corrected(0, keys({"e2e4", "e7e5"}));
    const float alike = corrections.corrected(0, keys({"e2e4", "e7e5", "g1f3", "b8c6"}));
    CHECK(std::abs(same - 0.2F) < 0.03F);
    CHECK((alike > 0.02F && alike < same));
    CHECK(corrections.corrected(0, keys({"e2e4", "e7e5", "g1f3"})) == 0);
    CHECK(corrections.corrected(0, keys({"d2d4", "d7d5", "g1f3", "b8c6"})) == 0);
    corrections.clear();
    CHECK(corrections.corrected(0, keys({"e2e4", "e7e5"})) == 0);
}

TEST_CASE("no correction makes a score certain, or moves one that is") {
    for_each_game([]<class G>(std::type_identity<G>) {
        const SearchParameters parameters{.head_rate = 0.3F};
        CorrectionHistory<G> corrections(parameters);
        const auto evaluator = random_player<G>(32, 60).template make_evaluator<G>();
        wander<G>(3, [&](TreeBoard<G>& board, Random& random) {
            const auto keys = corrections.entries_of(board, *evaluator);
            const float score = 1.9F * random.unit() - 0.95F;
            corrections.learn(searched(score, 1.5F), keys, 1 + random.below(20));
            REQUIRE(std::abs(corrections.corrected(score, keys)) < 1);
            REQUIRE(corrections.corrected(1.2F, keys) == 1.2F);
        });
    });
}

TEST_CASE("history favours a move that did well, most of all in reply to the same move") {
    constexpr std::array<Move, 3> kMoves{10, 20, 30};
    Root root({}, {Candidate::with_prior(10, 0.5F), Candidate::with_prior(20, 0.3F),
                   Candidate::with_prior(30, 0.2F)});
    for (const auto& [index, score] : {std::pair(0, -0.3F), {1, 0.2F}}) {
        root.edge(index).visits.set(8);
        root.edge(index).score.set(score);
    }
    PolicyHistory history({});
    history.learn(0, 77, root.node(), root.children(), 4);
    const auto logits = [&](int side, Move previous) {
        std::array<float, 3> adjusted{};
        history.adjust(side, previous, kMoves, adjusted.data());
        return adjusted;
    };
    CHECK(logits(0, 78)[0] < 0);
    CHECK(logits(0, 78)[1] > 0);
    CHECK(logits(0, 77)[1] > logits(0, 78)[1]);
    CHECK(logits(0, 77)[2] == 0);
    CHECK(logits(1, 77) == std::array<float, 3>{});
}

TEST_CASE("each kind of learning changes a search") {
    const auto score = [](const SearchParameters& parameters) {
        Player player{.network = random_network<Chess>(32, 60)};
        player.parameters = parameters;
        Mcts<Chess> mcts(player, 1, 4 << 20);
        auto board = board_from<Chess>();
        mcts.set_root(board, board.legal_moves());
        mcts.run(2000, 1, [] { return true; });
        return mcts.root().node().score.get();
    };
    const float usual = score({});
    CHECK(score({}) == usual);
    CHECK(score({.correction_rate = 0}) != usual);
    CHECK(score({.head_rate = 0}) != usual);
    CHECK(score({.history_rate = 0}) != usual);
}

TEST_CASE("a cleared search repeats itself exactly") {
    for_each_game([]<class G>(std::type_identity<G>) {
        Mcts<G> mcts(random_player<G>(32, 60), 1, 4 << 20);
        auto board = board_from<G>();
        const auto score = [&] {
            mcts.clear();
            mcts.set_root(board, board.legal_moves());
            mcts.run(2000, 1, [] { return true; });
            return mcts.root().node().score.get();
        };
        const float first = score();
        CHECK(score() == first);
    });
}

}  // namespace
}  // namespace pyengines
