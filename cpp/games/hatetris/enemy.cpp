#include "games/hatetris/enemy.h"

#include <utility>

namespace pyengines::hatetris {
namespace {

template <class Call>
void for_each_piece(Call call) {
    [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
        (call(std::integral_constant<Piece, static_cast<Piece>(kIndex)>()), ...);
    }(std::make_integer_sequence<int, kPieces>());
}

/// The first turn that has the same cells as another, and how far its box is from that one's.
struct Twin {
    int turns;
    int right;
    int up;
};

constexpr Twin twin(Piece piece, int turns) {
    const auto corner = [](Shape shape) {
        return std::pair(std::countr_zero(footprint(shape)), std::countr_zero(shape) / 16);
    };
    const auto [left, low] = corner(kShapes[piece][turns]);
    for (int first = 0;; ++first) {
        const auto [first_left, first_low] = corner(kShapes[piece][first]);
        if (kShapes[piece][first] >> (16 * first_low + first_left) ==
            kShapes[piece][turns] >> (16 * low + left)) {
            return {first, left - first_left, low - first_low};
        }
    }
}

template <Piece kPiece>
void find(const Surface& surface, Landings& out) {
    static constexpr std::array kTwins{twin(kPiece, 0), twin(kPiece, 1), twin(kPiece, 2),
                                       twin(kPiece, 3)};
    std::array<Wave, Geometry::kTallest + 1> waves{};
    std::uint32_t bottoms = 0;
    surface.drop<kPiece>([&](int bottom, Wave wave) {
        for (int turns = 0; turns < 4; ++turns) {
            const auto [first, right, up] = kTwins[turns];
            const Wave lefts = wave >> (16 * turns) & 0xffff;
            if (lefts == 0) continue;
            waves[bottom + up] |= std::rotl(lefts, 16 * first + right);
            bottoms |= 1U << (bottom + up);
        }
        return true;
    });
    for (; bottoms; bottoms &= bottoms - 1) {
        const int bottom = std::countr_zero(bottoms);
        for_each_placement(kPiece, bottom, waves[bottom], [&](Placement placement) {
            Landing& landing = out.append();
            lock(surface.geometry(), surface.well(), placement, landing);
            // Different cells lead to the same well only by clearing lines.
            if (landing.lines > 0 && std::ranges::count(out, landing.well, &Landing::well) > 1)
                out.pop_back();
        });
    }
}

/// The height of the lowest landing, or of any that is no higher than `enough`.
template <Piece kPiece>
int lowest(const Surface& surface, int enough) {
    int best = Geometry::kTallest;
    surface.drop<kPiece>([&](int bottom, Wave wave) {
        for (int turns = 0; turns < 4; ++turns) {
            const int rows = rows_used(kShapes[kPiece][turns]);
            const int height = std::max(surface.height(), bottom + rows - Well::kFloor);
            best = std::min(best, wave >> (16 * turns) & 0xffff ? height : best);
        }
        if (best <= enough) return false;
        for_each_placement(kPiece, bottom, wave & surface.filling<kPiece>(bottom), [&](auto place) {
            best = std::min(best, lock(surface.geometry(), surface.well(), place).well.height());
        });
        return best > enough;
    });
    return best;
}

}  // namespace

void find_landings(const Surface& surface, Piece piece, Landings& out) {
    out.clear();
    for_each_piece([&](auto each) {
        if (each == piece) find<each>(surface, out);
    });
}

int best_height(const Surface& surface, Piece piece) {
    int height = 0;
    for_each_piece([&](auto each) {
        if (each == piece) height = lowest<each>(surface, -1);
    });
    return height;
}

Piece mild_deal(const Surface& surface) {
    Piece worst = kS;
    int greatest = -1;
    for_each_piece([&](auto piece) {
        const int height = lowest<piece>(surface, greatest);
        if (height > greatest) std::tie(worst, greatest) = std::pair(piece(), height);
    });
    return worst;
}

}  // namespace pyengines::hatetris
