#include "games/chess/search/tactics.h"

#include "games/chess/search/evaluate.h"
#include "games/chess/search/ordered_moves.h"
#include "games/chess/see.h"

namespace pyengines {
namespace {

using namespace chess;

bool wins_or_trades(const Position& position, Move move) {
    return is_noisy(position, move) && (!is_promotion(move) || promoted_type(move) == kQueen) &&
           see_ge(position, move, 0);
}

/// The quiescence search of MCTS's leaves. Unlike `Pvs::qsearch` it has no TT or history to use,
/// keeps the chance of a draw, and stops within a few nodes.
class Quiescence {
public:
    Quiescence(TreeBoard<Position>& board, Evaluator<Position>& evaluator)
        : board_(board), evaluator_(evaluator) {}

    /// `known` may hold the legal moves, to save generating them.
    Value search(float alpha, float beta, const Position::MoveList* known = nullptr) {
        const bool in_check = board_.position().in_check();
        const bool exhausted = --budget_ <= 0;
        Value best = kMated;
        if (!in_check || exhausted) {
            best = evaluate(board_, evaluator_);
            if (best.score >= beta || exhausted) return best;
        }

        auto moves = candidates(in_check, known);
        for (int tried = 0; !moves.empty() && (tried < kEvasions || !in_check);) {
            const Move move = moves.pop_best();
            if (!in_check && !is_worth_trying(move, tried, known != nullptr)) continue;
            ++tried;
            board_.push(move);
            const Value reply = -search(-beta, -std::max(alpha, best.score));
            board_.pop();
            if (reply.score > best.score) best = reply;
            if (best.score >= beta || budget_ <= 0) break;
        }
        return best;
    }

private:
    static constexpr int kEvasions = 3;
    /// This search skips moves, so a mate that it runs into is only a hint.
    static constexpr Value kMated{-1.5F, 0};

    /// Evaluations are most of a playout's cost, so besides recaptures it tries only one capture.
    /// Below the leaf, that has to win something.
    bool is_worth_trying(Move move, int tried, bool is_leaf) {
        if (target(move) == target(board_.recent_move(0))) return true;
        return tried == 0 && (is_leaf || see_ge(board_.position(), move, 1));
    }

    OrderedMoves candidates(bool in_check, const Position::MoveList* known) {
        const Position& position = board_.position();
        Position::MoveList generated;
        if (known == nullptr && in_check) position.legal_moves(generated);
        if (known == nullptr && !in_check) position.captures(generated);
        OrderedMoves moves;
        const Bitboard prey = position.pieces_of(position.side() ^ 1);
        for (const Move move : known != nullptr ? *known : generated) {
            if (!(in_check | ((prey & bit(target(move))) != 0) | (move >> 12 >= kEnPassant)))
                continue;
            if (wins_or_trades(position, move)) {
                moves.add(move, 2 + capture_rank(position, move));
            } else if (in_check) {
                moves.add(move, int{see_ge(position, move, 0)});
            }
        }
        return moves;
    }

    TreeBoard<Position>& board_;
    Evaluator<Position>& evaluator_;
    int budget_ = 32;
};

}  // namespace

Proof Tactics<Position>::prove(Board& board, const Position::MoveList& legal) {
    const Position& position = board.position();
    if (is_king_and_pawn(position) && !pawn_wins(position)) return Proof::draw(0);

    const CheckFinder checks(position);
    for (const Move move : legal) {
        if (!checks.gives_check(move)) continue;
        Position after = position;
        after.make(move);
        if (!after.has_legal_move()) return Proof::win(1);
    }
    return {};
}

Value Tactics<Position>::value(Board& board, const Position::MoveList& legal,
                               Evaluator<Position>& evaluator) {
    return Quiescence(board, evaluator).search(-Proof::kWinScore, Proof::kWinScore, &legal);
}

bool Tactics<Position>::is_quiet(const Position& position, Move best) {
    return !position.in_check() && !wins_or_trades(position, best);
}

}  // namespace pyengines
