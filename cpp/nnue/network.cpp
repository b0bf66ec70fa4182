#include "nnue/network.h"

#include <algorithm>

#include "nnue/weight_reader.h"

namespace pyengines::nnue {

Network::Network(std::span<const std::uint8_t> weights, const FeatureShape& shape,
                 const Widths& widths)
    : hidden(width_of(widths, "input")),
      policy_hidden(width_of(widths, "policy")),
      value_hidden(widths.contains("value") ? width_of(widths, "value") : 0) {
    using Biases = std::vector<std::int32_t>;
    WeightReader reader(weights);
    input_weights = reader.read<AlignedVector>(shape.inputs(), hidden);
    has_threat_inputs =
        std::any_of(input_weights.data() + std::ptrdiff_t{shape.first_threat_input()} * hidden,
                    input_weights.data() + std::ptrdiff_t{shape.inputs()} * hidden,
                    [](std::int16_t weight) { return weight != 0; });
    input_biases = reader.read<AlignedVector>(hidden);
    value_weights = reader.read<AlignedVector>(3 * shape.buckets, 2 * hidden);
    value_biases = reader.read<Biases>(3 * shape.buckets);
    policy_weights = reader.read<AlignedVector>(policy_hidden, 2 * hidden);
    policy_biases = reader.read<Biases>(policy_hidden);
    move_weights = reader.read<AlignedVector>(shape.move_outputs(), policy_hidden);
    move_feature_biases = reader.read<Biases>(shape.move_features);
    if (value_hidden > 0) {
        value_unit_weights = reader.read<AlignedVector>(value_hidden, 2 * hidden);
        value_unit_biases = reader.read<Biases>(value_hidden);
        unit_value_weights = reader.read<AlignedVector>(3 * shape.buckets, value_hidden);
    }
    reader.finish();
}

}  // namespace pyengines::nnue
