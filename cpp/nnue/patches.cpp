#include "nnue/patches.h"

namespace pyengines::hatetris {
namespace {

constexpr int kSeenBuried = 3;
constexpr int kMostCells = 64;
constexpr int kMostBits = 15;
/// The inputs that count rows come first.
constexpr int kCounts = 3;
constexpr int kInputsPerCount = 32;

/// Fibonacci hashing, or none if the pattern fits. Either way, bits above the pattern fall off.
std::uint64_t multiplier_for(int cells, int bits) {
    constexpr std::uint64_t kGolden = 0x9e3779b97f4a7c15;
    const int spare = 64 - cells;
    return (cells > bits ? kGolden >> spare | 1 : 1) << spare;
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
        for (int column = 0; column + size.width <= geometry.width; ++column) {
            band_at(column, size.width)
                .strips.push_back({size, inputs_, multiplier_for(cells, size.bits)});
            active += size.rows != 0 ? std::abs(size.rows) : Geometry::kTallest + kSeenBuried;
            inputs_ += std::max(1, std::abs(size.rows)) << size.bits;
        }
        if (active > kMostActive || inputs_ > 1 << 16) {
            throw InputError("with the rectangle " + name +
                             ", a net has over 1,024 patches or 65,536 inputs");
        }
    }
}

Patches::Band& Patches::band_at(int column, int width) {
    for (Band& band : bands_) {
        if (band.column == column && band.width == width) return band;
    }
    return bands_.emplace_back(Band{column, width, {}});
}

std::pair<int, int> Patches::Strip::tops(const Stack& stack) const {
    if (size.rows > 0) return {stack.height - size.rows, stack.height};
    const int first = stack.buried - kSeenBuried + size.height - 1;
    return {first, size.rows < 0 ? first - size.rows : stack.height + size.height - 1};
}

int Patches::describe(const Well& well, const Stack& stack, int bar, Inputs& out) const {
    std::uint16_t* next = out.data();
    const auto list = [&](auto input) { *next++ = static_cast<std::uint16_t>(input); };
    list(std::clamp(bar - stack.height, 0, geometry_.bar()));
    list(kInputsPerCount + std::clamp(bar - stack.buried, 0, geometry_.bar()));
    list(2 * kInputsPerCount + std::min(stack.open(), geometry_.bar()));

    // For each row, its cells in the low bits and those of the rows below it in the rest.
    constexpr int kBelow = Geometry::kTallest;
    std::array<std::uint64_t, kBelow + 3 * std::size_t{Geometry::kTallest}> storage;
    std::uint64_t* const patterns = &storage[kBelow];
    for (const auto& [column, width, strips] : bands_) {
        int lowest = 0;
        int highest = 0;
        for (const Strip& strip : strips) {
            const auto [first, end] = strip.tops(stack);
            lowest = std::min(lowest, first);
            highest = std::max(highest, end);
        }
        std::uint64_t cells = UINT64_MAX;
        const std::uint64_t base = 1U << width;
        int row = lowest;
        for (; row < 0; ++row) patterns[row] = cells;
        for (; row < stack.height; ++row) {
            cells = cells * base + (well.rows[Well::kFloor + row] >> column & (base - 1));
            patterns[row] = cells;
        }
        for (; row < highest; ++row) patterns[row] = cells *= base;

        for (const Strip& strip : strips) {
            const int step = strip.size.rows != 0 ? 1 << strip.size.bits : 0;
            const int shift = 64 - strip.size.bits;
            const auto [first, end] = strip.tops(stack);
            for (int top = first, input = strip.first_input; top < end; ++top, input += step) {
                list(input + (patterns[top] * strip.multiplier >> shift));
            }
        }
    }
    return static_cast<int>(next - out.data());
}

}  // namespace pyengines::hatetris
