#include "games/gomoku/search/vct.h"

#include "games/gomoku/answers.h"

namespace pyengines::gomoku {
namespace {

constexpr int kFoursPerSearch = 64;
constexpr std::array<Point, 2> kNoTrail{kNoMove, kNoMove};

}  // namespace

void VctSearch::start(const Lines& lines, int attacker) {
    lines_ = lines;
    attacker_ = attacker;
    salt_ = scramble(salt_ + 1);
    refutations_.fill(0);
}

int VctSearch::search(Limits limits, const PointSet* firsts) {
    first_move_ = kNoMove;
    cuts_ = 0;
    if (firsts == nullptr) return attack(limits, kNoTrail);
    int plies = 0;
    lines_.for_each_five(attacker_, [&](Point point) {
        if (!firsts->contains(point)) return;
        first_move_ = point;
        plies = 1;
    });
    if (plies > 0 || lines_.can_make_five(attacker_)) return plies;
    return try_threats(limits, kNoTrail, firsts, first_move_);
}

int VctSearch::attack(Limits limits, Trail trail) {
    if (lines_.can_make_five(attacker_)) return limits.plies > 0 ? 1 : cut();
    if (limits.plies < 3) return cut();
    Entry known = entry().key == key() ? entry() : Entry{.key = key()};
    if (known.plies > limits.plies) known = {.key = key()};
    if (known.plies > 0 || known.tried == kEveryDepth) return known.plies;
    if (known.tried > limits.threats) return cut();

    const std::uint64_t earlier_cuts = cuts_;
    int plies = 0;
    if (known.tried == 0) {
        VcfSearch fours(lines_, attacker_);
        plies = fours.search(limits.plies, kFoursPerSearch);
        budget_ -= 1 + fours.spent();
        known.tried = 1;
    }
    if (plies == 0) {
        const bool goes_on = limits.threats > 0 || lines_.can_make_five(attacker_ ^ 1);
        plies = goes_on ? try_threats(limits, trail, nullptr, known.move) : cut();
    }
    known.plies = static_cast<std::uint16_t>(plies);
    if (!is_spent()) {
        known.tried =
            cuts_ == earlier_cuts ? kEveryDepth : static_cast<std::uint16_t>(limits.threats + 1);
    }
    entry() = known;
    return plies;
}

int VctSearch::try_threats(Limits limits, Trail trail, const PointSet* allowed, Point& winner) {
    PointList moves;
    const bool must_block = lines_.can_make_five(attacker_ ^ 1);
    must_block ? list_blocks(moves) : list_threats(trail, moves);
    for (const Point point : moves) {
        if (is_spent()) break;
        if (scope_ == Scope::kEveryFour && !lines_.makes_four(point, attacker_)) continue;
        if ((allowed && !allowed->contains(point)) || !may_play(lines_, point, attacker_)) continue;
        // A forced block is not the attacker's choice, and uses up none of the threats.
        const int plies =
            must_block ? threaten(point, limits, trail)
                       : threaten(point, {limits.threats - 1, limits.plies}, {point, trail[0]});
        if (plies > 0) {
            winner = point;
            return plies;
        }
    }
    return 0;
}

int VctSearch::threaten(Point point, Limits limits, Trail trail) {
    lines_.toggle(point, attacker_);
    const int rest = defend({limits.threats, limits.plies - 1}, trail);
    lines_.toggle(point, attacker_);
    return rest > 0 ? rest + 1 : 0;
}

int VctSearch::defend(Limits limits, Trail trail, Point* toughest) {
    --budget_;
    Defences defences;
    if (!list_defences(limits.plies, defences)) return 0;
    std::ranges::stable_sort(defences.moves, std::greater(),
                             [&](Point point) { return refutations_[point]; });
    int longest = 0;
    for (const Point point : defences.moves) {
        lines_.toggle(point, attacker_ ^ 1);
        const int rest = attack({limits.threats, limits.plies - 1}, trail);
        lines_.toggle(point, attacker_ ^ 1);
        if (rest == 0) {
            refutations_[point] += int{refutations_[point] < UINT16_MAX};
            return 0;
        }
        if (rest + 1 > longest && toughest != nullptr) *toughest = point;
        longest = std::max(longest, rest + 1);
    }
    if (toughest != nullptr && longest < defences.plies_otherwise) {
        PointList others;
        list_playable(lines_, lines_.empty_points(), attacker_ ^ 1, others);
        for (const Point point : others) {
            if (!defences.moves.contains(point)) *toughest = point;
        }
    }
    return std::max(longest, defences.plies_otherwise);
}

bool VctSearch::list_defences(int plies, Defences& out) {
    const int defender = attacker_ ^ 1;
    if (lines_.can_make_five(defender)) return false;
    std::optional<PointSet> points = forced_points(lines_, defender);
    out.plies_otherwise = lines_.can_make_five(attacker_) ? 2 : 4;
    if (!points) {
        VcfSearch fours(lines_, attacker_);
        const int planned = fours.search(plies - 1, kFoursPerSearch);
        budget_ -= fours.spent();
        if (planned == 0) return false;
        points = fours.zone();
        out.plies_otherwise = planned + 1;
    }
    list_playable(lines_, *points, defender, out.moves);
    if (out.plies_otherwise > plies) cut();
    return out.plies_otherwise <= plies;
}

void VctSearch::list_blocks(PointList& out) const {
    for (const Point block : lines_.blocks(attacker_ ^ 1)) out.push_back(block);
}

void VctSearch::list_threats(Trail trail, PointList& out) const {
    // What a point makes on one line: a four, an open three, another three, an open two.
    constexpr std::array<int, 4> kWorth{5, 8, 3, 2};
    std::array<std::uint8_t, kPointCodes> worth{};
    // With the shortest run, even a lone stone is a "three".
    PointSet threats = lines_.rules().run == kShortestRun ? lines_.empty_points() : PointSet();
    lines_.for_each_line([&](int index, const Lines::Line& line) {
        if (Lines::half(line.stones, attacker_) == 0) return;
        const auto lacking = lines_.windows<4>(line.stones, line.empty);
        const std::array made{line.fours, lines_.shared(lines_.open_pairs(lacking[3], line.empty)),
                              lines_.covered(lacking[3]),
                              lines_.shared(lines_.open_pairs(lacking[4], line.empty))};
        Lines::Bits rest = line.empty;
        for (std::size_t kind = 0; kind < made.size(); rest &= ~made[kind++]) {
            Lines::for_each_in(index, made[kind] & rest, attacker_, [&](Point point) {
                worth[point] += kWorth[kind];
                if (kind + 1 < made.size()) threats.add(point);
            });
        }
    });
    const int reach = lines_.rules().run - 1;
    threats.for_each([&](Point point) {
        if (scope_ != Scope::kConnectedThreats || trail[0] == kNoMove ||
            in_line(point, trail[0], reach) ||
            (trail[1] != kNoMove && in_line(point, trail[1], reach))) {
            out.push_back(point);
        }
    });
    std::ranges::sort(out, std::greater(),
                      [&](Point point) { return worth[point] * kPointCodes + point; });
}

std::vector<Move> VctSearch::line(Limits limits) {
    const Lines start = lines_;
    std::vector<Move> moves;
    Trail trail = kNoTrail;
    for (Point move = first_move_;; move = kNoMove) {
        if (move == kNoMove && !lines_.can_make_five(attacker_)) {
            if (attack(limits, trail) == 0) break;
            move = entry().move;
        }
        if (move == kNoMove) {
            VcfSearch fours(lines_, attacker_);
            const int plies = lines_.can_make_five(attacker_) ? 1 : entry().plies;
            if (fours.search(plies, kFoursPerSearch) > 0) fours.append_line(moves);
            break;
        }
        moves.push_back(move);
        if (lines_.makes_five(move, attacker_)) break;
        if (!lines_.can_make_five(attacker_ ^ 1)) {
            limits.threats = std::max(0, limits.threats - 1);
            trail = {move, trail[0]};
        }
        lines_.toggle(move, attacker_);
        Point reply = kNoMove;
        if (defend({limits.threats, limits.plies - 1}, trail, &reply) == 0 || reply == kNoMove) {
            break;
        }
        moves.push_back(reply);
        lines_.toggle(reply, attacker_ ^ 1);
        limits.plies -= 2;
    }
    lines_ = start;
    return moves;
}

}  // namespace pyengines::gomoku
