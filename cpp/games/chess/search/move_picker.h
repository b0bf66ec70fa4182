#pragma once

#include "games/chess/nnue/features.h"
#include "games/chess/search/history.h"
#include "games/chess/search/margins.h"
#include "games/chess/search/ordered_moves.h"
#include "nnue/evaluator.h"
#include "search/alphabeta/transposition_table.h"

namespace pyengines::chess {

/// From 0 to 32,767: by the most valuable victim (MVV), and by capture history.
inline int noisy_rank(const Position& position, MoveHistory& history, Move move) {
    const int prize = kPieceValue[position.captured_type(move)] + (is_promotion(move) ? 8 : 0);
    return 4096 + 700 * prize + history.of_noisy(move) / 4;
}

/// A node's working lists. On the stack, those of a deep line would overflow a thread's 512 KiB on
/// macOS.
struct MoveLists {
    Position::MoveList generated;
    Position::MoveList bad_noisy;
    OrderedMoves noisy;
    OrderedIndices quiet;
    PerMove<Position, float> logits;
};

/// Hands out a node's moves: the TT move, noisy ones that lose nothing, quiet ones, and the
/// other noisy ones. Each group is generated only if it is reached.
///
/// A TT entry takes about a node's time to arrive, so each move's is asked for a move ahead.
class MovePicker {
public:
    /// What all of a thread's nodes share.
    struct Context {
        TreeBoard<Position>& board;
        const alphabeta::TranspositionTable& table;
        const Margins& margins;
    };

    /// Without a `policy`, quiet moves go by their history scores alone. `tt_move` may be any move.
    MovePicker(Context context, MoveLists& lists, MoveHistory& history, Evaluator<Position>* policy,
               Move tt_move, Move killer)
        : context_(context),
          position_(context.board.position()),
          lists_(lists),
          history_(history),
          policy_(policy),
          tt_move_(tt_move),
          killer_(killer) {}

    void skip_quiet_moves() { skips_quiet_ = true; }

    /// kNoMove after the last.
    Move next() {
        switch (stage_) {
            case Stage::kTtMove:
                stage_ = Stage::kRankNoisy;
                if (tt_move_ != kNoMove && position_.is_legal(tt_move_)) return tt_move_;
                [[fallthrough]];
            case Stage::kRankNoisy:
                rank_noisy();
                stage_ = Stage::kGoodNoisy;
                [[fallthrough]];
            case Stage::kGoodNoisy:
                while (!lists_.noisy.empty()) {
                    const Move move = lists_.noisy.pop_best();
                    if (see_ge(position_, move, 0)) return move;
                    lists_.bad_noisy.push_back(move);
                }
                if (!skips_quiet_) rank_quiet();
                stage_ = Stage::kQuiet;
                [[fallthrough]];
            case Stage::kQuiet:
                if (!skips_quiet_ && upcoming_ != OrderedIndices::kNone) return pop_quiet();
                logit_ = 0;
                stage_ = Stage::kBadNoisy;
                [[fallthrough]];
            case Stage::kBadNoisy: break;
        }
        return bad_noisy_given_ < lists_.bad_noisy.size() ? lists_.bad_noisy[bad_noisy_given_++]
                                                          : kNoMove;
    }

    /// Whether the last move loses material by exchange.
    bool gave_bad_noisy() const { return stage_ == Stage::kBadNoisy; }
    /// How far the policy puts the last move above a usual one; 0 if it was not asked.
    float logit() const { return logit_; }

private:
    enum class Stage : std::uint8_t { kTtMove, kRankNoisy, kGoodNoisy, kQuiet, kBadNoisy };

    /// From the likeliest quiet move's logit.
    static constexpr float kUsualLogit = -2.5F;
    static constexpr float kLeastLogit = -8;

    void prefetch(Move move) const {
        context_.table.prefetch(position_.likely_search_key_after(move));
    }

    void rank_noisy() {
        lists_.noisy.clear();
        lists_.bad_noisy.clear();
        position_.captures(lists_.generated);
        for (const Move move : lists_.generated) {
            if (move == tt_move_) continue;
            prefetch(move);
            lists_.noisy.add(move, noisy_rank(position_, history_, move));
        }
    }

    void rank_quiet() {
        Position::MoveList& moves = lists_.generated;
        position_.quiet_moves(moves, history_.threats());
        if (tt_move_ != kNoMove) moves.remove(tt_move_);
        if (policy_ != nullptr && !moves.empty()) ask_policy(moves);
        const Margins& margins = context_.margins;
        const auto per_logit = static_cast<float>(margins.history_per_logit);
        lists_.quiet.fill(moves.size(), [&](int i) {
            return history_.of_quiet(moves[i]) + int{moves[i] == killer_} * margins.killer_bonus +
                   (policy_ != nullptr ? static_cast<int>(lists_.logits[i] * per_logit) : 0);
        });
        look_ahead();
    }

    void ask_policy(const Position::MoveList& moves) {
        const std::span logits = std::span(lists_.logits).first(moves.size());
        policy_->policy(context_.board, moves, logits.data());
        const float usual = std::ranges::max(logits) + kUsualLogit;
        for (float& logit : logits) logit = std::max(logit - usual, kLeastLogit - kUsualLogit);
    }

    void look_ahead() {
        upcoming_ = lists_.quiet.pop_best();
        if (upcoming_ != OrderedIndices::kNone) prefetch(lists_.generated[upcoming_]);
    }

    Move pop_quiet() {
        const int index = upcoming_;
        look_ahead();
        if (policy_ != nullptr) logit_ = lists_.logits[index];
        return lists_.generated[index];
    }

    Context context_;
    const Position& position_;
    MoveLists& lists_;
    MoveHistory& history_;
    Evaluator<Position>* policy_;
    Move tt_move_;
    Move killer_;
    Stage stage_ = Stage::kTtMove;
    bool skips_quiet_ = false;
    int upcoming_ = OrderedIndices::kNone;
    int bad_noisy_given_ = 0;
    float logit_ = 0;
};

}  // namespace pyengines::chess
