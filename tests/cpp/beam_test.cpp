#include <doctest/doctest.h>

#include <climits>
#include <ranges>
#include <set>

#include "games/hatetris/search/quiescence.h"
#include "games/hatetris/training/backups.h"
#include "games/hatetris/training/funnel.h"
#include "games/hatetris/training/labels.h"

namespace pyengines::hatetris {
namespace {

std::vector<std::uint8_t> search(const Emulator& game, int threads, int pieces,
                                 bool quiescence = false, int width = 400) {
    Beam beam(game.geometry(), {.width = width, .threads = threads, .quiescence = quiescence});
    beam.start(game);
    while (beam.depth() < pieces && beam.advance()) continue;

    Emulator replay = game;
    for (const Placement placement : beam.leading_line()) replay.press(replay.keys_for(placement));
    CHECK(replay.now().well == beam.leader().well);
    CHECK(replay.now().score == beam.leader().score);
    return beam.save();
}

TEST_CASE("threads: a beam is the same on any number of them, and its line can be played") {
    for (const Geometry geometry : {Geometry(4, 12), Geometry(10, 20), Geometry(14, 30)}) {
        const Emulator game(geometry, true);
        CHECK(search(game, 1, 25) == search(game, 3, 25));
    }
    const Emulator game(Geometry(8, 14), true);
    CHECK(search(game, 1, 8, false, 5000) == search(game, 3, 8, false, 5000));
    const auto quiet = search(game, 1, 12, true);
    CHECK(quiet == search(game, 3, 12, true));
    CHECK(quiet != search(game, 1, 12));
}

struct WideBeam : Beam {
    WideBeam(int threads, int pruned_from, std::span<const std::uint8_t> saved = {})
        : Beam(Geometry(10, 20), {.width = 2000,
                                  .threads = threads,
                                  .quiescence = false,
                                  .pruned_from = pruned_from}) {
        start(Emulator(geometry(), true));
        if (!saved.empty()) restore(saved);
    }
};

bool have_same_wells(const Beam& one, const Beam& other) {
    return std::ranges::equal(one.wells(), other.wells(), {}, &BeamEntry::well, &BeamEntry::well);
}

TEST_CASE("threads: a pruned beam is the same on any number of them, and after a restore") {
    WideBeam whole(1, 1);
    std::vector<std::uint8_t> saved;
    while (whole.depth() < 10) {
        WideBeam resumed(3, 1, saved);
        REQUIRE((whole.advance() && resumed.advance()));
        saved = resumed.save();
        REQUIRE(have_same_wells(resumed, whole));
    }
}

TEST_CASE("futility pruning skips most children, and loses few of the best") {
    WideBeam pruned(1, 1);
    while (pruned.depth() < 15) REQUIRE(pruned.advance());
    WideBeam full(1, INT_MAX, pruned.save());
    REQUIRE((pruned.advance() && full.advance()));

    const auto evaluated = [](const Beam& beam) {
        return std::ranges::distance(beam.children() | std::views::join);
    };
    CHECK(2 * evaluated(pruned) < evaluated(full));
    std::set<Well> kept;
    for (const BeamEntry& entry : pruned.wells()) kept.insert(entry.well);
    std::vector<BeamEntry> best = full.wells();
    std::ranges::sort(best, ranks_before);
    const auto is_kept = [&](const BeamEntry& entry) { return kept.contains(entry.well); };
    CHECK(std::ranges::count_if(best | std::views::take(500), is_kept) > 475);
}

TEST_CASE("futility pruning evaluates every child of the best well") {
    WideBeam beam(1, 1);
    while (beam.depth() < 15) {
        const auto place = static_cast<std::uint32_t>(&beam.leader() - beam.wells().data());
        Landings landings;
        mild_deal(Surface(beam.geometry(), beam.leader().well), landings);
        REQUIRE(beam.advance());
        CHECK(std::ranges::count(beam.children() | std::views::join, place, &Child::parent) ==
              std::ranges::count(landings, false, &Landing::lost));
    }
}

TEST_CASE("a beam that was saved without a history evaluates every child until it has one") {
    WideBeam full(1, INT_MAX);
    while (full.depth() < 5) REQUIRE(full.advance());
    WideBeam pruned(1, 1, full.save());
    REQUIRE((pruned.advance() && full.advance()));
    CHECK(have_same_wells(pruned, full));
}

TEST_CASE("a pruned beam plays through repeats as the emulator deals them") {
    const Geometry geometry(4, 20);
    Beam beam(geometry, {.width = 200, .quiescence = false, .pruned_from = 1});
    Emulator game(geometry, true);
    beam.start(game);
    while (beam.depth() < 300 && beam.advance()) continue;
    int changed_deals = 0;
    for (const Placement placement : beam.leading_line()) {
        Landings landings;
        changed_deals +=
            int{mild_deal(Surface(geometry, game.now().well), landings) != placement.piece};
        game.press(game.keys_for(placement));
    }
    CHECK(game.now().well == beam.leader().well);
    CHECK(changed_deals > 0);
}

TEST_CASE("the index of paths has every well that the shortest loop could return to") {
    // Two paths from one root, whose steps alternate. A step's key is its number.
    std::vector<BackPointers::Step> steps{{0, BackPointers::kNone, {}}, {1, 0, {}}};
    for (BackPointers::Index step = 2; step <= 20; ++step) steps.push_back({step, step - 2, {}});
    ParallelFor parallel(1);
    for (int loop = 1; loop <= 7; ++loop) {
        BackPointers paths(steps);
        paths.update_index(paths.end_of_repeatable(19, loop), parallel);
        for (const BackPointers::Index last : {19, 20})
            CHECK(paths.visits(last, last - 2 * (loop - 1)) == 1);
        if (loop > 1) CHECK(paths.visits(20, 20 - 2 * (loop - 2)) == 0);
    }
}

template <class Kind>
void check_children_of_random_games(const Kind& features, int hidden) {
    Random random(2);
    const Geometry& geometry = features.geometry();
    const int head = 2 * hidden + WellNet::kUnits * (2 * hidden + 4 + 2) + 3 * 4;
    std::vector<std::uint8_t> weights(features.inputs() * hidden + head);
    for (auto& byte : weights) byte = static_cast<std::uint8_t>(random.below(9) - 4);
    // Input biases from 0 to a half, so that most units are not clipped.
    for (int unit = 0; unit < hidden; ++unit)
        weights[features.inputs() * hidden + 2 * unit + 1] = 0;
    const WellNet net(weights, features, hidden);
    std::set<Eval> distinct;
    for (int game = 0; game < 20; ++game) {
        Landing now{random_funnel(geometry, random), {}, 0, false};
        for (Landings children; !now.lost; now = children[random.below(children.size())]) {
            const auto piece = static_cast<Piece>(random.below(kPieces));
            find_landings(Surface(geometry, now.well), piece, children);
            std::vector<const Landing*> living;
            std::vector<Eval> alone;
            for (const Landing& child : children) {
                if (child.lost || random.below(4) == 0) continue;
                living.push_back(&child);
                alone.push_back(net.evaluate(geometry, child.well, nnue::kPortableKernels));
            }
            distinct.insert(alone.begin(), alone.end());
            for (const nnue::Kernels* kernels : nnue::available_kernels()) {
                std::vector<Eval> together(living.size());
                net.evaluate_children(geometry, now.well, living, *kernels, together.data());
                REQUIRE(together == alone);
            }
        }
    }
    CHECK(distinct.size() > 40);
}

TEST_CASE("a net gives children the same evals together as alone, with every kernel") {
    for (const auto& [geometry, hidden] :
         {std::pair(Geometry(5, 8), 32), {Geometry(10, 20), 64}, {Geometry(14, 30), 160}}) {
        const Patches patches(
            geometry,
            {{geometry.width, 1, 0, 8}, {3, 5, 0, 7}, {2, 2, 3, 4}, {geometry.width, 2, -4, 6}});
        check_children_of_random_games(patches, hidden);
        check_children_of_random_games(Windows(geometry), hidden);
    }
}

TEST_CASE("threads: backed-up labels are the same on any number of them") {
    Random random(1);
    for (const Geometry geometry : {Geometry(4, 6), Geometry(14, 30)}) {
        std::vector<Well> starts(8);
        for (Well& start : starts) start = random_funnel(geometry, random);
        const auto labels = [&](int threads) {
            const BeamSettings beam{.width = 5, .threads = threads, .quiescence = false};
            return back_up_beams(geometry, starts, beam, {.depth = 10});
        };
        CHECK(std::ranges::equal(labels(1), labels(3), {}, &Labelled::label, &Labelled::label));
    }
}

TEST_CASE("a damaged beam is refused or searched safely") {
    const Emulator game(Geometry(6, 12), true);
    const std::vector<std::uint8_t> whole = search(game, 1, 3);
    Random random(1);
    int refused = 0;
    for (int trial = 0; trial < 100; ++trial) {
        std::vector<std::uint8_t> bytes = whole;
        bytes[random.below(static_cast<int>(bytes.size()))] ^= 1 << random.below(7);
        Beam beam(game.geometry(), {.width = 10, .quiescence = false});
        beam.start(game);
        try {
            beam.restore(bytes);
            beam.advance();
        } catch (const InputError&) {
            ++refused;
        }
    }
    CHECK(refused > 0);
}

TEST_CASE("quiescence ranks a well by what its forced clears leave") {
    const Geometry geometry(6, 8);
    const auto well = [&](std::int64_t upper, std::int64_t lower) {
        return Well::from_rows(geometry, std::vector<std::int64_t>{0, 0, 0, 0, 0, 0, upper, lower});
    };
    const Evaluator evaluator;
    // A Z in the upper row's gap clears it, which opens the hole below.
    const Eval cleared = evaluator(geometry, well(0b000011, 0b011111));
    CHECK(cleared > evaluator(geometry, well(0b111001, 0b011111)));
    CHECK(quiescence_eval(evaluator, geometry, well(0b111001, 0b011111)) >= cleared);
    CHECK(quiescence_eval(evaluator, geometry, well(0, 0b000011)) ==
          evaluator(geometry, well(0, 0b000011)));
}

TEST_CASE("the published label is -1 for a doomed well, and between for one that dies later") {
    const Geometry geometry(10, 6);
    const std::vector<Well> wells{
        Well::from_rows(geometry, std::vector<std::int64_t>{0, 0, 0, 0, 0x155, 0x155}), Well{}};
    const BeamSettings beam{.width = 1, .quiescence = false};
    const auto labels = label_by_survival(geometry, wells, beam, 2);
    CHECK(labels[0] == -1);

    // Two rows hold three S pieces, so the empty well dies halfway through the second half.
    Beam greedy(geometry, beam);
    greedy.start(Well{});
    REQUIRE((greedy.advance() && greedy.advance()));
    const float best = static_cast<float>(greedy.leader().eval) / kEvalOne;
    REQUIRE((greedy.advance() && !greedy.advance()));
    CHECK(labels[1] == doctest::Approx((best - 1) / 2));
}

}  // namespace
}  // namespace pyengines::hatetris
