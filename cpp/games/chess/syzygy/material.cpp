#include "games/chess/syzygy/material.h"

#include <utility>

namespace pyengines::chess::syzygy {
namespace {

constexpr std::string_view kLetters = "PNBRQK";

}  // namespace

std::optional<Material> Material::named(std::string_view name) {
    if (name.size() > kMostMen + 1) return std::nullopt;
    Material material;
    int colour = kWhite;
    for (const char letter : name) {
        if (letter == 'V' && std::exchange(colour, kBlack) == kWhite) continue;
        const std::size_t type = kLetters.find(letter);
        if (type == std::string_view::npos) return std::nullopt;
        material.add(make_piece(colour, static_cast<PieceType>(type)));
    }
    const bool has_kings = material.count(make_piece(kWhite, kKing)) == 1 &&
                           material.count(make_piece(kBlack, kKing)) == 1;
    return has_kings ? std::optional(material) : std::nullopt;
}

std::string Material::name() const {
    std::array<std::string, 2> sides;
    for (const int colour : {kWhite, kBlack}) {
        for (int type = kKing; type >= kPawn; --type) {
            sides[colour].append(count(make_piece(colour, static_cast<PieceType>(type))),
                                 kLetters[type]);
        }
    }
    const auto strength = [&](int colour) {
        return std::pair(sides[colour].size(),
                         static_cast<std::uint32_t>(counts_ >> (32 * colour)));
    };
    const int stronger = int{strength(kBlack) > strength(kWhite)};
    return sides[stronger] + 'v' + sides[stronger ^ 1];
}

int Material::men() const {
    int men = 0;
    for (std::uint64_t rest = counts_; rest != 0; rest >>= 4) men += static_cast<int>(rest & 15);
    return men;
}

}  // namespace pyengines::chess::syzygy
