#pragma once

#include <utility>

#include "game/tree_board.h"
#include "nnue/cell_network.h"
#include "nnue/kernels.h"

namespace pyengines::nnue {

/// The activations of every cell and their sum, as one side sees the position in which it was last
/// asked. It catches up with another from the deltas that lie between the two, and redoes only the
/// cells that those touch.
template <Game G>
class CellSums {
public:
    using Cells = typename Features<G>::Cells;

    CellSums(const CellNetwork& network, const Kernels& kernels)
        : network_(network),
          kernels_(kernels),
          activations_(std::size_t{Features<G>::kCellCodes} * network.hidden),
          sums_(network.hidden) {}

    void catch_up(TreeBoard<G>& board) {
        const G& position = board.position();
        if (!path_.empty() && path_.back().key == position.key()) return;
        const Cells kept = cells_ - follow(board);
        const Cells cells = Features<G>::cells(position);
        const int base = Features<G>::base_input(position);
        const bool is_other_game = std::exchange(base_, base) != base;
        clear(is_other_game ? cells_ : cells_ - cells);
        update(position, is_other_game ? cells : cells - kept);
        cells_ = cells;
    }

    /// A row for each cell's code. Those of other codes are zero.
    const std::int16_t* activations() const { return activations_.data(); }
    /// Unsigned, and wrapping at 128 whole cells. Activations are sparse, so a net's stay far
    /// below.
    const std::int16_t* sums() const { return sums_.data(); }

private:
    struct Step {
        Key key;
        typename G::Delta delta;
    };

    using Inputs = std::array<std::uint16_t, kInputsPerCell>;
    static constexpr Inputs kNoInputs{UINT16_MAX};

    void clear(const Cells& cells) {
        typename G::MoveList listed;
        cells.list(listed);
        const int width = network_.hidden;
        kernels_.accumulate(sums_.data(), sums_.data(), activations_.data(), width, {},
                            {listed.begin(), listed.size()});
        for (const Move cell : listed) {
            std::fill_n(activations_.begin() + std::ptrdiff_t{cell} * width, width, 0);
            inputs_[cell] = kNoInputs;
        }
    }

    /// Many of them turn out to have the same inputs as before.
    void update(const G& position, const Cells& cells) {
        typename G::MoveList listed;
        cells.list(listed);
        std::array<Inputs, G::MoveList::kCapacity> inputs;
        Features<G>::cell_inputs(position, listed, inputs[0].data());
        int changed = 0;
        for (int i = 0; i < listed.size(); ++i) {
            const Move cell = listed[changed] = listed[i];
            const Inputs own = inputs[changed] = inputs[i];
            changed += int{std::bit_cast<std::uint64_t>(std::exchange(inputs_[cell], own)) !=
                           std::bit_cast<std::uint64_t>(own)};
        }
        const std::int16_t* const weights = network_.input_weights.data();
        kernels_.activate_cells(activations_.data(), sums_.data(), {listed.begin(), changed},
                                weights + std::ptrdiff_t{base_} * network_.hidden, weights,
                                inputs[0].data(), network_.hidden);
    }

    /// Takes the board's path, and returns the cells whose inputs may differ from the last one's.
    Cells follow(const TreeBoard<G>& board) {
        Cells touched;
        while (!path_.empty()) {
            const int ply = static_cast<int>(path_.size()) - 1;
            if (ply <= board.ply() && path_.back().key == board.key_at(ply)) break;
            // Before the first move there is no delta: this is another game.
            ply == 0 ? void(touched = cells_) : Features<G>::touch(path_.back().delta, touched);
            path_.pop_back();
        }
        for (int ply = static_cast<int>(path_.size()); ply <= board.ply(); ++ply) {
            path_.push_back({board.key_at(ply), board.delta_at(ply)});
            if (ply > 0) Features<G>::touch(path_.back().delta, touched);
        }
        return touched;
    }

    const CellNetwork& network_;
    const Kernels& kernels_;
    std::vector<Step> path_;
    Cells cells_;
    int base_ = 0;
    std::vector<Inputs> inputs_ = std::vector(Features<G>::kCellCodes, kNoInputs);
    AlignedVector activations_;
    AlignedVector sums_;
};

}  // namespace pyengines::nnue
