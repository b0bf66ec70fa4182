#include "games/gomoku/position.h"

#include "games/gomoku/answers.h"

namespace pyengines::gomoku {
namespace {

constexpr int kHeaderBytes = 4;

int packed_index(Point point) { return kLargestSize * y_of(point) + x_of(point); }

/// Most games are played under the rules and on the boards that tournaments use.
Rules training_rules(Random& random, Variant variant) {
    const int draw = random.below(100);
    const int least = std::max(kSmallestSize, variant.run.value_or(0));
    const int any_size = least + random.below(kLargestSize + 1 - std::min(least, kLargestSize));
    if (!variant.size) variant.size = draw < 70 ? 15 : draw < 85 ? 20 : any_size;
    if (!variant.rule) {
        const std::array shares{5.0F, 1.5F, variant.rules().run == 5 ? 2.0F : 0, 0.75F, 0.75F};
        variant.rule = static_cast<Rule>(random.pick(shares));
    }
    return variant.rules();
}

}  // namespace

Position::Position(Rules rules, const std::array<PointSet, 2>& stones, int side) : Position(rules) {
    side_ = side;
    clusters_.reserve(stones[kBlack].size() + stones[kWhite].size());
    for (const int owner : {kBlack, kWhite}) {
        stones[owner].for_each([&](Point point) {
            lines_.toggle(point, owner);
            clusters_.place(point, owner);
        });
    }
    if (lines_.has_won(side)) throw InputError("the side to move has already won");
    won_ = lines_.has_won(side ^ 1);
}

Position Position::training_start(Random& random, std::string_view variant) {
    Position position(training_rules(random, Variant::parse(variant)));
    const int size = position.rules().size;
    const int span = std::min(size, 5 + random.below(5));
    const int left = random.below(size - span + 1);
    const int top = random.below(size - span + 1);
    for (int stones = 1 + random.below(4); stones > 0; --stones) {
        const int x = left + random.below(span);
        const Point point = point_at(x, top + random.below(span));
        if (position.lines_.is_empty(point)) position.make(point);
    }
    return position;
}

Position::Packed Position::pack() const {
    Packed packed{static_cast<std::uint8_t>(rules().rule), static_cast<std::uint8_t>(rules().size),
                  static_cast<std::uint8_t>(rules().run), static_cast<std::uint8_t>(side_)};
    for (const int owner : {kBlack, kWhite}) {
        clusters_.stones(owner).for_each([&](Point point) {
            const int index = packed_index(point);
            packed[kHeaderBytes + index / 4] |= 1 << (2 * (index % 4) + owner);
        });
    }
    return packed;
}

Position Position::unpack(const Packed& packed) {
    const Rules rules{static_cast<Rule>(packed[0]), packed[1], packed[2]};
    rules.check();
    std::array<PointSet, 2> stones;
    for (int byte = 0; byte < kMostPoints / 4; ++byte) {
        for (unsigned rest = packed[kHeaderBytes + byte]; rest; rest &= rest - 1) {
            const int index = 4 * byte + std::countr_zero(rest) / 2;
            stones[std::countr_zero(rest) % 2].add(
                point_at(index % kLargestSize, index / kLargestSize));
        }
    }
    const PointSet outside = (stones[0] | stones[1]) - PointSet::square(0, rules.size - 1);
    if (packed[3] > kWhite || !outside.empty() || !(stones[0] & stones[1]).empty()) {
        throw InputError("this is not a packed Gomoku position");
    }
    return {rules, stones, packed[3]};
}

Position Position::transformed(int symmetry) const {
    std::array<PointSet, 2> stones;
    for (const int owner : {kBlack, kWhite}) {
        clusters_.stones(owner).for_each(
            [&](Point point) { stones[owner].add(transformed_move(point, symmetry)); });
    }
    return {rules(), stones, side_};
}

Move Position::transformed_move(Move move, int symmetry) const {
    const int x = symmetry & 1 ? rules().size - 1 - x_of(move) : x_of(move);
    const int y = symmetry & 2 ? rules().size - 1 - y_of(move) : y_of(move);
    return symmetry & 4 ? point_at(y, x) : point_at(x, y);
}

PointSet Position::area() const {
    if (clusters_.stone_count() > 0) return clusters_.surroundings();
    return PointSet::square((rules().size - 1) / 2, rules().size / 2);
}

bool Position::candidates(MoveList& moves) const {
    moves.clear();
    if (won_) return true;
    if (const auto forced = forced_points(lines_, side_)) {
        list_playable(lines_, *forced, side_, moves);
        if (!moves.empty()) return true;
    }
    const PointSet near = area();
    list_playable(lines_, near, side_, moves);
    if (!moves.empty()) return near == clusters_.empty_points();
    legal_moves(moves);
    return true;
}

}  // namespace pyengines::gomoku
