#include "games/gomoku/search/vcf.h"

namespace pyengines::gomoku {

void append_last_moves(const Lines& lines, int attacker, std::vector<Move>& line) {
    const Lines::Fives ends = lines.fives(attacker);
    PointList replies;
    list_playable(lines, lines.empty_points(), attacker ^ 1, replies);
    if (replies.empty()) return;
    const auto* const block = std::ranges::find_first_of(replies, ends);
    const Point reply = block != replies.end() ? *block : replies[0];
    line.insert(line.end(), {reply, ends[int{ends[0] == reply}]});
}

int VcfSearch::search(int plies, int budget) {
    plan_.clear();
    budget_ = budget;
    spent_ = 0;
    if (lines_.can_make_five(attacker_)) return plies > 0 ? 1 : 0;
    return attack(std::min(plies, kLongest), kNoMove);
}

int VcfSearch::attack(int plies, Point last) {
    if (plies < 3) return 0;
    const Fours fours = fours_to_try(last);
    SmallList<std::pair<Point, Point>, Fours::kCapacity> blocked;
    for (const Point four : fours) {
        if (!may_play(lines_, four, attacker_)) continue;
        const Lines::Fives ends = lines_.fives_after(four, attacker_);
        if (ends.size() == 2) {
            plan_.push_back(four);
            return 3;
        }
        blocked.push_back({four, ends[0]});
    }
    if (plies < 5 && !lines_.rules().has_forbidden_moves(attacker_ ^ 1)) return 0;
    for (const auto& [four, block] : blocked) {
        if (spent_ >= budget_) break;
        ++spent_;
        if (const int length = try_four(four, block, plies)) return length;
    }
    return 0;
}

VcfSearch::Fours VcfSearch::fours_to_try(Point last) const {
    Fours fours;
    if (lines_.can_make_five(attacker_ ^ 1)) {
        const Lines::Fives threats = lines_.fives(attacker_ ^ 1);
        if (threats.size() == 1 && lines_.makes_four(threats[0], attacker_)) {
            fours.push_back(threats[0]);
        }
        return fours;
    }
    const int reach = lines_.rules().run - 1;
    lines_.for_each_four(attacker_, [&](Point four) {
        if (fours.size() < Fours::kCapacity && (last == kNoMove || in_line(four, last, reach))) {
            fours.push_back(four);
        }
    });
    return fours;
}

int VcfSearch::try_four(Point four, Point block, int plies) {
    plan_.push_back(four);
    lines_.toggle(four, attacker_);
    int length = 3;
    if (may_play(lines_, block, attacker_ ^ 1)) {
        plan_.push_back(block);
        lines_.toggle(block, attacker_ ^ 1);
        const int rest = attack(plies - 2, four);
        lines_.toggle(block, attacker_ ^ 1);
        length = rest > 0 ? rest + 2 : 0;
        if (length == 0) plan_.pop_back();
    }
    lines_.toggle(four, attacker_);
    if (length == 0) plan_.pop_back();
    return length;
}

void VcfSearch::append_line(std::vector<Move>& line) const {
    Lines after = lines_;
    for (int i = 0; i < plan_.size(); ++i) {
        after.toggle(plan_[i], attacker_ ^ (i & 1));
        line.push_back(plan_[i]);
    }
    plan_.empty() ? line.push_back(after.fives(attacker_)[0])
                  : append_last_moves(after, attacker_, line);
}

PointSet VcfSearch::zone() const {
    const int defender = attacker_ ^ 1;
    PointSet zone;
    const auto add = [&](Point point) { zone.add(point); };
    bool rests_on_forbidden_moves = false;
    for (int i = 0; i < plan_.size(); ++i) {
        if (i % 2 == 0) {
            // With a stone on one of these, the defender would have a four by now.
            lines_.for_each_four(defender, add);
            rests_on_forbidden_moves |= !may_surely_play(lines_, plan_[i], attacker_);
        }
        zone.add(plan_[i]);
        lines_.toggle(plan_[i], attacker_ ^ (i & 1));
    }
    lines_.for_each_five(attacker_, add);
    rests_on_forbidden_moves |= lines_.fives(attacker_).size() < 2;
    for (int i = 0; i < plan_.size(); ++i) lines_.toggle(plan_[i], attacker_ ^ (i & 1));
    // A stone anywhere may decide whether a three is real.
    return rests_on_forbidden_moves ? lines_.empty_points() : zone;
}

}  // namespace pyengines::gomoku
