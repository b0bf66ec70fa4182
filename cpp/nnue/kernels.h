// The arithmetic of a net, once for each instruction set. All give identical results.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "nnue/cell_grid.h"
#include "nnue/training_kernels.h"

namespace pyengines::nnue {

/// Widths are multiples of this, and every vector is aligned to 64 bytes.
inline constexpr int kWidthStep = 32;
/// 1.0 in an accumulator and in its activations.
inline constexpr int kActivationOne = 512;

inline constexpr int kInputsPerBag = 5;
inline constexpr int kInputsPerCell = 4;
/// A pooled sum's 1.0 is this many whole cells.
inline constexpr int kCellsPerPool = 4;
/// The activations that make one step of a pooled sum. So the largest board's fits 16 bits.
inline constexpr int kPoolStep = 8;

struct RowList {
    const std::uint16_t* rows;
    int count;
};

/// A hidden layer of kHeadUnits clipped units, and one output.
struct Head {
    /// For each pair of inputs and each unit, the two weights.
    const std::int16_t* unit_weights;
    const std::int32_t* unit_biases;
    /// A unit is its sum shifted right by this, and held between 0 and the ceiling.
    int shift;
    std::int32_t ceiling;
    const std::int32_t* output_weights;
};

inline constexpr int kHeadUnits = 32;

struct Kernels {
    const char* name;

    /// out = base + the added rows of `weights` - the removed rows, wrapping at 16 bits.
    void (*accumulate)(std::int16_t* out, const std::int16_t* base, const std::int16_t* weights,
                       int width, RowList added, RowList removed);

    /// out = base + twice the listed rows of `weights`, wrapping at 16 bits. For a large table,
    /// which takes half the cache in bytes.
    void (*accumulate_bytes)(std::int16_t* out, const std::int16_t* base,
                             const std::int8_t* weights, int width, RowList rows);

    /// out = base + the activations of bags, wrapping at 16 bits. A bag's sum is `biases` plus
    /// four times its kInputsPerBag of the listed rows of `weights`.
    void (*pool_bags)(std::int16_t* out, const std::int16_t* base, const std::int16_t* biases,
                      const std::int8_t* weights, int width, RowList rows);

    /// out = clamp(in, 0, 1) squared, rounded to nearest.
    void (*activate)(std::int16_t* out, const std::int16_t* in, int width);

    /// Sets each listed row of `out` to the activation of `base` plus the rows of `weights` that
    /// its next kInputsPerCell `inputs` name. `sums` follow the change, wrapping at 16 bits.
    void (*activate_cells)(std::int16_t* out, std::int16_t* sums, RowList cells,
                           const std::int16_t* base, const std::int16_t* weights,
                           const std::uint16_t* inputs, int width);

    /// The same for a mixing layer to read: clamp(in, 0, 1), where 1.0 is kMixingOne.
    void (*clamp_cells)(std::int16_t* out, RowList cells, const std::int16_t* base,
                        const std::int16_t* weights, const std::uint16_t* inputs, int width);

    /// Sets each listed row of the grid `out` to the activation of the grid `in`, convolved with
    /// `weights`. The row of `sums` that `regions` has for the cell follows, wrapping at 16 bits.
    void (*mix_cells)(std::int16_t* out, std::int16_t* sums, RowList cells,
                      const std::uint8_t* regions, const std::int16_t* in,
                      const std::int16_t* weights, int width);

    /// `out` is the total of the kRegions rows of `sums`, and then the total of their activations,
    /// in steps of kPoolStep. A region is activated at a kCellsPerPool-th of its sums.
    void (*pool_regions)(std::int16_t* out, const std::int16_t* sums, int width);

    /// out[i] = in . weights[rows[i]], wrapping at 32 bits. The count is a multiple of four.
    void (*dot)(std::int32_t* out, const std::int16_t* in, const std::int16_t* weights, int width,
                RowList rows);

    /// The output of a head for each of `count` rows of `in`, wrapping at 32 bits.
    void (*run_heads)(std::int32_t* out, const std::int16_t* in, int count, int width, Head head);

    /// (in - means) . weights
    float (*centred_dot)(const std::int16_t* in, const float* means, const float* weights,
                         int width);

    /// (in - means) . (in - means)
    float (*centred_norm)(const std::int16_t* in, const float* means, int width);

    /// Adds (in - means), times each one's rate, to the means and to the weights.
    void (*centred_step)(const std::int16_t* in, float* means, float mean_rate, float* weights,
                         float weight_rate, int width);

    TrainingKernels training;
};

/// The kernels that this processor can run, fastest first.
const std::vector<const Kernels*>& available_kernels();

/// "auto" is the fastest. Throws InputError if this processor has none of that name.
const Kernels& find_kernels(std::string_view name);

extern const Kernels kPortableKernels;
extern const Kernels kAvx2Kernels;
extern const Kernels kAvx512Kernels;
extern const Kernels kNeonKernels;

/// A layer's outputs, and the kernels to work on them with.
struct Activations {
    const std::int16_t* values = nullptr;
    int width = 0;
    const Kernels* kernels = &kPortableKernels;
};

}  // namespace pyengines::nnue
