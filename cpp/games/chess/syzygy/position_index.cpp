#include "games/chess/syzygy/position_index.h"

#include <numeric>

namespace pyengines::chess::syzygy {
namespace {

constexpr std::uint64_t choose(int from, int count) {
    std::uint64_t ways = 1;
    for (int i = 0; i < count; ++i) ways = ways * (from - i) / (i + 1);
    return ways;
}

constexpr int from_edge(Square square) { return std::min(file_of(square), 7 - file_of(square)); }

/// From 47 for a2 and 46 for h2, up the files and then inwards. The leading pawn has the highest,
/// so this is also how many squares it leaves to the others.
constexpr int pawn_number(Square square) {
    return 47 - 12 * from_edge(square) - 2 * (rank_of(square) - 1) - file_of(square) / 4;
}

/// The placements of so many pawns whose leader is on that file, below that rank.
constexpr std::uint64_t pawn_placements(int pawns, int file, int rank) {
    std::uint64_t ways = 0;
    for (int lower = 1; lower < rank; ++lower)
        ways += choose(pawn_number(8 * lower + file), pawns - 1);
    return ways;
}

constexpr Bitboard kLongDiagonal = 0x8040201008040201;
constexpr Bitboard kBelowDiagonal = 0x0080c0e0f0f8fcfe;
/// The six squares of a1, d1 and d4's triangle that are off the diagonal.
constexpr Bitboard kTriangle = kBelowDiagonal & 0x0f0f0f0f;

constexpr bool is_on_diagonal(Square square) { return (kLongDiagonal & bit(square)) != 0; }
constexpr int place_among(Bitboard squares, Square square) {
    return count(squares & (bit(square) - 1));
}

constexpr int kKingPlacements = 462;

/// By the first king's square and the second's; kKingPlacements if they cannot stand so.
constexpr auto kKingsDigit = [] {
    std::array<std::array<std::uint16_t, 64>, 28> digits{};
    for (auto& row : digits) row.fill(kKingPlacements);
    std::uint16_t next = 0;
    const auto number = [&](Bitboard firsts, Bitboard seconds) {
        while (firsts) {
            const Square first = pop_lowest(firsts);
            const Bitboard row = bit(first) | west(bit(first)) | east(bit(first));
            for (Bitboard rest = seconds & ~(row | row << 8 | row >> 8); rest;) {
                digits[first][pop_lowest(rest)] = next++;
            }
        }
    };
    constexpr Bitboard kNearDiagonal = kLongDiagonal & 0xffffffff;
    number(kTriangle, ~Bitboard{0});
    number(kNearDiagonal, kBelowDiagonal);
    number(kNearDiagonal, kLongDiagonal);
    return digits;
}();

/// Three different men have these placements, by which is the first that is off the diagonal.
constexpr std::array<int, 4> kTrioPlacements{6 * 63 * 62, 4 * 28 * 62, 4 * 7 * 28, 4 * 7 * 6};

int trio_digit(Square a, Square b, Square c) {
    const int b_skips = int{b > a};
    const int c_skips = int{c > a} + int{c > b};
    if (!is_on_diagonal(a))
        return (place_among(kTriangle, a) * 63 + b - b_skips) * 62 + c - c_skips;
    int digit = kTrioPlacements[0];
    if (!is_on_diagonal(b)) {
        return digit + (rank_of(a) * 28 + place_among(kBelowDiagonal, b)) * 62 + c - c_skips;
    }
    digit += kTrioPlacements[1];
    const int pair = rank_of(a) * 7 + rank_of(b) - b_skips;
    if (!is_on_diagonal(c)) return digit + pair * 28 + place_among(kBelowDiagonal, c);
    return digit + kTrioPlacements[2] + pair * 6 + rank_of(c) - c_skips;
}

}  // namespace

Bitboard Perspective::squares_of(Piece piece) const {
    const Bitboard squares = position.pieces(colour_of(piece) ^ int{is_flipped}, type_of(piece));
    Bitboard seen = 0;
    for (Bitboard rest = squares; rest;) seen |= bit(pop_lowest(rest) ^ (is_flipped ? 56 : 0));
    return seen;
}

PositionIndex::PositionIndex(Bytes header, int side, Material material, int file) {
    const auto half = [&](std::uint8_t byte) { return byte >> (4 * side) & 15; };
    for (const std::uint8_t byte : header.last(material.men())) {
        const int type = (half(byte) & 7) - 1;
        require(kPawn <= type && type <= kKing);
        men_.push_back(make_piece(half(byte) >> 3, static_cast<PieceType>(type)));
    }
    require(this->material().key() == material.key() && has_pawns() == material.has_pawns());
    find_groups(this->material());
    const bool both_have_pawns = material.has_pawns(kWhite) && material.has_pawns(kBlack);
    set_place_values(half(header[0]), both_have_pawns ? half(header[1]) : -1, file);
}

Material PositionIndex::material() const {
    Material material;
    for (const Piece man : men_) material.add(man);
    return material;
}

void PositionIndex::find_groups(Material material) {
    int first = 0;
    if (!has_pawns()) {
        const auto is_single = [&](Piece man) { return material.count(man) == 1; };
        first = std::min(3, static_cast<int>(std::ranges::count_if(men_, is_single)));
        require(std::all_of(men_.begin(), men_.begin() + first, is_single));
        groups_.push_back({first, 0});
    }
    while (first < men_.size()) {
        const int equals = material.count(men_[first]);
        require(first + equals <= men_.size() &&
                std::count(&men_[first], &men_[first] + equals, men_[first]) == equals);
        groups_.push_back({equals, 0});
        first += equals;
    }
}

/// The digits of the other groups take the places that are left, in their order.
void PositionIndex::set_place_values(int leading_place, int pawns_place, int file) {
    const int leaders = groups_[0].men;
    int next = pawns_place >= 0 ? 2 : 1;
    require(leading_place < groups_.size() && pawns_place < groups_.size() &&
            leading_place != pawns_place);
    require(pawns_place < 0 || type_of(men_[leaders]) == kPawn);
    int free_squares = 64 - leaders - (next == 2 ? groups_[1].men : 0);
    const auto add_digit = [&](Group& group, std::uint64_t placements) {
        group.place_value = size_;
        size_ *= placements;
    };
    for (int place = 0; place < groups_.size(); ++place) {
        if (place == pawns_place) {
            add_digit(groups_[1], choose(48 - leaders, groups_[1].men));
        } else if (place != leading_place) {
            add_digit(groups_[next], choose(free_squares, groups_[next].men));
            free_squares -= groups_[next++].men;
        } else if (has_pawns()) {
            add_digit(groups_[0], pawn_placements(leaders, file, 7));
        } else {
            const int trios = std::reduce(kTrioPlacements.begin(), kTrioPlacements.end());
            add_digit(groups_[0], leaders == 3 ? trios : kKingPlacements);
        }
    }
}

int PositionIndex::leading_file(Perspective perspective) const {
    int file = has_pawns() ? 3 : 0;
    for (Bitboard rest = perspective.squares_of(men_[0]); rest;) {
        file = std::min(file, from_edge(pop_lowest(rest)));
    }
    return file;
}

std::uint64_t PositionIndex::of(Perspective perspective) const {
    Squares squares;
    while (squares.size() < men_.size()) {
        for (Bitboard rest = perspective.squares_of(men_[squares.size()]); rest;) {
            squares.push_back(pop_lowest(rest));
        }
    }
    std::uint64_t index = groups_[0].place_value * (has_pawns() ? leading_pawns_digit(squares)
                                                                : leading_pieces_digit(squares));

    Bitboard taken = 0;
    for (int group = 0, first = 0; group < groups_.size(); first += groups_[group++].men) {
        Bitboard own = 0;
        for (int i = 0; i < groups_[group].men; ++i) own |= bit(squares[first + i]);
        const Bitboard open = ~(taken | (type_of(men_[first]) == kPawn ? kRank1 : 0));
        taken |= own;
        for (int nth = 1; group > 0 && own; ++nth) {
            index += groups_[group].place_value * choose(place_among(open, pop_lowest(own)), nth);
        }
    }
    return index;
}

std::uint64_t PositionIndex::leading_pawns_digit(Squares& squares) const {
    const std::span pawns = std::span(squares).first(groups_[0].men);
    if (file_of(std::ranges::max(pawns, {}, pawn_number)) > 3) {
        for (Square& square : squares) square ^= 7;
    }
    std::ranges::sort(pawns, {}, pawn_number);
    const int others = groups_[0].men - 1;
    std::uint64_t digit = pawn_placements(others + 1, file_of(pawns.back()), rank_of(pawns.back()));
    for (int i = 0; i < others; ++i) digit += choose(pawn_number(pawns[i]), i + 1);
    return digit;
}

std::uint64_t PositionIndex::leading_pieces_digit(Squares& squares) const {
    const int mirror = (file_of(squares[0]) > 3 ? 7 : 0) | (rank_of(squares[0]) > 3 ? 56 : 0);
    for (Square& square : squares) square ^= mirror;
    const std::span leaders = std::span(squares).first(groups_[0].men);
    const auto off_diagonal = std::ranges::find_if_not(leaders, is_on_diagonal);
    if (off_diagonal != leaders.end() && !(kBelowDiagonal & bit(*off_diagonal))) {
        for (Square& square : squares) square = 8 * file_of(square) + rank_of(square);
    }
    if (leaders.size() == 3) return trio_digit(squares[0], squares[1], squares[2]);
    return kKingsDigit[squares[0]][squares[1]];
}

}  // namespace pyengines::chess::syzygy
