#pragma once

#include <vector>

#include "nnue/evaluator.h"

namespace pyengines {

/// The inputs of many positions as TensorFlow takes them: flat lists without padding, each entry
/// with the number of its owner.
struct Batch {
    static constexpr int kMoveColumns = 5;

    /// False for a net of planes, which has no use for `inputs`, `moves` and `cells`.
    bool has_features = true;
    std::vector<std::int32_t> inputs;
    std::vector<std::int32_t>
        input_owners;  // 2 * position, plus 1 for the waiting side's perspective
    std::vector<std::int32_t> buckets;
    std::vector<std::int32_t> moves;  // PolicyIndices: two outputs, then three move features
    std::vector<std::int32_t> move_owners;
    /// For a net with cells: each one's slot and region.
    std::vector<std::int32_t> cells;
    /// The positions and the moves themselves, for a net with other inputs.
    std::vector<std::uint8_t> packed;
    std::vector<std::int32_t> codes;

    int size() const { return static_cast<int>(buckets.size()); }
    int move_count() const { return static_cast<int>(move_owners.size()); }

    void clear() {
        for (auto* list : {&inputs, &input_owners, &buckets, &moves, &move_owners, &cells, &codes})
            list->clear();
        packed.clear();
    }

    template <Game G>
    void add(const G& position, const typename G::MoveList& legal) {
        if (has_features) add_features(position, legal);
        move_owners.resize(move_owners.size() + legal.size(), size());
        buckets.push_back(Features<G>::bucket(position));
        const typename G::Packed bytes = position.pack();
        packed.insert(packed.end(), bytes.begin(), bytes.end());
        codes.insert(codes.end(), legal.begin(), legal.end());
    }

    void append(const Batch& other) {
        for (const int owner : other.input_owners) input_owners.push_back(owner + 2 * size());
        for (const int owner : other.move_owners) move_owners.push_back(owner + size());
        inputs.insert(inputs.end(), other.inputs.begin(), other.inputs.end());
        moves.insert(moves.end(), other.moves.begin(), other.moves.end());
        buckets.insert(buckets.end(), other.buckets.begin(), other.buckets.end());
        cells.insert(cells.end(), other.cells.begin(), other.cells.end());
        packed.insert(packed.end(), other.packed.begin(), other.packed.end());
        codes.insert(codes.end(), other.codes.begin(), other.codes.end());
    }

private:
    /// Returns the first of the new numbers.
    static std::int32_t* extend(std::vector<std::int32_t>& numbers, int count) {
        numbers.resize(numbers.size() + count);
        return numbers.data() + numbers.size() - count;
    }

    template <Game G>
    void add_features(const G& position, const typename G::MoveList& legal) {
        PerMove<G, PolicyIndices> features;
        Features<G>::describe(position, legal, features.data());
        if constexpr (HasCells<G>) {
            add_cells(position, std::span(features).first(legal.size()));
        } else {
            add_perspectives(position);
        }
        std::int32_t* out = extend(moves, kMoveColumns * legal.size());
        for (int i = 0; i < legal.size(); ++i) {
            for (const int output : features[i].outputs) *out++ = output;
            for (const int move_feature : features[i].move_features) *out++ = move_feature;
        }
    }

    template <Game G>
    void add_perspectives(const G& position) {
        for (const int waiting : {0, 1}) {
            FeatureList active;
            Features<G>::active(position, position.side() ^ waiting, active);
            inputs.insert(inputs.end(), active.begin(), active.end());
            if constexpr (HasThreatInputs<G>) {
                FeatureList threat_inputs;
                if (!waiting) Features<G>::threat_inputs(position, threat_inputs);
                inputs.insert(inputs.end(), threat_inputs.begin(), threat_inputs.end());
            }
            input_owners.resize(inputs.size(), 2 * size() + waiting);
        }
    }

    /// Each cell's inputs and then the base input. A move's first output becomes its cell's place
    /// among the position's.
    template <Game G>
    void add_cells(const G& position, std::span<PolicyIndices> features) {
        typename G::MoveList listed;
        Features<G>::cells(position).list(listed);
        std::array<std::uint16_t, nnue::kInputsPerCell * G::MoveList::kCapacity> own;
        Features<G>::cell_inputs(position, listed, own.data());
        std::array<std::uint16_t, nnue::kGridSlots> places{};
        const int base = Features<G>::base_input(position);
        const int board_size = Features<G>::board_size(position);
        std::int32_t* out = extend(inputs, (nnue::kInputsPerCell + 1) * listed.size());
        std::int32_t* where = extend(cells, 2 * listed.size());
        for (int i = 0; i < listed.size(); ++i) {
            for (int k = 0; k < nnue::kInputsPerCell; ++k) {
                *out++ = own[nnue::kInputsPerCell * i + k];
            }
            *out++ = base;
            const int slot = *where++ = Features<G>::slot(listed[i]);
            *where++ = nnue::grid_region(slot, board_size);
            places[slot] = static_cast<std::uint16_t>(i);
        }
        input_owners.resize(inputs.size(), 2 * size());
        for (PolicyIndices& move : features) move.outputs[0] = places[move.outputs[0]];
    }
};

}  // namespace pyengines
