#include "games/chess/nnue/threat_inputs.h"

#include <algorithm>
#include <cstdlib>

#include "games/chess/nnue/attacks.h"

namespace pyengines::chess {
namespace {

// Where each table starts. The side to move has all of them, then the other side has; the balance
// comes last.
//   threat:      attacked piece x least attacker x least defender x defended twice x attacked twice
//   hanging:     how many pawns x minor pieces x major pieces can be won
//   escape:      piece x (not attacked, attacked, hanging) x its safe squares x how far it has come
//   shield:      whose piece alone covers the king x its type x attacked twice x pawn-defended
//   plans:       pieces that a safe pawn push attacks x a knight fork x a way to hit the queen
//   checks:      safe checks by knight x bishop x rook x queen (no queen, 0, 1, more)
//   pressure:    has a queen x attacks on the squares around the other king
//   weakness:    has a queen x weak squares around the other king x its flight squares
//   material:    knights x bishops x rooks x has a queen
//   lone bishop: the other side's bishop (none, same colour, opposite) x own pawns on its colour
//   faults:      pawns that no pawn can defend x doubled pawns x rooks with no own pawn on the file
//   passer:      rank x how free its path is x defended
//   race:        a passer's rank x the pieces against it x outruns the king x has a neighbour
//   escort:      a passer's rank x its king's distance from the square ahead
//   chase:       the same for the other king
//   balance:     the lead in queens x rooks x minor pieces x pawns
constexpr int kThreat = 0;
constexpr int kHanging = kThreat + 5 * 6 * 6 * 2 * 2;
constexpr int kEscape = kHanging + 3 * 3 * 3;
constexpr int kShield = kEscape + 4 * 3 * 4 * 3;
constexpr int kPlans = kShield + 2 * 6 * 2 * 2;
constexpr int kChecks = kPlans + 3 * 2 * 2;
constexpr int kPressure = kChecks + 2 * 2 * 2 * 4;
constexpr int kWeakness = kPressure + 2 * 12;
constexpr int kMaterial = kWeakness + 2 * 4 * 6;
constexpr int kLoneBishop = kMaterial + 3 * 3 * 3 * 2;
constexpr int kFaults = kLoneBishop + 3 * 7;
constexpr int kPasser = kFaults + 5 * 3 * 3;
constexpr int kRace = kPasser + 6 * 4 * 2;
constexpr int kEscort = kRace + 6 * 5 * 2 * 2;
constexpr int kChase = kEscort + 6 * 8;
constexpr int kPerSide = kChase + 6 * 8;
constexpr int kBalance = 2 * kPerSide;
// New tables go here, since stored nets depend on the numbers above.
constexpr int kEnd = kBalance + 3 * 3 * 5 * 7;
static_assert(kEnd == kThreatInputs);
// A pawn has at most five threat inputs and another piece two. A king has eight shields, and a side
// eight tables of its own.
static_assert(30 * 2 + 16 * 3 + 2 * (8 + 8) + 1 <= FeatureList::kCapacity);

int holds(Bitboard squares, Square square) { return static_cast<int>(squares >> square & 1); }
int any(Bitboard squares) { return int{squares != 0}; }
int up_to(int most, Bitboard squares) { return std::min(most, count(squares)); }

int distance(Square a, Square b) {
    return std::max(std::abs(file_of(a) - file_of(b)), std::abs(rank_of(a) - rank_of(b)));
}

template <int Colour>
Bitboard ahead_of(Bitboard squares) {
    for (const int step : {8, 16, 32}) {
        squares |= Colour == kWhite ? squares << step : squares >> step;
    }
    return advance(squares, Colour);
}

Bitboard files_of(Bitboard squares) {
    return squares | ahead_of<kWhite>(squares) | ahead_of<kBlack>(squares);
}

/// What both sides' threat inputs are made from.
struct ThreatInfo {
    explicit ThreatInfo(const Position& of)
        : position(of), attacks{Attacks(of, kWhite, reach), Attacks(of, kBlack, reach)} {}

    const Position& position;
    std::array<Bitboard, 64> reach;
    std::array<Attacks, 2> attacks;
};

template <int Us>
class SideThreats {
public:
    SideThreats(const ThreatInfo& info, int first, FeatureList& out)
        : position_(info.position),
          reach_(info.reach),
          ours_(info.attacks[Us]),
          theirs_(info.attacks[kThem]),
          first_(first + (Us == position_.side() ? 0 : kPerSide)),
          out_(out) {}

    void find() {
        threats();
        dangers();
        shields();
        plans();
        king_attack();
        material();
        pawn_faults();
        passers();
    }

private:
    static constexpr int kThem = Us ^ 1;

    void add(int threat_input) {
        out_.push_back(static_cast<std::uint16_t>(first_ + threat_input));
    }
    Bitboard own(PieceType type) const { return position_.pieces(Us, type); }

