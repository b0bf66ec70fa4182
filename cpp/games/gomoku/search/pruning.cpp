// What Gomoku's alpha-beta leaves out or searches less deeply, and what it learns to do that.
#include "games/gomoku/search/tactics.h"

namespace pyengines::gomoku {
namespace {

using namespace alphabeta;

constexpr int kIirDepth = 3 * kPly;
constexpr int kLargestError = 400;
constexpr int kDeepestBonus = 8;

}  // namespace

/// Reverse futility pruning (RFP) and razoring. The net's value already counts on the mover's best
/// move, so it may be too high as well as too low.
std::optional<int> Pvs::static_prune(const Node& node) const {
    if (node.is_pv || is_solving_ || is_decisive(node.beta)) return std::nullopt;
    const bool is_known_better = node.tt.decides(node.eval) && !is_decisive(node.tt.score);
    const int eval = is_known_better ? node.tt.score : node.eval;
    const int lead = margins_.rfp_base + margins_.rfp_margin * node.depth / kPly;
    const int gap = margins_.razoring_base + margins_.razoring_margin * node.depth / kPly;
    if (eval - lead >= node.beta || eval + gap <= node.alpha) return eval;
    return std::nullopt;
}

void Pvs::internal_iterative_reduction(Node& node) const {
    if (node.tt.move == kNoMove && node.depth > kIirDepth && !is_solving_)
        node.depth -= margins_.iir;
}

/// For the node's next move.
int Pvs::late_move_reduction(const Node& node, int deficit) const {
    if (node.move_count == 0 || is_solving_) return 0;
    const int per_logit = margins_.lmr_policy + margins_.lmr_depth * node.depth / (4 * kPly);
    int reduction = per_logit * deficit / MovePicker::kLogitOne;
    reduction += margins_.lmr_count *
                 static_cast<int>(std::bit_width(static_cast<unsigned>(node.move_count)));
    if (node.is_cut) reduction += margins_.lmr_cut_node;
    if (node.is_pv) reduction -= margins_.lmr_pv;
    return std::max(0, reduction);
}

bool Pvs::late_move_prune(const Node& node, int reduction) const {
    return node.move_count >= margins_.lmp_moves &&
           reduction > node.depth * margins_.lmp_depth / 100 + margins_.lmp_margin;
}

/// `OwnShare` and `OpponentShare`.
bool Pvs::is_past_share(const Node& node, Move move, int moves) const {
    const float kept = move_shares_[node.ply % 2] * static_cast<float>(moves);
    return static_cast<float>(node.move_count) >= kept &&
           !Tactics<Position>::is_forcing(position(), move);
}

History::Corrections::Entries Pvs::corrections() {
    const auto [black, white] = Tactics<Position>::structures(position());
    const Key last_moves = Key{board().recent_move(0)} << 16 | board().recent_move(1);
    return history_->corrections.entries(position().side(), {black, white, last_moves});
}

void Pvs::update_histories(const Node& node) {
    const int plies = node.depth / kPly + 1;
    // A bound shows an error only if the static eval is on its wrong side.
    if (node.best > node.eval ? node.best_move != kNoMove : node.best < node.beta) {
        corrections().update(std::clamp(node.best - node.eval, -kLargestError, kLargestError),
                             plies);
    }
    if (node.best < node.beta) return;
    for (const Point move : node.tried) {
        const int per_ply =
            move == node.best_move ? margins_.history_bonus : -margins_.history_malus;
        history_->moves[position().side()][move].add(per_ply * std::min(plies, kDeepestBonus));
    }
}

}  // namespace pyengines::gomoku
