#include "games/hatetris/nnue/patches.h"

namespace pyengines::hatetris {
namespace {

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
        if (size.rows == 0) band_reach_ = std::max(band_reach_, size.height);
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

Patches::Picture::Picture(const Geometry& geometry, const Well& well) {
    std::fill_n(rows_.begin(), kMargin, geometry.full_row());
    show(well);
}

inline std::uint16_t* Patches::list(const Strip& strip, const Picture& picture, Band bottoms,
                                    std::uint16_t* out) {
    const auto [size, column, first_input, multiplier] = strip;
    const int step = size.rows != 0 ? 1 << size.bits : 0;
    const int shift = 64 - size.bits;
    // Going up, each row enters the pattern in its low bits.
    std::uint64_t cells = 0;
    const Row* row = picture.row(bottoms.first);
    const auto take = [&, from = column, width = size.width] {
        cells = cells << width | (*row++ >> from & ((1U << width) - 1));
    };
    for (int taken = 1; taken < size.height; ++taken) take();
    for (int bottom = bottoms.first, input = first_input; bottom < bottoms.end; ++bottom) {
        take();
        *out++ = static_cast<std::uint16_t>(input + (cells * multiplier >> shift));
        input += step;
    }
    return out;
}

int Patches::describe(const Picture& picture, const Stack& stack, int bar, Band band,
                      Inputs& out) const {
    const std::array<int, kCounts> counts{bar - stack.height, bar - stack.buried, stack.open()};
    std::uint16_t* next = out.data();
    for (int kind = 0; kind < kCounts; ++kind) {
        const int count = std::clamp(counts[kind], 0, geometry_.bar());
        *next++ = static_cast<std::uint16_t>(kind * kInputsPerCount + count);
    }
    for (const Strip& strip : strips_) {
        const int rows = strip.size.rows;
        const int first =
            rows > 0 ? stack.height + 1 - strip.size.height - rows : stack.buried - kSeenBuried;
        next = list(strip, picture, rows == 0 ? band : Band{first, first + std::abs(rows)}, next);
    }
    return static_cast<int>(next - out.data());
}

int Patches::describe(const Picture& picture, Band band, Inputs& out) const {
    std::uint16_t* next = out.data();
    for (const Strip& strip : strips_) {
        if (strip.size.rows == 0) next = list(strip, picture, band, next);
    }
    return static_cast<int>(next - out.data());
}

}  // namespace pyengines::hatetris
