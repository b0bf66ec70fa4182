#include "games/gomoku/search/tactics.h"

#include <cmath>

namespace pyengines {
namespace {

using namespace gomoku;

Proof prove_by_fours(Lines& lines, int side, std::vector<Move>* line) {
    if (!lines.can_make_five(side ^ 1) || lines.can_make_five(side)) {
        VcfSearch fours(lines, side);
        const int plies = fours.search(VcfSearch::kLongest, kFoursAtLeaf);
        if (plies > 0 && line != nullptr) fours.append_line(*line);
        return plies > 0 ? Proof::win(plies) : Proof();
    }
    const Lines::Blocks blocks = playable_blocks(lines, side);
    if (blocks.empty()) {
        if (line != nullptr) append_last_moves(lines, side ^ 1, *line);
        return Proof::loss(2);
    }
    if (blocks.size() > 1) return {};
    const Lines::Trial trial(lines, blocks[0], side);
    if (line != nullptr) line->push_back(blocks[0]);
    const Proof proof = prove_by_fours(lines, side ^ 1, line);
    return proof ? proof.for_parent() : proof;
}

}  // namespace

Proof Tactics<Position>::prove(Board& board, const Position::MoveList& /*legal*/) {
    const Position& position = board.position();
    if (is_quiet(position, kNoMove) && !position.lines().can_make_four(position.side())) return {};
    return prove_by_fours(position.lines_for_trials(), position.side(), nullptr);
}

void Tactics<Position>::play_out(Board& board, std::vector<Move>& line) {
    if (board.legal_moves().empty()) return;
    Lines& lines = board.position().lines_for_trials();
    const std::size_t length = line.size();
    if (!prove_by_fours(lines, board.position().side(), &line)) line.resize(length);
}

Value Tactics<Position>::value(Board& board, const Position::MoveList& legal,
                               Evaluator<Position>& evaluator) {
    const Position& position = board.position();
    if (position.clusters().empty_points().empty()) return kDrawn;
    const int side = position.side();
    const Lines& lines = position.lines();
    if (!lines.can_make_five(side ^ 1) || lines.can_make_five(side)) return evaluator.value(board);
    Value best{-1, 0};
    for (const Point block : playable_blocks(lines, side)) {
        board.push(block);
        const Value after = -value(board, legal, evaluator);
        board.pop();
        if (after.score > best.score) best = after;
    }
    return best;
}

int Tactics<Position>::narrow(const Position& position, Position::MoveList& moves) {
    const int opponent = position.side() ^ 1;
    if (!is_quiet(position, kNoMove) || !position.lines().can_make_four(opponent)) return 0;
    Lines& lines = position.lines_for_trials();
    VcfSearch fours(lines, opponent);
    const int plies = fours.search(VcfSearch::kLongest, kFoursAtLeaf);
    if (plies == 0) return 0;
    PointList defences;
    list_playable(lines, fours.zone(), position.side(), defences);
    if (defences.empty() || defences.size() >= moves.size()) return 0;
    moves = defences;
    return plies + 1;
}

void Tactics<Position>::prune(const Player& player, Board& board, std::span<Candidate> candidates) {
    const float share = player.own<Settings>().move_shares[board.depth() % 2];
    const auto kept = static_cast<int>(std::ceil(share * static_cast<float>(candidates.size())));
    const auto pruned = std::ranges::stable_partition(
        candidates.subspan(kept),
        [&](const Candidate& candidate) { return is_forcing(board.position(), candidate.move); });
    for (Candidate& candidate : pruned) candidate.packed_prior = 0;
}

bool Tactics<Position>::is_forcing(const Position& position, Move move) {
    const Lines& lines = position.lines();
    for (const Lines::Place where : Lines::places(move)) {
        const Lines::Line& line = lines.line(where.line);
        const Lines::Bits twos = lines.windows<3>(line.stones, line.empty)[3];
        const Lines::Bits forcing = line.fours | lines.shared(lines.open_pairs(twos, line.empty));
        if (forcing & (where.bit(kBlack) | where.bit(kWhite))) return true;
    }
    return false;
}

std::array<Key, 2> Tactics<Position>::structures(const Position& position) {
    std::array<Key, 2> keys{};
    for (const int side : {kBlack, kWhite}) {
        position.lines().for_each_four(side, [&](Point point) { keys[side] += scramble(point); });
    }
    return keys;
}

}  // namespace pyengines
