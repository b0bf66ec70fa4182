#include "games/gomoku/search/solver.h"

namespace pyengines::gomoku {
namespace {

constexpr int kNodesPerThreatOfLine = 400;

}  // namespace

void Solver::start(TreeBoard<Position>& board, const std::vector<Move>& first_moves) {
    search_.start(board.position().lines(), board.position().side());
    limits_ = {1, widest_.plies};
    is_exhausted_ = false;
    firsts_ = {};
    for (const Move move : first_moves) firsts_.add(move);
    line_.clear();
    plies_ = 0;
}

void Solver::advance(int nodes) {
    search_.grant(nodes);
    while (!finished()) {
        if (const int plies = search_.search(limits_, &firsts_)) {
            search_.grant(kNodesPerThreatOfLine * widest_.threats);
            line_ = search_.line(limits_);
            plies_ = plies;
            limits_.plies = plies - 2;
            return;
        }
        if (search_.is_spent()) return;
        is_exhausted_ = search_.is_exhausted();
        ++limits_.threats;
    }
}

}  // namespace pyengines::gomoku
