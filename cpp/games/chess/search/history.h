// Chess's history tables: which moves have caused cutoffs in this game.
#pragma once

#include "games/chess/search/structures.h"
#include "games/chess/see.h"
#include "search/alphabeta/history.h"

namespace pyengines::chess {

/// A piece-to index is a move's piece and target. The last is for a null move, or no move at all.
inline constexpr int kPieceToIndices = 12 * 64 + 1;
inline constexpr int kNoPieceTo = kPieceToIndices - 1;

inline int piece_to_index(const Position& position, Move move) {
    return (6 * position.side() + type_of(position.piece_on(origin(move)))) * 64 + target(move);
}

/// The piece-to indices of the moves one, two and four plies before a position.
using RecentMoves = std::array<int, 3>;

/// One thread's.
struct HistoryTables {
    using Score = alphabeta::HistoryScore;
    template <class T>
    using ByPieceTo = std::array<T, kPieceToIndices>;
    template <class T>
    using BySquare = std::array<T, 64>;
    template <class T>
    using Pair = std::array<T, 2>;

    /// By side, whether the origin is attacked, the two squares, and whether the target is
    /// attacked.
    Pair<Pair<BySquare<BySquare<Pair<Score>>>>> butterfly{};
    /// By an earlier move, and then this one.
    ByPieceTo<ByPieceTo<Score>> continuation{};
    /// By victim.
    ByPieceTo<std::array<Score, kNoType + 1>> capture{};
    alphabeta::CorrectionHistory<4> correction;

    /// By the pawns, each side's other pieces, and the last two moves.
    auto correction_entries(const Position& position, RecentMoves recent) {
        const auto [pawns, white, black] = structures_of(position);
        const Key last_moves = static_cast<Key>(recent[0]) * kPieceToIndices + recent[1];
        return correction.entries(position.side(), {pawns, white, black, last_moves});
    }
};

/// The history scores of one position's moves. The position must be unchanged at each call.
class MoveHistory {
public:
    MoveHistory(HistoryTables& tables, const Position& position, RecentMoves recent)
        : tables_(tables), position_(position), recent_(recent) {}

    int of_quiet(Move move) {
        const int piece_to = piece_to_index(position_, move);
        const auto after = [&](int back) {
            return tables_.continuation[recent_[back]][piece_to].get();
        };
        return butterfly(move).get() + after(0) + after(1) + (after(2) >> 1);
    }
    int of_noisy(Move move) { return capture(move).get(); }

    void add(Move move, int bonus) {
        if (is_noisy(position_, move)) return capture(move).add(bonus);
        butterfly(move).add(bonus);
        const int piece_to = piece_to_index(position_, move);
        for (const int earlier : recent_) {
            if (earlier != kNoPieceTo) tables_.continuation[earlier][piece_to].add(bonus);
        }
    }

    /// The squares that the opponent attacks.
    Bitboard threats() {
        if (threats_ == 0) threats_ = position_.threats();
        return threats_;
    }

private:
    HistoryTables::Score& butterfly(Move move) {
        const Square from = origin(move);
        const Square to = target(move);
        const Bitboard attacked = threats();
        return tables_
            .butterfly[position_.side()][attacked >> from & 1][from][to][attacked >> to & 1];
    }
    HistoryTables::Score& capture(Move move) {
        return tables_.capture[piece_to_index(position_, move)][position_.captured_type(move)];
    }

    HistoryTables& tables_;
    const Position& position_;
    RecentMoves recent_;
    Bitboard threats_ = 0;
};

}  // namespace pyengines::chess
