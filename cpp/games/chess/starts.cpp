// Where training games start.
#include <algorithm>
#include <cstdlib>

#include "games/chess/see.h"

namespace pyengines::chess {
namespace {

constexpr int kGreatestLead = 6;

Square any_of(Bitboard squares, Random& random) {
    for (int skipped = random.below(count(squares)); skipped > 0; --skipped) pop_lowest(squares);
    return lowest(squares);
}

/// Half of all men stand by their king if they can, as they do in a fortress.
Square place_near(Square king, Bitboard free, Random& random) {
    const Bitboard near = (king_attacks(king) | knight_attacks(king)) & free;
    return any_of(near && random.below(2) == 0 ? near : free, random);
}

}  // namespace

Position Position::training_start(Random& random, std::string_view /*variant*/) {
    std::vector<std::string> notes;
    if (random.below(8) != 0) return parse("", "", notes);

    std::string black = "rnbqkbnr";
    const auto is_valid = [&] {
        return (black.find('b') + black.rfind('b')) % 2 == 1 && black.find('r') < black.find('k') &&
               black.find('k') < black.rfind('r');
    };
    do {
        for (int last = 7; last > 0; --last) std::swap(black[last], black[random.below(last + 1)]);
    } while (!is_valid());
    std::string white = black;
    for (char& letter : white) letter = static_cast<char>(letter - 'a' + 'A');
    return parse(black + "/pppppppp/8/8/8/8/PPPPPPPP/" + white + " w KQkq", "chess960", notes);
}

Position Position::generated_ending(Random& random) {
    for (;;) {
        Position position;
        const int pawns = random.below(4);
        for (const int colour : {kWhite, kBlack}) {
            const Square king = any_of(~position.occupied(), random);
            position.put(make_piece(colour, kKing), king);
            const auto add = [&](PieceType type, Bitboard allowed) {
                position.put(make_piece(colour, type),
                             place_near(king, allowed & ~position.occupied(), random));
            };
            for (int left = pawns + random.below(4) - 2; left > 0; --left) {
                add(kPawn, ~(kRank1 | kRank8));
            }
            for (int left = (random.below(4) + 1) / 2; left > 0; --left) {
                add(static_cast<PieceType>(kKnight + random.below(4)), ~Bitboard{0});
            }
        }
        if (random.below(2) == 0) position.pass_turn();
        // The evaluation of a lone king does not ask the net.
        const auto is_fit = [&](int colour) {
            const Bitboard checkers =
                position.attackers(position.king(colour), position.occupied()) &
                position.pieces_of(colour ^ 1);
            return !checkers && several(position.pieces_of(colour));
        };
        const int lead = material(position, kWhite) - material(position, kBlack);
        if (is_fit(kWhite) && is_fit(kBlack) && std::abs(lead) <= kGreatestLead) return position;
    }
}

Position Position::start_at_odds(Random& random) {
    std::vector<std::string> notes;
    Position position = parse("", "", notes);
    const int giver = random.below(2);
    const int given = 1 + random.below(3);
    const int returned = random.below(given);
    for (int man = 0; man < given + returned; ++man) {
        const Bitboard men = position.pieces_of(man < given ? giver : giver ^ 1);
        position.remove(any_of(men & ~position.pieces(kKing), random));
    }
    position.set_castling_rooks(position.castling_rooks_ & position.pieces(kRook));
    return position;
}

}  // namespace pyengines::chess