    Bitboard minors() const { return own(kKnight) | own(kBishop); }
    Bitboard majors() const { return own(kRook) | own(kQueen); }
    Bitboard their_pieces() const { return position_.pieces_of(kThem) & ~position_.pieces(kPawn); }
    static int rank(Square square) { return rank_of(square ^ (56 * Us)); }

    void threats() {
        for (Bitboard rest = position_.pieces_of(Us) & theirs_.once & ~own(kKing); rest;) {
            const Square square = pop_lowest(rest);
            const int victim = type_of(position_.piece_on(square));
            const int defender = ours_.least_attacker(square);
            const int pieces = (victim * 6 + theirs_.least_attacker(square)) * 6 + defender -
                               int{defender >= kBishop};
            add(kThreat + (pieces * 2 + holds(ours_.twice, square)) * 2 +
                holds(theirs_.twice, square));
        }
    }

    void dangers() {
        const Bitboard outnumbered = theirs_.twice & ~ours_.twice & ~ours_.by[kPawn];
        Bitboard hanging = theirs_.once & (~ours_.once | (outnumbered & own(kPawn)));
        const Bitboard barred = position_.pieces_of(Us) | (theirs_.once & ~ours_.twice);
        for (const PieceType type : {kKnight, kBishop, kRook, kQueen}) {
            hanging |= theirs_.by_lesser[type] & own(type);
        }
        add(kHanging + up_to(2, hanging & own(kPawn)) * 9 + up_to(2, hanging & minors()) * 3 +
            up_to(2, hanging & majors()));
        const Bitboard pieces = minors() | majors();
        Bitboard troubled = pieces & theirs_.once;
        for (Bitboard rest = pieces ^ troubled; rest;) {
            const Square square = pop_lowest(rest);
            troubled |= Bitboard{!several(safe_squares(square, barred))} << square;
        }
        for (Bitboard rest = troubled; rest;) {
            const Square square = pop_lowest(rest);
            const int type = type_of(position_.piece_on(square));
            const int safe = up_to(3, safe_squares(square, barred));
            const int danger = holds(theirs_.once, square) + holds(hanging, square);
            const int progress = int{rank(square) > 0} + int{rank(square) > 3};
            add(kEscape + (((type - kKnight) * 3 + danger) * 4 + safe) * 3 + progress);
        }
    }

    Bitboard safe_squares(Square piece, Bitboard barred) const {
        return reach_[piece] & ~(barred | theirs_.by_lesser[type_of(position_.piece_on(piece))]);
    }

    void shields() {
        for (Bitboard rest = position_.shields(Us); rest;) {
            const Square square = pop_lowest(rest);
            const Piece piece = position_.piece_on(square);
            add(kShield + ((colour_of(piece) ^ Us) * 6 + type_of(piece)) * 4 +
                holds(theirs_.twice, square) * 2 + holds(ours_.by[kPawn], square));
        }
    }

    void plans() {
        const Bitboard all = position_.occupied();
        Bitboard pushes = advance(own(kPawn), Us) & ~all;
        pushes |= advance(pushes & advance(advance(back_rank(Us), Us), Us), Us) & ~all;
        pushes &= ~theirs_.by[kPawn] & (ours_.once | ~theirs_.once);
        const int pushed = up_to(2, pawn_attacks(pushes, Us) & their_pieces());

        const Bitboard jumps = ours_.by[kKnight] & ~position_.pieces_of(Us) & ~theirs_.once;
        const Bitboard no_prey =
            position_.pieces(kKnight) | (position_.pieces(kBishop) & theirs_.once);
        Bitboard hits = 0;
        Bitboard forks = 0;
        for (Bitboard prey = jumps ? their_pieces() & ~no_prey : 0; prey;) {
            const Bitboard squares = knight_attacks(pop_lowest(prey)) & jumps;
            forks |= hits & squares;
            hits |= squares;
        }

        Bitboard at_queen = 0;
        for (Bitboard queens = position_.pieces(kThem, kQueen); queens;) {
            const Square queen = pop_lowest(queens);
            const Bitboard slides =
                (bishop_rays(queen) & ours_.by[kBishop]) | (rook_rays(queen) & ours_.by[kRook]);
            at_queen |= knight_attacks(queen) & jumps;
            at_queen |=
                slides & reach_[queen] & ours_.twice & ~theirs_.twice & ~position_.pieces_of(Us);
        }
        add(kPlans + pushed * 4 + any(forks) * 2 + any(at_queen));
    }

