#include "games/hatetris/enemy.h"

#include <utility>

#include "base/bmi.h"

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

/// The positions at which a piece locks, at each height from `lowest` to the stack's top.
struct Fall {
    std::array<Wave, Geometry::kTallest + 1> waves;
    int lowest;
};

template <Piece kPiece>
void list_landings(const Surface& surface, const Fall& fall, Landings& out) {
    static constexpr std::array kTwins{twin(kPiece, 0), twin(kPiece, 1), twin(kPiece, 2),
                                       twin(kPiece, 3)};
    const int top = surface.height() + Well::kFloor;
    out.clear();
    for (int bottom = std::max(0, fall.lowest - 1); bottom <= top + 1; ++bottom) {
        Wave wave = 0;
        for (int turns = 0; turns < 4; ++turns) {
            const auto [first, right, up] = kTwins[turns];
            if (bottom - up < fall.lowest || bottom - up > top) continue;
            wave |= std::rotl(fall.waves[bottom - up] >> (16 * turns) & 0xffff, 16 * first + right);
        }
        for_each_placement(kPiece, bottom, wave, [&](Placement placement) {
            Landing& landing = out.append();
            lock(surface.geometry(), surface.well(), placement, landing);
            // Different cells lead to the same well only by clearing lines.
            if (landing.lines > 0 && std::ranges::count(out, landing.well, &Landing::well) > 1)
                out.pop_back();
        });
    }
}

/// The height of the lowest landing, or of any that is no higher than `enough`. Only in the first
/// case is the fall whole. `known` is a height that some landing does not pass.
template <Piece kPiece>
int lowest(const Surface& surface, int known, int enough, Fall& fall) {
    const int height = surface.height();
    int best = known;
    surface.drop<kPiece>([&](int bottom, Wave wave) {
        fall.waves[fall.lowest = bottom] = wave;
        for (int turns = 0; best > height && turns < 4; ++turns) {
            const int top = bottom + rows_used(kShapes[kPiece][turns]) - Well::kFloor;
            if (wave >> (16 * turns) & 0xffff) best = std::min(best, std::max(height, top));
        }
        for_each_placement(kPiece, bottom, surface.filling<kPiece>(bottom, wave), [&](auto place) {
            if (bottom + 4 < height + Well::kFloor) {
                const Wave rows = surface.filled_rows<kPiece>(bottom) >> (16 * place.turns);
                best = std::min(best, height - std::popcount(rows & 0xffff));
            } else {  // it may lose, or uncover empty rows
                best =
                    std::min(best, lock(surface.geometry(), surface.well(), place).well.height());
            }
        });
        return best > enough;
    });
    return best;
}

Piece worst_piece(const Surface& surface, Landings& out) {
    const int known = surface.is_roomy() ? surface.height() : Geometry::kTallest;
    std::array<Fall, kPieces> falls;
    Piece worst = kS;
    int greatest = -1;
    for_each_piece([&](auto piece) {
        if (greatest == known) return;
        const int height = lowest<piece>(surface, known, greatest, falls[piece]);
        if (height > greatest) std::tie(worst, greatest) = std::pair(piece(), height);
    });
    for_each_piece([&](auto piece) {
        if (piece == worst) list_landings<piece>(surface, falls[piece], out);
    });
    return worst;
}

}  // namespace

int find_landings(const Surface& surface, Piece piece, Landings& out) {
    int height = 0;
    for_each_piece([&](auto each) {
        if (each != piece) return;
        Fall fall;
        height = lowest<each>(surface, Geometry::kTallest, -1, fall);
        list_landings<each>(surface, fall, out);
    });
    return height;
}

Piece mild_deal(const Surface& surface, Landings& out) {
    return with_bmi([&] { return worst_piece(surface, out); });
}

}  // namespace pyengines::hatetris
