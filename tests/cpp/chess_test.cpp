#include "fixtures.h"
#include "games/chess/search/evaluate.h"
#include "games/chess/search/mate_solver.h"
#include "games/chess/see.h"

namespace pyengines::chess {
namespace {

TEST_CASE("checks and captures are found without making the move") {
    wander<Position>(40, [](TreeBoard<Position>& board, Random&) {
        const Position position = board.position();
        const CheckFinder finder(position);
        Position::MoveList captures;
        position.captures(captures);
        REQUIRE(position.has_legal_move() == !board.legal_moves().empty());
        for (const Move move : board.legal_moves()) {
            Position after = position;
            after.make(move);
            REQUIRE(finder.gives_check(move) == after.in_check());
            const bool takes = count(after.occupied()) < count(position.occupied());
            REQUIRE(captures.contains(move) ==
                    (is_promotion(move) ? promoted_type(move) == kQueen : takes));
        }
    });
}

TEST_CASE("a mate is as short at any halfmove clock, whatever earlier searches stored") {
    MateSolver solver;
    const auto plies = [&](const std::string& placement, int clock) {
        auto board = board_from<Position>(placement + " w - - " + std::to_string(clock) + " 80");
        board.mark_root();
        const auto legal = board.legal_moves();
        solver.start(board, {legal.begin(), legal.end()});
        solver.limit_plies(7);
        while (!solver.finished()) solver.advance(10'000);
        return solver.plies();
    };
    // Both are mates in three, by Stockfish.
    for (const char* placement : {"7k/8/8/4K3/8/8/8/R7", "8/7k/8/4K3/8/8/8/1R6"}) {
        for (const int clock : {0, 9, 11, 13, 15, 16, 27, 29, 31, 59, 61, 63, 90}) {
            CAPTURE(clock);
            CHECK(plies(placement, clock) == 5);
        }
    }
}

TEST_CASE("an exchange counts recaptures and pieces behind pieces") {
    const auto gain = [](std::string_view fen, std::string_view move) {
        auto board = board_from<Position>(fen);
        int pawns = -20;
        while (see_ge(board.position(), board.position().parse_move(move), pawns + 1)) ++pawns;
        return pawns;
    };
    CHECK(gain("4k3/8/8/3p4/8/8/3R4/4K3 w", "d2d5") == 1);
    CHECK(gain("4k3/8/4p3/3p4/8/8/3R4/4K3 w", "d2d5") == 1 - 5);
    CHECK(gain("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "d2d5") == 1);
    CHECK(gain("8/8/4k3/3p4/8/8/3R4/3RK3 w", "d2d5") == 1);
    CHECK(gain("r3k3/1P6/8/8/8/8/8/4K3 w", "b7a8q") == 5 + 8);
}

TEST_CASE("the two stages of moves, and the test of one move, agree with the list of them all") {
    wander<Position>(4, [&](TreeBoard<Position>& board, Random& random) {
        const Position& position = board.position();
        const Position::MoveList legal = board.legal_moves();
        Position::MoveList noisy;
        Position::MoveList quiet;
        position.captures(noisy);
        position.quiet_moves(quiet, position.threats());
        REQUIRE(noisy.size() + quiet.size() == legal.size());
        for (const Move move : legal) {
            REQUIRE(noisy.contains(move) != quiet.contains(move));
            REQUIRE(position.is_legal(move));
        }
        const auto from = static_cast<Square>(random.below(64));
        for (Square to = 0; to < 64; ++to) {
            REQUIRE(position.is_legal(make_move(from, to)) == legal.contains(make_move(from, to)));
        }
    });
}

TEST_CASE("king and pawn against king has the published number of wins") {
    // 124,960 of the 163,328 positions with White to move, and 97,604 of 168,024 with Black.
    std::array<int, 2> wins{};
    for (int squares = 0; squares < 48 * 64 * 64; ++squares) {
        const std::array<Square, 3> at{8 + squares / 4096, squares / 64 % 64, squares % 64};
        const Bitboard occupied = bit(at[0]) | bit(at[1]) | bit(at[2]);
        if (count(occupied) < 3 || (king_attacks(at[1]) & bit(at[2]))) continue;
        const std::array<Piece, 3> pieces{make_piece(kWhite, kPawn), make_piece(kWhite, kKing),
                                          make_piece(kBlack, kKing)};
        Position::Packed packed{};
        std::memcpy(packed.data(), &occupied, sizeof occupied);
        for (int i = 0; i < 3; ++i) {
            const int index = count(occupied & (bit(at[i]) - 1));
            packed[8 + index / 2] |= pieces[i] << (index % 2 * 4);
        }
        packed[25] = 64;
        for (const int side : {kWhite, kBlack}) {
            if (side == kWhite && (pawn_attacks(bit(at[0]), kWhite) & bit(at[2]))) continue;
            packed[24] = static_cast<std::uint8_t>(side);
            wins[side] += int{pawn_wins(Position::unpack(packed))};
        }
    }
    CHECK(wins[kWhite] == 124'960);
    CHECK(wins[kBlack] == 97'604);
}

}  // namespace
}  // namespace pyengines::chess
