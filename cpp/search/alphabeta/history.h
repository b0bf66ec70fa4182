// The entries of history tables, in which a thread keeps what it has learned in this game.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "game/game.h"

namespace pyengines::alphabeta {

/// A number with history gravity: each bonus moves it less as it nears `Limit`.
template <int Limit>
class GravityEntry {
public:
    int get() const { return value_; }
    void add(int bonus) {
        value_ = static_cast<std::int16_t>(value_ + bonus - value_ * std::abs(bonus) / Limit);
    }

private:
    std::int16_t value_ = 0;
};

/// How often a move has caused a cutoff, less how often it was tried and did not.
using HistoryScore = GravityEntry<16'384>;

/// Correction history: how wrong the static eval has been in positions that share a key, for each
/// of `Keys` kinds of key. MCTS has its own, which learns from visits rather than from depths, in
/// floats, and from the net's activations too.
template <std::size_t Keys>
class CorrectionHistory {
public:
    /// One position's entries.
    class Entries {
    public:
        /// `weight` is in 1,600ths.
        int correction(int weight) const {
            int sum = 0;
            for (const auto* entry : entries_) sum += entry->get();
            return sum * weight / 1600;
        }

        /// A search of `depth` plies has found the corrected eval too low by `error`.
        void update(int error, int depth) {
            for (auto* entry : entries_) entry->add(std::clamp(error * depth / 8, -256, 256));
        }

    private:
        friend CorrectionHistory;
        std::array<GravityEntry<1024>*, Keys> entries_;
    };

    Entries entries(int side, const std::array<Key, Keys>& keys) {
        Entries found;
        for (std::size_t i = 0; i < Keys; ++i) {
            const Key hash = (keys[i] ^ keys[i] >> 29) * kGoldenRatio;
            found.entries_[i] = &tables_[side][i][hash >> (64 - kIndexBits)];
        }
        return found;
    }

private:
    static constexpr int kIndexBits = 14;

    std::array<std::array<std::array<GravityEntry<1024>, 1 << kIndexBits>, Keys>, 2> tables_{};
};

}  // namespace pyengines::alphabeta
