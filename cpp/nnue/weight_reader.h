#pragma once

#include <cstring>

#include "nnue/kernels.h"
#include "nnue/network.h"

namespace pyengines::nnue {

inline int checked_width(int width) {
    if (width < kWidthStep || width > kWidestLayer || width % kWidthStep != 0) {
        throw InputError("a layer's width must be a multiple of 32, at most 2048");
    }
    return width;
}

inline int width_of(const Widths& widths, const std::string& layer) {
    if (!widths.contains(layer)) throw InputError("the net lacks its " + layer + " layer");
    return checked_width(widths.at(layer));
}

/// Takes a net's arrays from the body of its file, one after another.
class WeightReader {
public:
    explicit WeightReader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

    template <class Numbers>
    Numbers read(int rows, int columns = 1) {
        const std::size_t count = static_cast<std::size_t>(rows) * columns;
        const std::size_t size = count * sizeof(typename Numbers::value_type);
        if (size > rest_.size()) throw InputError("the net has too few weights for its shape");
        Numbers numbers(count);
        std::memcpy(numbers.data(), rest_.data(), size);
        rest_ = rest_.subspan(size);
        return numbers;
    }

    void finish() const {
        if (!rest_.empty()) throw InputError("the net has too many weights for its shape");
    }

private:
    std::span<const std::uint8_t> rest_;
};

}  // namespace pyengines::nnue
