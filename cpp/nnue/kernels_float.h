// The kernels that are plain loops, which each instruction set's file vectorises.
//
// `Target` is a type of that file's own, so that the linker keeps every copy apart.
#pragma once

#include <cstddef>

#include "nnue/kernels.h"

namespace pyengines::nnue {

template <class Target>
struct FloatKernels {
    static constexpr float kLeastMean = 0.001F;

    static float centred_dot(const std::int16_t* in, const float* means, const float* weights,
                             int width) {
        return sum(width, [=](int i) { return weights[i] * offset(in, means, i); });
    }

    static float centred_norm(const std::int16_t* in, const float* means, int width) {
        return sum(width, [=](int i) { return offset(in, means, i) * offset(in, means, i); });
    }

    static void centred_step(const std::int16_t* in, float* means, float mean_rate, float* weights,
                             float weight_rate, int width) {
        for (int i = 0; i < width; ++i) {
            const float away = offset(in, means, i);
            weights[i] += weight_rate * away;
            // The mean of a silent unit would otherwise decay into denormals, which are slow.
            const float mean = means[i] + mean_rate * away;
            means[i] = mean > kLeastMean ? mean : kLeastMean;
        }
    }

    /// Unsigned, so that no file's weights can make a sum undefined.
    static std::int32_t head_output(const std::int32_t* sums, const Head& head) {
        std::uint32_t output = 0;
        for (int unit = 0; unit < kHeadUnits; ++unit) {
            const auto sum = static_cast<std::int32_t>(static_cast<std::uint32_t>(sums[unit]) +
                                                       head.unit_biases[unit]) >>
                             head.shift;
            const std::int32_t positive = sum > 0 ? sum : 0;
            output +=
                static_cast<std::uint32_t>(positive < head.ceiling ? positive : head.ceiling) *
                head.output_weights[unit];
        }
        return static_cast<std::int32_t>(output);
    }

    static float offset(const std::int16_t* in, const float* means, int i) {
        return static_cast<float>(in[i]) - means[i];
    }

    /// Adds in a fixed order, so that every vector width gets the same sum.
    template <class Term>
    static float sum(int width, Term term) {
        float lanes[kWidthStep] = {};
        for (int at = 0; at < width; at += kWidthStep) {
            for (int lane = 0; lane < kWidthStep; ++lane) lanes[lane] += term(at + lane);
        }
        return total(lanes);
    }

    static float total(float* lanes) {
        for (int lane = 0; lane < 16; ++lane) lanes[lane] += lanes[lane + 16];
        for (int lane = 0; lane < 8; ++lane) lanes[lane] += lanes[lane + 8];
        for (int lane = 0; lane < 4; ++lane) lanes[lane] += lanes[lane + 4];
        return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
    }
};

}  // namespace pyengines::nnue
