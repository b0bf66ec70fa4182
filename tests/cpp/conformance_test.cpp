// What every registered game must do.
#include <ranges>

#include "fixtures.h"
#include "training/examples.h"
#include "training/self_play.h"

namespace pyengines {
namespace {

/// Slow checks only sample a position with more.
constexpr int kManyMoves = 64;

template <Game G>
std::vector<Move> sorted_moves(const G& position, int symmetry = 0, bool candidates = false) {
    typename G::MoveList legal;
    candidates ? void(list_candidates(position, legal)) : position.legal_moves(legal);
    std::vector<Move> moves;
    for (const Move move : legal) moves.push_back(position.transformed_move(move, symmetry));
    std::ranges::sort(moves);
    return moves;
}

TEST_CASE("undo restores everything") {
    for_each_game([]<class G>(std::type_identity<G>) {
        wander<G>(20, [](TreeBoard<G>& board, Random&) {
            G position = board.position();
            for (const Move move : board.candidates()) {
                const auto delta = position.make(move);
                REQUIRE(position.key() != board.position().key());
                position.undo(delta);
                REQUIRE(position == board.position());
            }
        });
    });
}

TEST_CASE(
    "a position read from its text or packed form has the incremental key and the same moves") {
    for_each_game([]<class G>(std::type_identity<G>) {
        wander<G>(40, [](TreeBoard<G>& board, Random&) {
            const G& position = board.position();
            const G unpacked = G::unpack(position.pack());
            std::vector<std::string> notes;
            for (const G& fresh : {unpacked, G::parse(unpacked.text(), "", notes)}) {
                REQUIRE(fresh.key() == board.key_at(board.ply()));
                REQUIRE(fresh.search_key() == board.search_key());
                REQUIRE(sorted_moves(fresh) == sorted_moves(position));
            }
            REQUIRE(notes.empty());
        });
    });
}

TEST_CASE("every move reads back from its text") {
    for_each_game([]<class G>(std::type_identity<G>) {
        wander<G>(3, [](TreeBoard<G>& board, Random&) {
            for (const Move move : board.legal_moves()) {
                REQUIRE(board.position().parse_move(board.position().format_move(move)) == move);
            }
        });
    });
}

TEST_CASE("a symmetry maps legal moves and candidates to their like") {
    for_each_game([]<class G>(std::type_identity<G>) {
        wander<G>(40, [](TreeBoard<G>& board, Random& random) {
            const int symmetry = random.below(G::kSymmetries);
            const G& position = board.position();
            for (const bool candidates : {false, true}) {
                REQUIRE(sorted_moves(position.transformed(symmetry), 0, candidates) ==
                        sorted_moves(position, symmetry, candidates));
            }
        });
    });
}

template <Game G>
void require_same_outputs(Evaluator<G>& tested, TreeBoard<G>& board, Evaluator<G>& trusted,
                          TreeBoard<G>& same) {
    const auto legal = board.legal_moves();
    PerMove<G, float> logits{};
    PerMove<G, float> expected{};
    tested.policy(board, legal, logits.data());
    trusted.policy(same, legal, expected.data());
    REQUIRE(logits == expected);
    REQUIRE(tested.value(board).score == trusted.value(same).score);
}

TEST_CASE("an evaluator that follows the moves equals a fresh one, however many it skipped") {
    for_each_game([]<class G>(std::type_identity<G>) {
        for (const bool has_mixing : {false, true}) {
            const Player player = random_player<G>(64, 200, has_mixing);
            const auto following = player.make_evaluator<G>();
            wander<G>(40, [&](TreeBoard<G>& board, Random& random) {
                if (random.below(4) != 0) return;
                TreeBoard<G> fresh(board.position());
                require_same_outputs(*following, board, *player.make_evaluator<G>(), fresh);
            });
            if (!HasCells<G>) break;
        }
    });
}

TEST_CASE("every kernel gives identical outputs, even where sums wrap") {
    for_each_game([]<class G>(std::type_identity<G>) {
        for (const auto& [hidden, largest] : {std::pair(32, 200), {288, 100}, {256, 32'767}}) {
            Player player = random_player<G>(hidden, largest);
            player.kernels = &nnue::kPortableKernels;
            const auto portable = player.make_evaluator<G>();
            for (const nnue::Kernels* kernels : nnue::available_kernels()) {
                player.kernels = kernels;
                const auto tested = player.make_evaluator<G>();
                wander<G>(1, [&](TreeBoard<G>& board, Random&) {
                    require_same_outputs(*tested, board, *portable, board);
                });
            }
        }
    });
}

TEST_CASE("features stay within the game's shape") {
    for_each_game([]<class G>(std::type_identity<G>) {
        wander<G>(20, [](TreeBoard<G>& board, Random&) {
            constexpr FeatureShape kShape = Features<G>::kShape;
            Batch batch;
            batch.add(board.position(), board.legal_moves());
            REQUIRE(batch.buckets[0] < kShape.buckets);
            REQUIRE(std::ranges::all_of(batch.inputs,
                                        [&](int input) { return input < kShape.inputs(); }));
            const int cells = static_cast<int>(batch.inputs.size()) / (nnue::kInputsPerCell + 1);
            const int outputs = kShape.has_cells ? std::max(2, cells) : kShape.move_outputs();
            bool within = true;
            for (std::size_t i = 0; i < batch.moves.size(); ++i) {
                within &=
                    batch.moves[i] < (i % Batch::kMoveColumns < 2 ? outputs : kShape.move_features);
            }
            REQUIRE(within);
        });
    });
}

TEST_CASE("the tactics' wins and losses agree with a full search") {
    for_each_game([]<class G>(std::type_identity<G>) {
        int proofs = 0;
        wander<G>(20, [&](TreeBoard<G>& board, Random& random) {
            const auto legal = board.legal_moves();
            if (legal.empty() || (legal.size() > kManyMoves && random.below(40) != 0)) return;
            const Proof proof = Tactics<G>::prove(board, legal);
            REQUIRE((proof == Proof::win(1)) == is_forced(board, true, 1));
            if (proof.is_loss() && proof.plies() <= 2)
                REQUIRE(is_forced(board, false, proof.plies()));
            proofs += int{proof.is_win()};
        });
        CHECK(proofs > 10);
    });
}

TEST_CASE("self-play's records load as examples, and damaged ones are refused or harmless") {
    for_each_game([]<class G>(std::type_identity<G>) {
        const std::atomic<bool> cancel = false;
        const SelfPlaySettings settings{.search = {.playouts = 16},
                                        .alpha_beta_share = HasAlphaBeta<G> ? 0.5F : 0,
                                        .nodes = 50,
                                        .ending_share = 0.3F,
                                        .odds_share = 0.3F};
        const PlayedGames games = SelfPlay<G>({}, settings, 1).play(600, cancel);
        const auto reader = RecordReader::for_game(std::string(G::kName));
        const auto load = [&](const std::vector<std::uint8_t>& records) {
            Examples examples;
            const RecordIndex index = reader->index(records.data(), records.size());
            std::vector<const std::uint8_t*> each(index.held_out.size());
            for (std::size_t i = 0; i < each.size(); ++i) each[i] = &records[index.starts[i]];
            reader->read(each, 1, examples);
            return examples;
        };
        const Examples examples = load(games.records);
        CHECK(examples.batch.size() == games.positions);
        CHECK(std::accumulate(examples.policy.begin(), examples.policy.end(), 0.0) ==
              doctest::Approx(games.positions));

        Random random(3);
        int refused = 0;
        for (int trial = 0; trial < 200; ++trial) {
            auto damaged = games.records;
            damaged[random.below(400)] ^= 1 << random.below(8);
            try {
                load(damaged);
            } catch (const InputError&) {
                ++refused;
            }
        }
        CHECK(refused > 20);
    });
}

TEST_CASE("mangled text is refused, or gives a position that can be played") {
    for_each_game([]<class G>(std::type_identity<G>) {
        int accepted = 0;
        wander<G>(20, [&](TreeBoard<G>& board, Random& random) {
            std::string text = board.position().text();
            const int size = static_cast<int>(text.size());
            text[random.below(size)] = text[random.below(size)];
            if (random.below(4) == 0) text[random.below(size)] = static_cast<char>(random.next());
            try {
                TreeBoard<G> mangled = board_from<G>(text);
                const auto moves = mangled.legal_moves();
                for (const Move move :
                     moves | std::views::take(moves.size() > kManyMoves ? 3 : kManyMoves)) {
                    mangled.push(move);
                    REQUIRE_NOTHROW(G::unpack(mangled.position().pack()));
                    mangled.pop();
                }
                ++accepted;
            } catch (const InputError& error) {
                REQUIRE(std::string_view(error.what()).size() > 10);
            }
        });
        CHECK(accepted > 100);
    });
}

}  // namespace
}  // namespace pyengines
