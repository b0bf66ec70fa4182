#include "games/hatetris/nnue/patches.h"

namespace pyengines::hatetris {
namespace {

constexpr int kMostCells = 64;
constexpr int kMostBits = 15;

/// Fibonacci hashing, or none if the pattern fits. Either way, bits above the pattern fall off.
std::uint64_t multiplier_for(int cells, int bits) {
    const int spare = 64 - cells;
    return (cells > bits ? kGoldenRatio >> spare | 1 : 1) << spare;
}

}  // namespace

Patches::Patches(const Geometry& geometry, const std::vector<Rectangle>& rectangles)
    : geometry_(geometry), inputs_(kCounts * kInputsPerCount) {
    int active = kCounts;
    for (Rectangle size : rectangles) {
        const std::string name = std::to_string(size.width) + "x" + std::to_string(size.height);
        if (size.width > geometry.width) {
            throw InputError("the rectangle " + name + " is wider than the well");
        }
        if (size.width < 1 || size.height < 1 ||
            size.height > std::min(Geometry::kTallest, kMostCells / size.width) ||
            size.rows < -Geometry::kTallest || size.rows > Geometry::kTallest || size.bits < 1 ||
            size.bits > kMostBits) {
            throw InputError("the rectangle " + name +
                             " may have at most 64 cells, 30 rows and 15 bits");
        }
        const int cells = size.width * size.height;
        size.bits = std::min(size.bits, cells);
        if (size.rows == 0) band_reach_ = std::max(band_reach_, size.height);
        for (int column = 0; column + size.width <= geometry.width; ++column) {
            (size.rows == 0 ? banded_ : unbanded_)
                .push_back({size, column, inputs_, multiplier_for(cells, size.bits)});
            active += size.rows != 0 ? std::abs(size.rows) : Geometry::kTallest + kSeenBuried;
            inputs_ += std::max(1, std::abs(size.rows)) << size.bits;
        }
        if (active > kMostActive || inputs_ > 1 << 16) {
            throw InputError("with the rectangle " + name +
                             ", a net has over 1,024 patches or 65,536 inputs");
        }
    }
}

Patches::Picture::Picture(const Geometry& geometry, const Well& well) {
    std::fill_n(rows_.begin(), kMargin, geometry.full_row());
    show(well);
}

}  // namespace pyengines::hatetris
