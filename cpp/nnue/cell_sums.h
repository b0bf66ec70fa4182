#pragma once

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
        const Cells dropped = cells_ - kept;
        cells_ = Features<G>::cells(position);

        typename G::MoveList removed;
        typename G::MoveList added;
        (dropped | (kept - cells_)).list(removed);
        (cells_ - kept).list(added);
        std::array<std::uint16_t, kInputsPerCell * G::MoveList::kCapacity> inputs;
        Features<G>::cell_inputs(position, added, inputs.data());

        const int width = network_.hidden;
        const RowList fresh{added.begin(), added.size()};
        const std::int16_t* const weights = network_.input_weights.data();
        kernels_.accumulate(sums_.data(), sums_.data(), activations_.data(), width, {},
                            {removed.begin(), removed.size()});
        kernels_.activate_cells(activations_.data(), fresh,
                                weights + std::ptrdiff_t{Features<G>::base_input(position)} * width,
                                weights, inputs.data(), width);
        kernels_.accumulate(sums_.data(), sums_.data(), activations_.data(), width, fresh, {});
    }

    /// A row for each cell's code.
    const std::int16_t* activations() const { return activations_.data(); }
    /// Unsigned, and wrapping at 128 whole cells. Activations are sparse, so a net's stay far
    /// below.
    const std::int16_t* sums() const { return sums_.data(); }

private:
    struct Step {
        Key key;
        typename G::Delta delta;
    };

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
    AlignedVector activations_;
    AlignedVector sums_;
};

}  // namespace pyengines::nnue
