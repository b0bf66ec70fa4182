#include "search/time_manager.h"

#include <algorithm>
#include <limits>

namespace pyengines {
namespace {

constexpr double kForever = std::numeric_limits<double>::infinity();
/// Without a move count, the clock is shared out as if this many moves were left.
constexpr int kHorizon = 22;

}  // namespace

TimeManager::TimeManager(const TimeControl& control) : hard_limit_(kForever), usual_(kForever) {
    if (control.remaining) {
        const int moves =
            control.moves_to_go > 0 ? std::min(control.moves_to_go, kHorizon) : kHorizon;
        const double usable = std::max(0.0, *control.remaining - control.overhead);
        // The increment arrives after the move, so it raises the share but never the hard limit.
        const double pool = usable + (control.increment - control.overhead) * (moves - 1);
        usual_ = std::max(pool / (moves + 0.5), usable / (8 * moves));
        hard_limit_ = std::min(4 * usual_, usable * (moves == 1 ? 0.8 : 0.5));
    }
    if (control.move_time) {
        const double allowed = std::max(0.0, *control.move_time);
        hard_limit_ = std::min(hard_limit_, allowed - std::min(control.overhead, allowed / 2));
    }
}

bool TimeManager::has_clock() const { return usual_ != kForever; }

}  // namespace pyengines
