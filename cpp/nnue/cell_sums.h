#pragma once

#include <optional>
#include <utility>

#include "game/tree_board.h"
#include "nnue/cell_mixer.h"
#include "nnue/cell_pool.h"

namespace pyengines::nnue {

/// The activations of every cell and their sums, as one side sees the position in which it was
/// last asked. It catches up with another from the deltas that lie between the two, and redoes only
/// the cells that those touch.
template <Game G>
class CellSums {
public:
    using Cells = typename Features<G>::Cells;

    CellSums(const CellNetwork& network, const Kernels& kernels)
        : network_(network),
          kernels_(kernels),
          activations_(std::size_t{kGridSlots} * network.hidden),
          pool_(network, kernels) {
        if (network.has_mixing) mixer_.emplace(network, kernels);
    }

    void catch_up(TreeBoard<G>& board) {
        const G& position = board.position();
        if (!path_.empty() && path_.back().key == position.key()) return;
        const Cells touched = follow(board);
        take_rules(position);
        const Cells cells = Features<G>::cells(position);
        Cells changed = cells_ - cells;
        clear(changed);
        update(position, cells - (cells_ - touched), changed);
        if (mixer_) mix(changed.grown() & cells);
        cells_ = cells;
    }

    /// The last layer's: a row for each slot, which is zero if there is no cell.
    const std::int16_t* activations() const {
        return mixer_ ? mixer_->activations() : activations_.data();
    }

    void pool(std::int16_t* out) { mixer_ ? mixer_->pool(out) : pool_.write(out); }

private:
    struct Step {
        Key key;
        typename G::Delta delta;
    };

    using Inputs = std::array<std::uint16_t, kInputsPerCell>;
    static constexpr Inputs kNoInputs{UINT16_MAX};

    /// No cell holds under other rules.
    void take_rules(const G& position) {
        const int base = Features<G>::base_input(position);
        const int size = Features<G>::board_size(position);
        if (base == base_ && size == size_) return;
        clear(std::exchange(cells_, {}));
        base_ = base;
        size_ = size;
        if (mixer_) mixer_->set_board_size(size);
    }

    void clear(const Cells& cells) {
        const int width = network_.hidden;
        cells.for_each([&](Move cell) {
            const std::uint16_t slot = Features<G>::slot(cell);
            mixer_ ? mixer_->clear(slot) : pool_.remove(activations_.data(), slot);
            std::fill_n(activations_.begin() + std::ptrdiff_t{slot} * width, width, 0);
            inputs_[slot] = kNoInputs;
        });
    }

    /// Many of `cells` turn out to have the same inputs as before. The others join `changed`.
    void update(const G& position, const Cells& cells, Cells& changed) {
        typename G::MoveList listed;
        cells.list(listed);
        std::array<Inputs, G::MoveList::kCapacity> inputs;
        std::array<std::uint16_t, G::MoveList::kCapacity> slots;
        Features<G>::cell_inputs(position, listed, inputs[0].data());
        int count = 0;
        for (int i = 0; i < listed.size(); ++i) {
            const std::uint16_t slot = slots[count] = Features<G>::slot(listed[count] = listed[i]);
            const Inputs own = inputs[count] = inputs[i];
            count += int{std::bit_cast<std::uint64_t>(std::exchange(inputs_[slot], own)) !=
                         std::bit_cast<std::uint64_t>(own)};
        }
        const std::int16_t* const weights = network_.input_weights.data();
        const std::int16_t* const base = weights + std::ptrdiff_t{base_} * network_.hidden;
        if (!mixer_) {
            pool_.update(activations_.data(), {slots.data(), count}, base, inputs[0].data());
            return;
        }
        kernels_.clamp_cells(activations_.data(), {slots.data(), count}, base, weights,
                             inputs[0].data(), network_.hidden);
        for (int i = 0; i < count; ++i) changed.add(listed[i]);
    }

    void mix(const Cells& cells) {
        std::array<std::uint16_t, G::MoveList::kCapacity> slots;
        int count = 0;
        cells.for_each([&](Move cell) { slots[count++] = Features<G>::slot(cell); });
        mixer_->update({slots.data(), count}, activations_.data());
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
    int size_ = 0;
    std::vector<Inputs> inputs_ = std::vector(kGridSlots, kNoInputs);
    AlignedVector activations_;
    CellPool pool_;
    std::optional<CellMixer> mixer_;
};

}  // namespace pyengines::nnue
