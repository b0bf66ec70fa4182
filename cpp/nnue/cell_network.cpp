#include "nnue/cell_network.h"

#include "nnue/weight_reader.h"

namespace pyengines::nnue {

CellNetwork::CellNetwork(std::span<const std::uint8_t> weights, const FeatureShape& shape,
                         const Widths& widths)
    : hidden(width_of(widths, "input")),
      has_mixing(widths.contains("mixing")),
      units(width_of(widths, "first")),
      second_units(width_of(widths, "second")) {
    using Biases = std::vector<std::int32_t>;
    WeightReader reader(weights);
    const auto layer = [&](int outputs, int inputs) {
        return Layer{reader.read<AlignedVector>(outputs, inputs), reader.read<Biases>(outputs)};
    };
    input_weights = reader.read<AlignedVector>(shape.inputs(), hidden);
    if (has_mixing) {
        if (widths.at("mixing") != hidden) {
            throw InputError("its mixing layer is not as wide as its input layer");
        }
        mixing = reader.read<AlignedVector>(kMixingRows, hidden);
    }
    first = layer(units, pool_width());
    second = layer(second_units, units);
    value = layer(3 * shape.buckets, second_units);
    move = layer(hidden, units);
    move_feature_biases = reader.read<Biases>(shape.move_features);
    reader.finish();
}

}  // namespace pyengines::nnue
