#pragma once

#include "games/chess/nnue/features.h"
#include "games/chess/search/history.h"
#include "games/chess/search/margins.h"
#include "games/chess/search/ordered_moves.h"
#include "nnue/evaluator.h"

namespace pyengines::chess {

/// From 0 to 32,767: by the most valuable victim (MVV), and by capture history.
inline int noisy_rank(const Position& position, MoveHistory& history, Move move) {
    const int prize = kPieceValue[position.captured_type(move)] + (is_promotion(move) ? 8 : 0);
    return 4096 + 700 * prize + history.of_noisy(move) / 4;
}

/// A node's working lists. On the stack, those of a deep line would overflow a thread's 512 KiB on
/// macOS.
struct MoveLists {
    Position::MoveList legal;
    Position::MoveList quiet;
    Position::MoveList bad_noisy;
    OrderedMoves ordered;
    PerMove<Position, float> logits;
};

/// Hands out a node's moves: the TT move, noisy ones that lose nothing, quiet ones, and the
/// other noisy ones. Each group is ranked only if it is reached.
class MovePicker {
public:
    /// Without a `policy`, quiet moves go by their history scores alone. `tt_move` may be any move.
    MovePicker(TreeBoard<Position>& board, MoveLists& lists, MoveHistory& history,
               const Margins& margins, Evaluator<Position>* policy, Move tt_move, Move killer)
        : board_(board),
          lists_(lists),
          history_(history),
          margins_(margins),
          policy_(policy),
          tt_move_(tt_move),
          killer_(killer) {
        board.position().legal_moves(lists.legal);
        lists.quiet.clear();
        lists.bad_noisy.clear();
        lists.ordered.clear();
    }

    bool has_legal_move() const { return !lists_.legal.empty(); }
    void skip_quiet_moves() { skips_quiet_ = true; }

    /// kNoMove after the last.
    Move next() {
        const Position& position = board_.position();
        logit_ = 0;
        switch (stage_) {
            case Stage::kTtMove:
                stage_ = Stage::kRankNoisy;
                if (tt_move_ != kNoMove && lists_.legal.contains(tt_move_)) return tt_move_;
                [[fallthrough]];
            case Stage::kRankNoisy:
                rank_noisy(position);
                stage_ = Stage::kGoodNoisy;
                [[fallthrough]];
            case Stage::kGoodNoisy:
                while (!lists_.ordered.empty()) {
                    const Move move = lists_.ordered.pop_best();
                    if (see_ge(position, move, 0)) return move;
                    lists_.bad_noisy.push_back(move);
                }
                if (!skips_quiet_ && !lists_.quiet.empty()) rank_quiet();
                stage_ = Stage::kQuiet;
                [[fallthrough]];
            case Stage::kQuiet:
                if (!skips_quiet_ && !lists_.ordered.empty()) return pop_quiet();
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

    void rank_noisy(const Position& position) {
        for (const Move move : lists_.legal) {
            if (move == tt_move_) continue;
            if (is_noisy(position, move)) {
                lists_.ordered.add(move, noisy_rank(position, history_, move));
            } else {
                lists_.quiet.push_back(move);
            }
        }
    }

    /// What is ordered is each move's index, so that its logit can be found.
    void rank_quiet() {
        const std::span logits = std::span(lists_.logits).first(lists_.quiet.size());
        if (policy_ != nullptr) {
            policy_->policy(board_, lists_.quiet, logits.data());
            const float usual = std::ranges::max(logits) + kUsualLogit;
            for (float& logit : logits) logit = std::max(logit - usual, kLeastLogit - kUsualLogit);
        }
        for (int i = 0; i < lists_.quiet.size(); ++i) {
            int score = history_.of_quiet(lists_.quiet[i]) +
                        (lists_.quiet[i] == killer_ ? margins_.killer_bonus : 0);
            if (policy_ != nullptr)
                score +=
                    static_cast<int>(logits[i] * static_cast<float>(margins_.history_per_logit));
            lists_.ordered.add(static_cast<Move>(i), 32'768 + score / 8);
        }
    }

    Move pop_quiet() {
        const int index = lists_.ordered.pop_best();
        if (policy_ != nullptr) logit_ = lists_.logits[index];
        return lists_.quiet[index];
    }

    TreeBoard<Position>& board_;
    MoveLists& lists_;
    MoveHistory& history_;
    const Margins& margins_;
    Evaluator<Position>* policy_;
    Move tt_move_;
    Move killer_;
    Stage stage_ = Stage::kTtMove;
    bool skips_quiet_ = false;
    int bad_noisy_given_ = 0;
    float logit_ = 0;
};

}  // namespace pyengines::chess
