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
            strips_.push_back({size, column, inputs_, multiplier_for(cells, size.bits)});
            active += size.rows != 0 ? std::abs(size.rows) : Geometry::kTallest + kSeenBuried;
            inputs_ += std::max(1, std::abs(size.rows)) << size.bits;
        }
        if (active > kMostActive || inputs_ > 1 << 16) {
            throw InputError("with the rectangle " + name +
                             ", a net has over 1,024 patches or 65,536 inputs");
        }
    }
}

int Patches::describe(const Well& well, const Stack& stack, int bar, Inputs& out) const {
    // Rows from the bottom, with full ones below the floor and empty ones above the well.
    constexpr int kMargin = 2 * Geometry::kTallest;
    std::array<Row, 3 * std::size_t{kMargin}> padded{};
    Row* const rows = &padded[kMargin];
    std::fill_n(padded.begin(), kMargin, geometry_.full_row());
    std::copy_n(&well.rows[Well::kFloor], Geometry::kTallest, rows);

    std::uint16_t* next = out.data();
    const auto list = [&](auto input) { *next++ = static_cast<std::uint16_t>(input); };
    list(std::clamp(bar - stack.height, 0, geometry_.bar()));
    list(kInputsPerCount + std::clamp(bar - stack.buried, 0, geometry_.bar()));
    list(2 * kInputsPerCount + std::min(stack.open(), geometry_.bar()));

    for (const auto& [size, column, first_input, multiplier] : strips_) {
        // The bottom rows of the lowest patch, and of the one above the highest.
        const int first =
            size.rows > 0 ? stack.height + 1 - size.height - size.rows : stack.buried - kSeenBuried;
        const int end = size.rows != 0 ? first + std::abs(size.rows) : stack.height;
        const int step = size.rows != 0 ? 1 << size.bits : 0;
        const int width = size.width;
        const int shift = 64 - size.bits;
        // Going up, each row enters the pattern in its low bits.
        std::uint64_t cells = 0;
        const Row* row = rows + first;
        const auto take = [&, from = column] {
            cells = cells << width | (*row++ >> from & ((1U << width) - 1));
        };
        for (int taken = 1; taken < size.height; ++taken) take();
        for (int bottom = first, input = first_input; bottom < end; ++bottom, input += step) {
            take();
            list(input + (cells * multiplier >> shift));
        }
    }
    return static_cast<int>(next - out.data());
}

}  // namespace pyengines::hatetris
