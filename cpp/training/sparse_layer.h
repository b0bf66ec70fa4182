#pragma once

#include <span>
#include <vector>

#include "base/memory.h"
#include "nnue/kernels.h"
#include "training/bags.h"

namespace pyengines::nnue {

/// A layer in training whose weights are a table, of which a sample uses a few rows. TensorFlow's
/// sparse sums and scatters cost several times what all the rest of a step does, so they are here.
///
/// A step is split into parts, for as many threads. Each calls the const functions and `backward`
/// with its share of the batch. Once all have, each calls `descend`.
/// Arrays hold a row for each group, or a number for each bag. A misfit is an InputError.
class SparseLayer {
public:
    using Floats = std::span<const float>;

    /// The table's first rows, if they are the cells of so many planes of a board.
    struct Planes {
        int count = 0;
        int height = 1;
        int width = 1;
    };

    struct Settings {
        int width;
        /// Whether the last row is a bias, which every bag adds and which does not decay.
        bool has_bias;
        bool is_screlu;
        /// Weights are held within this of zero.
        float limit;
        /// A row whose gradients are smaller than this takes steps in proportion to them. So an
        /// input that is met once moves its row a little, and not by the whole learning rate.
        float floor;
        int parts = 1;
        Planes planes{};
    };

    /// The gradients of a summed loss. Those of a function that was not used are empty.
    struct Gradients {
        /// What `pool` gave without scales, and its gradient.
        Floats pooled;
        Floats pooled_gradient;
        /// What `project` took, and the gradient of what it gave.
        Floats vectors;
        Floats product_gradients;
    };

    SparseLayer(Floats weights, Settings settings, const Kernels& kernels);

    /// Each group's sum of its bags' activations, times their `scales` if there are any. With the
    /// gradient of `project`'s products as scales, this is the gradient of its vectors.
    void pool(const Bags& bags, Floats scales, std::span<float> out) const;
    /// The dot product of each bag's activations and its group's vector.
    void project(const Bags& bags, Floats vectors, std::span<float> out) const;
    /// Adds to the part's gradient of the weights.
    void backward(int part, const Bags& bags, const Gradients& gradients);
    /// A step of RMSProp, with one moment for each row, on the part's share of the rows.
    /// `decay` is the share of each weight that it takes away.
    ///
    /// Planes are factorised: the cells of a rank, of a file and of the whole plane also take a
    /// step together, so that what is learned on one square holds on others. That equals training
    /// with an input for each such factor, and costs the samples nothing.
    void descend(int part, float rate, float decay);

    void copy_to(std::span<float> weights) const;
    /// For a layer that is built on this one: the weights, once they are known to fit `bags`.
    FloatTable table_for(const Bags& bags) const;
    /// The part's gradient of the weights, to which the caller adds for the rows of `bags`.
    float* gradients_for(int part, const Bags& bags);
    const TrainingKernels& kernels() const { return kernels_; }
    int width() const { return settings_.width; }
    int rows() const { return static_cast<int>(moments_.size()); }

private:
    using Table = std::vector<float, TableAllocator<float>>;

    struct Part {
        Table gradients;
        /// The rows whose gradients may not be zero.
        std::vector<std::uint8_t> used_rows;
        /// The moments' decay rate to the power of the steps taken, for the bias correction.
        float beta_power = 1;
    };

    /// Rows that move together.
    struct Factor {
        std::vector<std::int32_t> rows;
        float moment = 0;
    };

    std::size_t start_of(int row) const { return std::size_t{1} * row * settings_.width; }
    void add_factors(int first_row);
    bool collect_gradients(int row);
    void move_together(Factor& factor, float rate, float* scratch);
    float step_scale(float& moment, const float* gradients, float rate) const;

    Settings settings_;
    const TrainingKernels& kernels_;
    Table weights_;
    std::vector<float> moments_;
    /// Each row's decay since it last moved, as the share that it keeps.
    std::vector<float> kept_;
    std::vector<Part> parts_;
    /// By plane.
    std::vector<std::vector<Factor>> factors_;
    std::vector<float> zeros_;
};

}  // namespace pyengines::nnue
