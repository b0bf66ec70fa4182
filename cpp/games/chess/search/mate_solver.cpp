#include "games/chess/search/mate_solver.h"

#include "games/chess/search/ordered_moves.h"

namespace pyengines::chess {
namespace {

constexpr std::size_t kTableEntries = std::size_t{1} << 19;
constexpr std::size_t kWays = 4;

/// Quiet moves that land near the enemy king come first.
int nearness(const Position& position, Move move) {
    const Square king = position.king(position.side() ^ 1);
    return 7 - std::max(std::abs(file_of(king) - file_of(target(move))),
                        std::abs(rank_of(king) - rank_of(target(move))));
}

}  // namespace

void MateSolver::start(const TreeBoard<Position>& board, const std::vector<Move>& first_moves) {
    table_.resize(kTableEntries);
    board_ = board;
    first_moves_.clear();
    for (const Move move : first_moves) first_moves_.push_back(move);
    lanes_ = {};
    line_.clear();
    longest_ = kLongestMate;
    // A mate that an earlier search found must not be lost, or the engine could go round in
    // circles.
    for (const Move move : first_moves) accept(move);
}

void MateSolver::clear() {
    table_.assign(kTableEntries, {});
    killers_ = {};
    refutations_ = {};
}

void MateSolver::limit_plies(int plies) { longest_ = std::min(longest_, (plies + 1) / 2); }

void MateSolver::advance(int nodes) {
    for (budget_ = nodes; budget_ > 0 && !finished();) {
        int index = static_cast<int>(lanes_.size()) - 1;
        for (int other = index - 1; other >= 0; --other) {
            lanes_[other].moves = std::max(lanes_[other].moves, lanes_.back().moves);
            if (lanes_[other].moves <= longest_ && lanes_[other].nodes < lanes_[index].nodes) {
                index = other;
            }
        }
        Lane& lane = lanes_[index];
        const int before = budget_--;
        Move winner = kNoMove;
        const bool found = try_attacks(first_moves_, lane.moves, index, winner) != kNoMate;
        const bool again = found && !accept(winner) && ++lane.repairs <= kMostRepairs;
        if (budget_ > 0 && !again) ++lane.moves;
        lane.nodes += before - budget_;
    }
}

int MateSolver::attack(int moves, int lane) {
    Position::MoveList legal;
    Move winner = kNoMove;
    const Key key = board_->search_key();
    if (const Entry* entry = find(key)) {
        if (entry->mate_in <= moves) return entry->mate_in;
        if (entry->refuted[lane] >= moves) return kNoMate;
    }
    board_->position().legal_moves(legal);
    const int needed = try_attacks(legal, moves, lane, winner);
    if (needed != kNoMate) {
        Entry& entry = claim(key);
        entry.mate_in = static_cast<std::uint8_t>(needed);
        entry.move = winner;
    } else if (budget_ > 0) {
        Entry& entry = claim(key);
        for (int narrower = 0; narrower <= lane; ++narrower) {
            entry.refuted[narrower] =
                std::max(entry.refuted[narrower], static_cast<std::uint8_t>(moves));
        }
    }
    return needed;
}

int MateSolver::try_attacks(const Position::MoveList& candidates, int moves, int lane,
                            Move& winner) {
    constexpr int kCheckRank = 1024;
    const Position& position = board_->position();
    const CheckFinder finder(position);
    OrderedMoves ordered;
    for (const Move move : candidates) {
        const bool checks = finder.gives_check(move);
        if (!checks && (moves == 1 || lane == 0)) continue;
        ordered.add(move, (checks ? kCheckRank : 0) + capture_rank(position, move) +
                              nearness(position, move));
    }
    const bool unrestricted = lane + 1 == static_cast<int>(lanes_.size());
    while (!ordered.empty() && budget_ > 0) {
        const Move move = ordered.pop_best();
        board_->push(move);
        const bool free = unrestricted || board_->position().in_check();
        const int needed = defend(moves - 1, free ? lane : lane - 1);
        board_->pop();
        if (needed != kNoMate) {
            winner = move;
            return needed + 1;
        }
    }
    return kNoMate;
}

int MateSolver::defend(int moves, int lane) {
    --budget_;
    const Position& position = board_->position();
    if (board_->is_rule_draw()) return kNoMate;
    if (moves == 0) return position.in_check() && !position.has_legal_move() ? 0 : kNoMate;
    Position::MoveList legal;
    position.legal_moves(legal);
    if (legal.empty()) return position.in_check() ? 0 : kNoMate;

    Move& killer = killers_[board_->depth()];
    OrderedMoves ordered;
    for (const Move move : legal) {
        const int rank = 64 * capture_rank(position, move) + refutations_[move & 4095];
        ordered.add(move, move == killer ? 0xffff : rank);
    }
    int longest = 0;
    while (!ordered.empty()) {
        const Move move = ordered.pop_best();
        --budget_;
        board_->push(move);
        const int needed = board_->is_rule_draw() ? kNoMate : attack(moves, lane);
        board_->pop();
        std::uint16_t& record = refutations_[move & 4095];
        record -= record / 16;
        if (needed == kNoMate) {
            record += 128;
            killer = move;
            return kNoMate;
        }
        longest = std::max(longest, needed);
    }
    return longest;
}

MateSolver::Entry* MateSolver::find(Key key) {
    const std::size_t first = key % (kTableEntries / kWays) * kWays;
    for (std::size_t slot = first; slot < first + kWays; ++slot) {
        if (table_[slot].key == key) return &table_[slot];
    }
    return nullptr;
}

MateSolver::Entry& MateSolver::claim(Key key) {
    if (Entry* entry = find(key)) return *entry;
    Entry* const first = &table_[key % (kTableEntries / kWays) * kWays];
    Entry& cheapest = *std::ranges::min_element(first, first + kWays, {}, &Entry::worth);
    return cheapest = {.key = key};
}

/// Takes the mate that starts with `first` if it is the shortest yet. False unless the table holds
/// all of it.
bool MateSolver::accept(Move first) {
    std::vector<Move> line{first};
    board_->push(first);
    const bool whole = trace_defence(line);
    board_->pop();
    if (whole && (line_.empty() || line.size() < line_.size())) {
        line_ = line;
        limit_plies(static_cast<int>(line.size()) - 2);
    }
    return whole;
}

/// The rest of an entry's line may have been replaced, or stored under another halfmove clock's
/// keys. Such an entry is forgotten, so that the next search proves it again.
bool MateSolver::trace_attack(std::vector<Move>& line) {
    Entry* const entry = find(board_->search_key());
    const std::size_t start = line.size();
    line.push_back(entry->move);
    board_->push(entry->move);
    const bool whole = trace_defence(line);
    board_->pop();
    entry->mate_in = static_cast<std::uint8_t>(whole ? (line.size() - start + 1) / 2 : kNoMate);
    return whole;
}

/// Entries are upper bounds that tracing may tighten, so the longest defence is chosen again until
/// its line is as long as its entry says.
bool MateSolver::trace_defence(std::vector<Move>& line) {
    const auto legal = board_->legal_moves();
    if (legal.empty()) return board_->position().in_check();
    if (board_->is_rule_draw() || board_->depth() > 2 * kLongestMate) return false;
    const std::size_t start = line.size();
    while (true) {
        Move stubborn = kNoMove;
        int longest = 0;
        for (const Move move : legal) {
            board_->push(move);
            const Entry* const entry =
                board_->is_rule_draw() ? nullptr : find(board_->search_key());
            board_->pop();
            if (entry == nullptr || entry->mate_in == kNoMate) return false;
            if (entry->mate_in > longest) {
                longest = entry->mate_in;
                stubborn = move;
            }
        }
        line.resize(start);
        line.push_back(stubborn);
        board_->push(stubborn);
        const bool whole = trace_attack(line);
        board_->pop();
        if (!whole || static_cast<int>(line.size() - start) >= 2 * longest) return whole;
    }
}

}  // namespace pyengines::chess
