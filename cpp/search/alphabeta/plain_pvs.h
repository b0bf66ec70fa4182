#pragma once

#include <memory>

#include "search/alphabeta/history.h"
#include "search/alphabeta/pvs_base.h"
#include "search/player.h"

namespace pyengines::alphabeta {

/// A principal variation search for any game: the transposition table and history order its moves,
/// and nothing is pruned or reduced. A game starts with it, and later brings its own.
template <Game G>
class PlainPvs : public PvsBase<G> {
public:
    PlainPvs(TranspositionTable& table, Evaluator<G>& evaluator, const Player& /*player*/)
        : PvsBase<G>(table, evaluator) {}

    static MarginsByName default_margins() { return {}; }

    void clear() { history_ = std::make_unique<History>(); }
    void new_search() {}
    Value evaluate() { return this->evaluator().value(this->board()); }
    static int aspiration_window() { return 30; }

    RootResult search_root_move(Move move, int move_count, int alpha, int beta, int depth) {
        return {search_move(move, move_count, alpha, beta, depth), pvs_[1]};
    }

private:
    /// By side and move.
    using History = std::array<std::array<HistoryScore, kNoMove>, 2>;

    int search(int alpha, int beta, int depth) {
        const int ply = this->board().depth();
        const bool is_pv = beta - alpha > 1;
        pvs_[ply].clear();
        this->reach_pv_ply(ply);
        if (this->visit_node()) return 0;
        auto moves = this->board().legal_moves();
        if (moves.empty()) return static_cast<int>(this->position().outcome()) * (kMate - ply);
        if (depth <= 0 || ply >= kMaxPly) return score_of(evaluate());

        const TtEntry tt = this->table().probe(this->board().search_key(), ply);
        if (!is_pv && tt.depth >= depth && tt.decides(beta)) return tt.score;
        auto& history = (*history_)[this->position().side()];
        std::ranges::stable_sort(moves, std::greater(), [&](Move move) {
            return move == tt.move ? INT32_MAX : history[move].get();
        });
        return search_moves(moves, alpha, beta, depth);
    }

    int search_moves(std::span<const Move> moves, int alpha, int beta, int depth) {
        const int ply = this->board().depth();
        int best = -kInfinite;
        Move best_move = kNoMove;
        for (int count = 1; count <= std::ssize(moves) && best < beta; ++count) {
            const Move move = moves[count - 1];
            const int score = search_move(move, count, alpha, beta, depth);
            if (this->is_stopped()) return 0;
            best = std::max(best, score);
            if (score <= alpha) continue;
            alpha = score;
            best_move = move;
            this->update_pv(pvs_[ply], move, pvs_[ply + 1]);
        }
        if (best >= beta) (*history_)[this->position().side()][best_move].add(depth * depth);
        this->table().store(this->board().search_key(), ply,
                            {.move = best_move,
                             .score = static_cast<std::int16_t>(best),
                             .depth = static_cast<std::uint8_t>(depth),
                             .bound = bound_of(best, beta, best_move)});
        return best;
    }

    /// Every move but the first is expected to fail low, and gets a null window first.
    int search_move(Move move, int move_count, int alpha, int beta, int depth) {
        this->board().make(move);
        int score = move_count == 1 ? 0 : -search(-alpha - 1, -alpha, depth - 1);
        if (move_count == 1 || (score > alpha && beta - alpha > 1)) {
            score = -search(-beta, -alpha, depth - 1);
        }
        this->board().undo();
        return score;
    }

    std::unique_ptr<History> history_;
    std::array<Pv, kMaxPly + 2> pvs_;
};

}  // namespace pyengines::alphabeta
