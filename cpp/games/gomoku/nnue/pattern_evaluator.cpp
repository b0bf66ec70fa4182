#include "games/gomoku/nnue/pattern_evaluator.h"

namespace pyengines {
namespace {

using namespace gomoku;

constexpr int kMostLacking = 4;
/// By the stones that a window lacks: for the side to move, and for the other.
using Weights = std::array<std::array<float, kMostLacking + 1>, 2>;
constexpr Weights kValues{{{0, 4, 0.45F, 0.16F, 0.02F}, {0, 0.5F, 0.22F, 0.11F, 0.016F}}};
constexpr Weights kUrgencies{{{0, 1000, 14, 7, 1.2F}, {0, 200, 11, 5, 0.8F}}};
constexpr float kClusterUrgency = 0.03F;
constexpr float kSharpness = 3;

/// Calls `action(line, firsts, lacking, side)` for the windows that hold a stone.
template <class Action>
void for_each_kind(const Lines& lines, Action action) {
    const int most = std::min(kMostLacking, lines.rules().run - 1);
    lines.for_each_line([&](int index, const Lines::Line& line) {
        const auto windows = lines.windows<kMostLacking>(line.stones, line.empty);
        for (int lacking = 1; lacking <= most; ++lacking) {
            for (const int side : {kBlack, kWhite}) action(index, windows[lacking], lacking, side);
        }
    });
}

}  // namespace

Value BuiltinEvaluator<Position>::value(Board& board) {
    const Position& position = board.position();
    float lead = 0;
    int windows = 0;
    for_each_kind(position.lines(), [&](int /*line*/, Lines::Bits firsts, int lacking, int side) {
        const int count = std::popcount(Lines::half(firsts, side));
        const int waiting = side ^ position.side();
        lead += kValues[waiting][lacking] * static_cast<float>(waiting ? -count : count);
        windows += count;
    });
    // A board that has filled up with few windows left is likely to be drawn.
    const auto stones = static_cast<float>(position.clusters().stone_count());
    const float draw = portable_log((1 + stones) / static_cast<float>(1 + 2 * windows));
    return Value::from_logits(lead / 2, draw, -lead / 2);
}

void BuiltinEvaluator<Position>::policy(Board& board, const PointList& moves, float* logits) {
    const Position& position = board.position();
    const int run = position.rules().run;
    std::array<float, kPointCodes> urgencies{};
    for_each_kind(position.lines(), [&](int line, Lines::Bits firsts, int lacking, int side) {
        if (Lines::half(firsts, side) == 0) return;
        const float urgency = kUrgencies[side ^ position.side()][lacking];
        for (int i = 0; i < run; ++i) {
            Lines::for_each_in(line, firsts << i, side,
                               [&](Point at) { urgencies[at] += urgency; });
        }
    });
    const auto black = cluster_values(position.clusters(), kBlack);
    const auto white = cluster_values(position.clusters(), kWhite);
    const PointSet area = position.area();
    for (const Point point : moves) {
        const float clusters = kClusterUrgency * static_cast<float>(black[point] + white[point]);
        *logits++ = area.contains(point)
                        ? kSharpness * portable_log(1 + urgencies[point] + clusters)
                        : kFarLogit;
    }
}

}  // namespace pyengines
