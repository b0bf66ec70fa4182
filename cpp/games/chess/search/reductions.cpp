// What the search reduces, and what it extends.
#include "games/chess/search/pvs.h"

namespace pyengines::chess {

using namespace alphabeta;

namespace {

/// In 128ths.
std::array<int, 256> logarithms() noexcept {
    std::array<int, 256> logs{};
    for (int i = 1; i < 256; ++i) {
        logs[i] = static_cast<int>(128 * portable_log(static_cast<float>(i)));
    }
    return logs;
}

const std::array<int, 256> kLogs = logarithms();

}  // namespace

/// Hindsight: the last move's reduction was chosen before the static eval had seen its result.
void Pvs::hindsight_adjust_depth(Node& node) {
    const Frame& parent = frame(node.ply - 1);
    if (node.is_pv() || node.in_check || parent.static_eval == kNoScore) return;
    const int gain = frame(node.ply).static_eval + parent.static_eval;
    if (parent.reduction >= 3 && gain < 0) ++node.depth;
    if (parent.reduction >= 1 && node.depth >= 2 && gain > margins_.hindsight_margin) --node.depth;
}

/// Internal iterative reduction (IIR): without a good move to try first, a deep search is dear.
/// A shallower one leaves a TT move for the next.
void Pvs::internal_iterative_reduction(Node& node) {
    const bool unguided = node.tt.move == kNoMove || node.tt.depth + 4 < node.depth;
    node.depth -= int{unguided && node.type != NodeType::kAll && node.depth >= 4};
}

/// With the first part of its late-move reduction (LMR), which pruning uses too: the part that
/// depends on how late the move comes, and on its own promise.
Pvs::MoveInfo Pvs::describe_move(const Node& node, MoveHistory& history, Move move, float logit) {
    const bool quiet = !is_noisy(position(), move);
    const int score = quiet ? history.of_quiet(move) : history.of_noisy(move);
    const int lateness = kLogs[node.depth] * kLogs[std::min(node.move_count, 255)];
    const int promise = quiet
                            ? score * margins_.lmr_history / 1024 +
                                  static_cast<int>(logit * static_cast<float>(margins_.lmr_policy))
                            : score / 8 + margins_.lmr_noisy;
    return {move, quiet, score,
            margins_.lmr_base + lateness * margins_.lmr_slope / (128 * 128) - promise};
}

/// The whole late-move reduction (LMR), in plies, once the move is made.
int Pvs::late_move_reduction(const Node& node, const MoveInfo& info) {
    int reduction = info.reduction;
    if (node.is_pv()) reduction -= margins_.lmr_pv;
    if (node.tt_pv) reduction -= margins_.lmr_tt_pv;
    if (position().in_check()) reduction -= margins_.lmr_gives_check;
    if (node.type == NodeType::kCut) reduction += margins_.lmr_cut_node;
    if (!node.improving) reduction += margins_.lmr_not_improving;
    if (info.quiet && node.tt_move_is_noisy) reduction += margins_.lmr_tt_capture;
    if (frame(node.ply + 1).cutoff_count > 2) reduction += margins_.lmr_cutoff_count;
    return reduction / kPly;
}

/// Singular extension: extends the TT move if no other comes near it. If another beats beta too,
/// that is a multi-cut, and its score is returned. Otherwise there may be a negative extension.
std::optional<int> Pvs::singular_extension(const Node& node, MoveInfo& info) {
    const TtEntry& tt = node.tt;
    if (info.move != tt.move || node.depth < 4 || tt.depth < node.depth - 3 ||
        !(tt.bound & kLower) || is_decisive(tt.score) || node.ply >= 2 * root_depth_) {
        return std::nullopt;
    }
    const int singular_beta = tt.score - node.depth * margins_.singular_margin / 100;
    const NodeType type = node.is_pv() ? NodeType::kAll : node.type;
    const int rival =
        search(type, singular_beta - 1, singular_beta, (node.depth - 1) / 2, info.move);
    if (is_stopped()) return 0;
    if (rival < singular_beta) {
        info.extension = 1;
        if (node.is_pv() || frame(node.ply - 1).multiple_extensions >= margins_.multiple_extensions)
            return std::nullopt;
        info.extension +=
            int{rival < singular_beta - margins_.double_extension_margin} +
            int{info.quiet && rival < singular_beta - margins_.triple_extension_margin};
    } else if (rival >= node.beta && !is_decisive(rival) && !node.is_pv()) {
        return rival;
    } else if (tt.score >= node.beta || node.type == NodeType::kCut) {
        info.extension = -2;
    }
    return std::nullopt;
}

}  // namespace pyengines::chess