    void king_attack() {
        const Square king = position_.king(kThem);
        const Bitboard ring = theirs_.by[kKing];
        const Bitboard weak =
            ours_.once & ~theirs_.twice & (~theirs_.once | ring | theirs_.by[kQueen]);
        const Bitboard safe = ~position_.pieces_of(Us) & (~theirs_.once | (weak & ours_.twice));
        const Bitboard diagonal = bishop_attacks(king, position_.occupied()) & safe;
        const Bitboard straight = rook_attacks(king, position_.occupied()) & safe;
        const int queen = any(own(kQueen));
        add(kChecks + 16 * any(knight_attacks(king) & safe & ours_.by[kKnight]) +
            8 * any(diagonal & ours_.by[kBishop]) + 4 * any(straight & ours_.by[kRook]) + queen +
            up_to(2, (diagonal | straight) & ours_.by[kQueen]));
        add(kPressure + queen * 12 + std::min(11, ours_.pressure));
        const Bitboard flights = ring & ~ours_.once & ~position_.pieces_of(kThem);
        add(kWeakness + (queen * 4 + up_to(3, weak & ring)) * 6 + up_to(5, flights));
    }

    void material() {
        const Bitboard bishops = own(kBishop);
        const int light = up_to(2, own(kKnight)) * 3 + up_to(2, bishops);
        add(kMaterial + (light * 3 + up_to(2, own(kRook))) * 2 + any(own(kQueen)));
        if (count(bishops) != 1) return;
        const Bitboard shade = bishops & kDarkSquares ? kDarkSquares : ~kDarkSquares;
        const Bitboard rivals = position_.pieces(kThem, kBishop);
        add(kLoneBishop + (2 * any(rivals) - any(rivals & shade)) * 7 +
            up_to(6, own(kPawn) & shade));
    }

    void pawn_faults() {
        const Bitboard pawns = own(kPawn);
        const Bitboard level = west(pawns) | east(pawns);
        add(kFaults + up_to(4, pawns & ~level & ~ahead_of<Us>(level)) * 9 +
            up_to(2, pawns & ahead_of<Us>(pawns)) * 3 + up_to(2, own(kRook) & ~files_of(pawns)));
    }

    void passers() {
        const Bitboard span = ahead_of<kThem>(position_.pieces(kThem, kPawn));
        const Bitboard stopped = span | west(span) | east(span) | ahead_of<kThem>(own(kPawn));
        const Bitboard passed = own(kPawn) & ~stopped;
        for (Bitboard rest = passed; rest;) {
            const Square square = pop_lowest(rest);
            const Square next = square + pawn_step(Us);
            const int row = rank(square) - 1;
            add(kPasser + (row * 4 + freedom(square)) * 2 + holds(ours_.once, square));
            add(kRace + (row * 5 + opposition()) * 4 + int{outruns_king(square)} * 2 +
                any(king_attacks(square) & passed));
            add(kEscort + row * 8 + distance(next, position_.king(Us)));
            add(kChase + row * 8 + distance(next, position_.king(kThem)));
        }
    }

    /// 0 for no piece, 1 for a minor one, 2 for a rook, 3 for several, and 4 with a queen.
    int opposition() const {
        const Bitboard pieces = their_pieces() & ~position_.pieces(kKing);
        if (pieces & position_.pieces(kQueen)) return 4;
        return several(pieces) ? 3 : any(pieces) + any(pieces & position_.pieces(kRook));
    }

    bool outruns_king(Square pawn) const {
        const Square goal = file_of(pawn) + 56 * kThem;
        const int steps = distance(goal, position_.king(kThem)) - int{position_.side() == kThem};
        return steps > std::min(5, 7 - rank(pawn));
    }

    /// 0 if the pawn is blocked, 1 if its next step loses it, 2 if a later one is contested,
    /// else 3.
    int freedom(Square pawn) const {
        const Square next = pawn + pawn_step(Us);
        if (holds(position_.occupied(), next)) return 0;
        if (holds(theirs_.once & ~ours_.once, next)) return 1;
        return 3 - any(ahead_of<Us>(bit(pawn)) & (theirs_.once | position_.pieces_of(kThem)));
    }

    const Position& position_;
    const std::array<Bitboard, 64>& reach_;
    const Attacks& ours_;
    const Attacks& theirs_;
    int first_;
    FeatureList& out_;
};

int balance(const Position& position) {
    const Bitboard ours = position.pieces_of(position.side());
    const auto lead = [&](Bitboard pieces, int most) {
        return most + std::clamp(count(pieces & ours) - count(pieces & ~ours), -most, most);
    };
    const int majors = lead(position.pieces(kQueen), 1) * 3 + lead(position.pieces(kRook), 1);
    const int minors = lead(position.pieces(kKnight) | position.pieces(kBishop), 2);
    return (majors * 5 + minors) * 7 + lead(position.pieces(kPawn), 3);
}

}  // namespace

void find_threat_inputs(const Position& position, int first, FeatureList& out) {
    const ThreatInfo info(position);
    SideThreats<kWhite>(info, first, out).find();
    SideThreats<kBlack>(info, first, out).find();
    out.push_back(static_cast<std::uint16_t>(first + kBalance + balance(position)));
}

}  // namespace pyengines::chess
