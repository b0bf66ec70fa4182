// A first layer in training.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "base/memory.h"

namespace pyengines::nnue {

/// Float weights, a row for each input, of which a batch uses few. TensorFlow's sparse sums and
/// scatters cost several times what all the rest of a step does, so they are done here.
/// Any thread may call any function. An input or an owner that is out of range is an InputError.
class RowTable {
public:
    /// A batch's active inputs, and the sample that each belongs to.
    struct Active {
        std::span<const std::int32_t> inputs;
        std::span<const std::int32_t> owners;
    };

    /// Weights are held within `limit` of zero.
    RowTable(std::span<const float> weights, std::size_t width, float limit);

    /// `sums` has a row for each sample.
    void sum(Active active, std::span<float> sums) const;
    /// A step of RMSProp, with one moment for each row. `gradients` are a summed loss's, by the
    /// sums.
    void descend(Active active, std::span<const float> gradients, float rate);

    void copy_to(std::span<float> weights) const;
    std::size_t width() const { return width_; }
    std::size_t rows() const { return moments_.size(); }

private:
    /// A row's samples lie between its start and the next row's.
    void move_rows(std::span<const std::size_t> starts, std::span<const std::int32_t> samples,
                   std::span<const float> gradients, float rate);

    mutable std::mutex mutex_;
    std::vector<float, TableAllocator<float>> weights_;
    std::vector<float> moments_;
    std::size_t width_;
    float limit_;
};

}  // namespace pyengines::nnue
