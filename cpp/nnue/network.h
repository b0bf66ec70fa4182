#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "nnue/aligned.h"
#include "nnue/features.h"

namespace pyengines::nnue {

/// 1.0 in the weights of every layer after the first.
inline constexpr int kWeightOne = 1024;
/// 1.0 in the policy's hidden layer, and the most that a unit there can give.
inline constexpr int kPolicyOne = 256;
inline constexpr int kPolicyCeiling = 4;
inline constexpr int kWidestLayer = 2048;

/// A net's hidden layers, as its file lists them: the units of each, by name.
using Widths = std::map<std::string, int>;

/// The architecture `perspectives`, quantised. Matrices hold one row for each output, but
/// `input_weights` one for each input.
struct Network {
    /// Reads the weights of a `.nnue` file, as docs/formats.md lays them out.
    /// Throws InputError unless they are a whole net for `shape`.
    Network(std::span<const std::uint8_t> weights, const FeatureShape& shape, const Widths& widths);

    int hidden;
    int policy_hidden;
    /// 0 if the value head has no hidden layer.
    int value_hidden;
    /// False if the threat inputs' weights are all 0, so that they need not be found.
    bool has_threat_inputs;
    AlignedVector input_weights;       // [inputs][hidden]
    AlignedVector input_biases;        // [hidden]
    AlignedVector value_weights;       // [buckets][win, draw, loss][2 * hidden]
    AlignedVector policy_weights;      // [policy_hidden][2 * hidden]
    AlignedVector move_weights;        // [move outputs][policy_hidden]
    AlignedVector value_unit_weights;  // [value_hidden][2 * hidden]
    AlignedVector unit_value_weights;  // [buckets][win, draw, loss][value_hidden]
    std::vector<std::int32_t> value_unit_biases;
    std::vector<std::int32_t> value_biases;
    std::vector<std::int32_t> policy_biases;
    std::vector<std::int32_t> move_feature_biases;
};

}  // namespace pyengines::nnue
