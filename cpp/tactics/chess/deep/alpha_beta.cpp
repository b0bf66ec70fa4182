#include "tactics/chess/deep/alpha_beta.h"

#include "tactics/chess/endings.h"

namespace pyengines::chess::deep {
namespace {

/// Scores swing too much before this depth for a window to hold them.
constexpr int kFirstWindowDepth = 4;
/// So that extensions still have room.
constexpr int kLastDepth = kDeepest - 20;

}  // namespace

void AlphaBeta::start(const TreeBoard<Position>& board, std::span<const Move> moves, int lines,
                      std::function<bool()> go_on) {
    tree_.set_root(board, std::move(go_on));
    const Value value = judge(tree_.board(), evaluator_);
    choices_.clear();
    for (const Move move : moves) choices_.push_back({{move}, score_of(value), value.draw});
    lines_ = std::min(lines, static_cast<int>(moves.size()));
    depth_ = steady_ = drop_ = 0;
}

bool AlphaBeta::deepen() {
    const Move earlier_move = choices_.front().line.front();
    const int earlier_score = choices_.front().score;
    if (depth_ == 0) {
        // Every move gets a score of its own, once.
        for (Choice& choice : choices_) {
            const auto result =
                tree_.search_root_move(choice.line.front(), 1, -kInfinite, kInfinite, 1);
            if (tree_.is_stopped()) return false;
            adopt(choice, result);
        }
        std::ranges::stable_sort(choices_, std::greater(), &Choice::score);
    } else {
        for (int index = 0; index < lines_; ++index) {
            settle_line(index);
            if (tree_.is_stopped()) return false;
            std::ranges::stable_sort(std::span(choices_).first(index + 1), std::greater(),
                                     &Choice::score);
        }
        // The moves that were hardest to refute are the likeliest to take over.
        std::ranges::stable_sort(std::span(choices_).subspan(lines_), std::greater(),
                                 &Choice::nodes);
    }
    steady_ = choices_.front().line.front() == earlier_move ? steady_ + 1 : 0;
    drop_ = earlier_score - choices_.front().score;
    return ++depth_ < kLastDepth;
}

/// Brings the best of the moves from `index` on to that place, in windows that widen until one
/// holds its score.
void AlphaBeta::settle_line(int index) {
    const int expected = choices_[index].score;
    int window = depth_ + 1 < kFirstWindowDepth
                     ? 2 * kInfinite
                     : tree_.margins().window + expected * expected / 12'000;
    int alpha = std::max(-kInfinite, expected - window);
    int beta = std::min(kInfinite, expected + window);
    // A move that has failed high is seldom refuted by the last plies.
    for (int spared = 0;; window += window / 2) {
        const int score = search_from(index, alpha, beta, std::max(1, depth_ + 1 - spared));
        if (tree_.is_stopped() || (alpha < score && score < beta)) return;
        if (score <= alpha) {
            beta = (alpha + beta) / 2 + 1;
            alpha = std::max(-kInfinite, score - window);
            spared = 0;
        } else {
            beta = std::min(kInfinite, score + window);
            spared = is_mate(score) ? 0 : std::min(spared + 1, 3);
        }
    }
}

int AlphaBeta::search_from(int index, int alpha, int beta, int depth) {
    const auto first = choices_.begin() + index;
    int best = -kInfinite;
    for (auto choice = first; choice != choices_.end() && best < beta; ++choice) {
        const std::uint64_t nodes_before = tree_.nodes();
        const auto result = tree_.search_root_move(
            choice->line.front(), 1 + static_cast<int>(choice - first), alpha, beta, depth);
        if (tree_.is_stopped()) break;
        choice->nodes += tree_.nodes() - nodes_before;
        best = std::max(best, result.score);
        if (result.score > alpha) {
            alpha = result.score;
            adopt(*choice, result);
            std::rotate(first, choice, choice + 1);
        } else if (choice != first || is_loss(result.score)) {
            choice->score = std::min(choice->score, result.score);
        }
    }
    return best;
}

void AlphaBeta::adopt(Choice& choice, const Tree::Result& result) {
    choice.score = result.score;
    choice.line.resize(1);
    choice.line.insert(choice.line.end(), result.replies.begin(), result.replies.end());

    TreeBoard<Position>& board = tree_.board();
    for (const Move move : choice.line) board.push(move);
    const bool is_over = board.is_path_draw() || !board.position().has_legal_move();
    choice.draw = is_over ? 1 : judge(board, evaluator_).draw;
    board.pop_to_root();
}

/// Scores may be from two iterations. A proof outranks any of them; otherwise a move that the
/// search has put behind another is taken to be no better.
Deepening AlphaBeta::progress() const {
    std::vector<Choice> ranked = choices_;
    std::ranges::stable_sort(std::span(ranked).subspan(lines_), std::greater(), &Choice::score);
    std::ranges::stable_sort(ranked, std::greater(), [](const Choice& choice) {
        return is_mate(choice.score) ? choice.score : 0;
    });

    Deepening progress{.lines = {}, .depth = depth_, .deepest = tree_.deepest()};
    int capped = kInfinite;
    for (Choice& choice : ranked) {
        capped = std::min(capped, choice.score);
        const Proof proof = proof_of(capped);
        const Value value = proof ? proof.value() : Value{value_score_of(capped), choice.draw};
        progress.lines.push_back({std::move(choice.line), value, proof, choice.nodes});
    }
    return progress;
}

double AlphaBeta::doubt() const {
    if (depth_ <= kFirstWindowDepth) return 1;
    const double share = static_cast<double>(choices_.front().nodes) / static_cast<double>(nodes());
    return (2 - 1.5 * share) * (1.25 - 0.06 * std::min(steady_, 7)) *
           std::clamp(1 + drop_ / 100.0, 0.9, 1.5);
}

}  // namespace pyengines::chess::deep
