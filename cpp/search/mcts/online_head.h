#pragma once

#include <vector>

#include "nnue/kernels.h"

namespace pyengines {

/// A linear function of a net's activations, fitted one example at a time by normalised least mean
/// squares. Inputs are measured from their running mean, since the positions of a search are alike.
class OnlineHead {
public:
    /// Always of the same width.
    using Inputs = nnue::Activations;

    float predict(Inputs inputs) const;
    /// Moves the prediction for `inputs` by about `change`.
    void nudge(Inputs inputs, float change);
    void fade(float share_kept);
    void clear();

private:
    /// Both are empty until the first example.
    std::vector<float> weights_;
    std::vector<float> means_;
};

}  // namespace pyengines
