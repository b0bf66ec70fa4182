#include "games/gomoku/search/vcf.h"

namespace pyengines::gomoku {

void append_last_moves(const Lines& lines, int attacker, std::vector<Move>& line) {
    PointList replies;
    list_playable(lines, lines.empty_points(), attacker ^ 1, replies);
    if (replies.empty()) return;
    const auto* const block = std::ranges::find_if(
        replies, [&](Point point) { return lines.makes_five(point, attacker); });
    const Point reply = block != replies.end() ? *block : replies[0];
    Lines after = lines;
    after.toggle(reply, attacker ^ 1);
    line.insert(line.end(), {reply, after.five(attacker)});
}

int VcfSearch::search(int plies, int budget) {
    plan_.clear();
    branches_.reset();
    budget_ = budget;
    spent_ = 0;
    if (lines_.can_make_five(attacker_)) return plies > 0 ? 1 : 0;
    return attack(std::min(plies, kLongest), kNoMove);
}

int VcfSearch::attack(int plies, Point last) {
    if (plies < 3) return 0;
    const Fours fours = fours_to_try(last);
    SmallList<std::pair<Point, Lines::Blocks>, Fours::kCapacity> blocked;
    for (const Point four : fours) {
        if (!may_play(lines_, four, attacker_)) continue;
        const Lines::Blocks blocks = lines_.blocks_after(four, attacker_);
        if (blocks.empty()) {
            plan_.push_back(four);
            return 3;
        }
        blocked.push_back({four, blocks});
    }
    if (plies < 5 && !lines_.rules().has_forbidden_moves(attacker_ ^ 1)) return 0;
    for (const auto& [four, blocks] : blocked) {
        if (spent_ >= budget_) break;
        ++spent_;
        if (const int length = try_four(four, blocks, plies)) return length;
    }
    return 0;
}

VcfSearch::Fours VcfSearch::fours_to_try(Point last) const {
    Fours fours;
    if (lines_.can_make_five(attacker_ ^ 1)) {
        for (const Point block : lines_.blocks(attacker_ ^ 1)) {
            if (lines_.makes_four(block, attacker_)) fours.push_back(block);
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

int VcfSearch::try_four(Point four, const Lines::Blocks& blocks, int plies) {
    const int ply = plan_.size();
    plan_.push_back(four);
    const Lines::Trial trial(lines_, four, attacker_);
    int length = try_block(blocks[0], plies);
    if (length > 0 && blocks.size() > 1) {
        const auto keep_zone = [&] {
            add_zone(ply + 1, branches_ ? *branches_ : branches_.emplace());
        };
        keep_zone();
        const Plan first = plan_;
        plan_.truncate(ply + 1);
        const int other = try_block(blocks[1], plies);
        if (other > 0) keep_zone();
        if (other <= length) plan_ = first;
        length = other > 0 ? std::max(length, other) : 0;
    }
    if (length == 0) plan_.truncate(ply);
    return length;
}

/// The plies count from the four that it blocks, which is the plan's last move.
int VcfSearch::try_block(Point block, int plies) {
    if (!may_play(lines_, block, attacker_ ^ 1)) return 3;
    const Point four = plan_[plan_.size() - 1];
    plan_.push_back(block);
    const Lines::Trial trial(lines_, block, attacker_ ^ 1);
    const int rest = attack(plies - 2, four);
    return rest > 0 ? rest + 2 : 0;
}

void VcfSearch::append_line(std::vector<Move>& line) const {
    Lines after = lines_;
    for (int i = 0; i < plan_.size(); ++i) {
        after.toggle(plan_[i], attacker_ ^ (i & 1));
        line.push_back(plan_[i]);
    }
    plan_.empty() ? line.push_back(after.five(attacker_))
                  : append_last_moves(after, attacker_, line);
}

PointSet VcfSearch::zone() const {
    PointSet zone = branches_.value_or(PointSet());
    add_zone(0, zone);
    return zone;
}

/// The plan's moves before `first_ply` are on the board.
void VcfSearch::add_zone(int first_ply, PointSet& zone) const {
    const auto add = [&](Point point) { zone.add(point); };
    bool rests_on_forbidden_moves = false;
    for (int i = first_ply; i < plan_.size(); ++i) {
        if (i % 2 == 0) {
            // With a stone on one of these, the defender would have a four by now.
            lines_.for_each_four(attacker_ ^ 1, add);
            lines_.for_each_spoiler(plan_[i], attacker_, add);
            rests_on_forbidden_moves |= !may_surely_play(lines_, plan_[i], attacker_);
        }
        zone.add(plan_[i]);
        lines_.toggle(plan_[i], attacker_ ^ (i & 1));
    }
    lines_.for_each_five(attacker_, add);
    rests_on_forbidden_moves |= !lines_.blocks(attacker_).empty();
    for (int i = first_ply; i < plan_.size(); ++i) lines_.toggle(plan_[i], attacker_ ^ (i & 1));
    // A stone anywhere may decide whether a three is real.
    if (rests_on_forbidden_moves) zone = lines_.empty_points();
}

}  // namespace pyengines::gomoku
