// The first layer of a HATETRIS net.
#pragma once

#include "games/hatetris/nnue/patches.h"
#include "games/hatetris/nnue/windows.h"
#include "games/hatetris/surface.h"
#include "nnue/network.h"

namespace pyengines::hatetris {

/// The features' version in a net's header, for patches and windows alike.
inline constexpr int kFeaturesVersion = 3;

/// The active inputs of a well, or of a part of it.
struct InputList {
    template <class Kind>
    void set_to_band(const Kind& features, const typename Kind::Picture& picture,
                     const Stack& stack, int bar, Band band) {
        std::uint16_t* next = inputs.data();
        features.for_each_in_band(picture, stack, bar, band, Appender{next});
        count = static_cast<int>(next - inputs.data());
    }

    /// Those that are in no band, and then the band's.
    template <class Kind>
    void set(const Kind& features, const typename Kind::Picture& picture, const Stack& stack,
             int bar, Band band) {
        std::uint16_t* next = inputs.data();
        features.for_each_unbanded(picture, stack, bar, Appender{next});
        features.for_each_in_band(picture, stack, bar, band, Appender{next});
        count = static_cast<int>(next - inputs.data());
    }

    template <class Kind>
    void set(const Kind& features, const Well& well, const Stack& stack, int bar) {
        set(features, {features.geometry(), well}, stack, bar, Kind::whole_band(stack));
    }

    nnue::RowList rows() const { return {inputs.data(), count}; }

    struct Appender {
        void operator()(int input) const { *next++ = static_cast<std::uint16_t>(input); }
        std::uint16_t*& next;
    };

    int count;
    std::array<std::uint16_t, kMostActive> inputs;
};

/// Either kind of features adds up to sums, of which a child takes most from its parent. Patches
/// are activated after that, and windows before.
struct InputLayer {
    /// out = base + what the inputs add.
    void add(const Patches& /*kind*/, std::int16_t* out, const std::int16_t* base,
             const InputList& list, const nnue::Kernels& kernels) const {
        kernels.accumulate_bytes(out, base, weights.data(), width, list.rows());
    }
    void add(const Windows& /*kind*/, std::int16_t* out, const std::int16_t* base,
             const InputList& list, const nnue::Kernels& kernels) const {
        kernels.pool_bags(out, base, biases.data(), weights.data(), width, list.rows());
    }

    /// The sums of no inputs.
    const std::int16_t* start(const Patches& /*kind*/) const { return biases.data(); }
    static const std::int16_t* start(const Windows& /*kind*/) { return kZeros.data(); }

    /// Turns so many wells' sums into their activations.
    void finish(const Patches& /*kind*/, std::int16_t* sums, int count,
                const nnue::Kernels& kernels) const {
        kernels.activate(sums, sums, count * width);
    }
    void finish(const Windows& /*kind*/, std::int16_t* /*sums*/, int /*count*/,
                const nnue::Kernels& /*kernels*/) const {}

    /// Most weights are not in the cache.
    void prefetch(const InputList& list) const {
        for (const std::uint16_t input : std::span(list.inputs).first(list.count))
            prefetch_row(weights.data(), width, input);
    }

    alignas(64) static constexpr std::array<std::int16_t, nnue::kWidestLayer> kZeros{};

    int width;
    nnue::AlignedBytes weights;
    nnue::AlignedVector biases;
};

}  // namespace pyengines::hatetris
