// Values of HATETRIS wells.
#pragma once

#include <variant>

#include "games/hatetris/nnue/input_layer.h"

namespace pyengines::hatetris {

/// Higher is better. An integer, so that every machine ranks wells alike.
using Eval = std::int32_t;
inline constexpr Eval kEvalOne = nnue::kActivationOne * nnue::kWeightOne;

inline float value_of(Eval eval) { return static_cast<float>(eval) / kEvalOne; }

/// Landings in one well, none of which loses.
using Children = std::span<const Landing* const>;

using Features = std::variant<Windows, Patches>;

/// An input layer, a small layer and one output, plus terms for buried and open rows.
/// It serves wells of one width, and of any height.
class WellNet {
public:
    static constexpr int kUnits = nnue::kHeadUnits;
    static constexpr int kUnitCeiling = 4;

    /// Reads the weights of a `.nnue` file, as docs/formats.md lays them out.
    WellNet(std::span<const std::uint8_t> weights, Features features, int hidden);

    Eval evaluate(const Geometry& geometry, const Well& well, const nnue::Kernels& kernels) const;
    /// The same evals, but faster: what the children have from their parent is summed once.
    void evaluate_children(const Geometry& geometry, const Well& parent, Children children,
                           const nnue::Kernels& kernels, Eval* evals) const;
    const Geometry& geometry() const;

private:
    template <class Kind>
    class ChildEvaluator;

    /// From a row of activations for each well.
    void run_heads(const std::int16_t* activations, int count, const nnue::Kernels& kernels,
                   Eval* evals) const;
    Eval with_row_terms(std::uint32_t head, const Stack& stack) const;

    Features features_;
    InputLayer input_;
    nnue::AlignedVector unit_weights_;
    std::vector<std::int32_t> unit_biases_;
    std::vector<std::int32_t> value_weights_;
    std::int32_t value_bias_;
    std::int32_t buried_weight_;
    std::int32_t open_weight_;
};

}  // namespace pyengines::hatetris
