#include "games/chess/nnue/features.h"

#include "games/chess/see.h"

namespace pyengines {
namespace {

using namespace chess;

// A move has one move feature from each of three tables:
//   force:  mover (6 pieces, queening, underpromotion, castling) x victim x exchange x check
//   escape: piece x its danger x safe arrival x worst danger to the other pieces x capture
//   threat: piece x best piece newly threatened x safe arrival x fork
constexpr int kEscapeFeatures = 9 * 6 * 3 * 2;
constexpr int kThreatFeatures = kEscapeFeatures + 6 * 3 * 2 * 3 * 2;
static_assert(kThreatFeatures + 6 * 6 * 2 * 2 == Features<Position>::kShape.move_features);

constexpr int kNoVictim = 5;

/// Who attacks what, worked out once for all the moves of a position.
class AttackInfo {
public:
    explicit AttackInfo(const Position& position) : position_(position) {
        const int us = position.side();
        const int them = us ^ 1;
        const Bitboard all = position.occupied();
        covered_ = pawn_attacks(position.pieces(them, kPawn), them);
        covered_by_lesser_[kKnight] = covered_by_lesser_[kBishop] = covered_;
        covered_by_lesser_[kRook] = covered_ |=
            attacks_of(them, kKnight) | attacks_of(them, kBishop);
        covered_by_lesser_[kQueen] = covered_ |= attacks_of(them, kRook);
        covered_ |= attacks_of(them, kQueen) | king_attacks(position.king(them));
        sliders_ =
            position.pieces_of(them) & (position.diagonal_sliders() | position.straight_sliders());

        hanging_ = covered_ & ~position.attacked_by(us, all);
        for (const PieceType type : {kKnight, kBishop, kRook, kQueen}) {
            hanging_ |= covered_by_lesser_[type] & position.pieces(type);
        }
        hanging_ &= position.pieces_of(us);
        const Bitboard loose = ~covered_;
        const Bitboard prey = position.pieces_of(them) & ~position.pieces(kKing);
        worth_attacking_[kPawn] = prey & (loose | ~position.pieces(kPawn));
        worth_attacking_[kKnight] = prey & (loose | position.straight_sliders());
        worth_attacking_[kBishop] = worth_attacking_[kKnight];
        worth_attacking_[kRook] = prey & (loose | position.pieces(kQueen));
        worth_attacking_[kQueen] = worth_attacking_[kKing] = prey & loose;
    }

    /// 0 if the move loses material on its square, 1 if it breaks even, 2 if it wins some.
    int exchange(Move move, PieceType type, bool captures) const {
        const Square from = origin(move);
        const Square to = target(move);
        const bool gains = captures | is_promotion(move);
        const Bitboard from_behind = (line_through(from, to) & sliders_) != 0 ? bit(from) : 0;
        const bool contested = ((covered_ & (bit(to) | from_behind)) != 0) & (type != kKing);
        const bool given_away = ((covered_by_lesser_[type] & bit(to)) != 0) & !gains;
        // Most moves need no exchange played out, and one branch is cheaper than four.
        if (!contested | given_away) return 1 + int{gains} - int{given_away};
        return gains && see_ge(position_, move, 1) ? 2 : int{see_ge(position_, move, 0)};
    }

    int escape_feature(PieceType type, Square from, int safe, bool captures) const {
        const int danger = (covered_ >> from & 1) + (hanging_ >> from & 1);
        const Bitboard others = hanging_ & ~bit(from);
        const int left_hanging = others & ~position_.pieces(kPawn) ? 2 : int{others != 0};
        return (((type * 3 + danger) * 2 + safe) * 3 + left_hanging) * 2 + int{captures};
    }

    int threat_feature(PieceType type, Square from, Square to, int safe) const {
        Bitboard attacks = pawn_attacks(bit(to), position_.side());
        if (type != kPawn) attacks = piece_attacks(type, to, position_.occupied() ^ bit(from));
        const Bitboard threatened = attacks & worth_attacking_[type];
        unsigned victims = 0;
        for (const PieceType victim : {kPawn, kKnight, kBishop, kRook, kQueen}) {
            victims |= unsigned{(threatened & position_.pieces(victim)) != 0} << victim;
        }
        const int best = std::bit_width(victims | unsigned{victims == 0} << kNoVictim) - 1;
        const Bitboard king = attacks & position_.pieces(position_.side() ^ 1, kKing);
        return ((type * 6 + best) * 2 + safe) * 2 + int{several(threatened | king)};
    }

private:
    Bitboard attacks_of(int colour, PieceType type) const {
        Bitboard attacks = 0;
        for (Bitboard rest = position_.pieces(colour, type); rest;) {
            attacks |= piece_attacks(type, pop_lowest(rest), position_.occupied());
        }
        return attacks;
    }

    const Position& position_;
    Bitboard covered_ = 0;  // squares that the opponent attacks
    std::array<Bitboard, 6> covered_by_lesser_{};
    Bitboard sliders_ = 0;
    Bitboard hanging_ = 0;
    std::array<Bitboard, 6> worth_attacking_{};
};

int mover_class(Move move, PieceType type) {
    if (is_castling(move)) return 8;
    if (is_promotion(move)) return promoted_type(move) == kQueen ? 6 : 7;
    return type;
}

std::uint16_t narrow(int index) { return static_cast<std::uint16_t>(index); }

}  // namespace

void Features<Position>::describe(const Position& position, const Position::MoveList& moves,
                                  PolicyIndices* out) {
    const int flip = orientation(position, position.side());
    const AttackInfo attack_info(position);
    const CheckFinder checks(position);
    for (const Move move : moves) {
        const Square from = origin(move);
        const Square to = target(move);
        const PieceType type = type_of(position.piece_on(from));
        const int victim = std::min<int>(position.captured_type(move), kNoVictim);
        const bool captures = victim != kNoVictim;
        const int exchange = attack_info.exchange(move, type, captures);
        const int safe = int{exchange > 0};
        const int force = ((mover_class(move, type) * 6 + victim) * 3 + exchange) * 2 +
                          int{checks.gives_check(move)};
        *out++ = {
            {narrow(64 * type + (from ^ flip)), narrow(64 * (6 + 6 * safe + type) + (to ^ flip))},
            {narrow(force),
             narrow(kEscapeFeatures + attack_info.escape_feature(type, from, safe, captures)),
             narrow(kThreatFeatures + attack_info.threat_feature(type, from, to, safe))}};
    }
}

/// Material, with a little for mobility and advanced pawns so that quiet moves differ.
Value Features<Position>::builtin_value(const Position& position) {
    int centipawns = 0;
    for (const int colour : {kWhite, kBlack}) {
        int total = 100 * material(position, colour) +
                    4 * count(position.attacked_by(colour, position.occupied()));
        for (Bitboard pawns = position.pieces(colour, kPawn); pawns;) {
            const int rank = rank_of(pop_lowest(pawns) ^ (56 * colour));
            total += rank * rank;
        }
        centipawns += colour == position.side() ? total : -total;
    }
    const float lead = static_cast<float>(centipawns) / 250;
    return Value::from_logits(lead, 0, -lead);
}

float Features<Position>::builtin_logit(const PolicyIndices& move) {
    const int force = move.move_features[0];
    const bool captures = force / 6 % 6 != kNoVictim;
    const int exchange = force / 2 % 3;
    return static_cast<float>(2 * exchange + int{captures} + force % 2);
}

}  // namespace pyengines
