#pragma once

#include <optional>

namespace pyengines {

/// The mover's time, in seconds.
struct TimeControl {
    std::optional<double> move_time;
    std::optional<double> remaining;
    double increment = 0;
    /// Until the clock is topped up; 0 if it never is.
    int moves_to_go = 0;
    /// What each move loses on its way to the arbiter.
    double overhead = 0;
};

/// Decides when a timed search ends.
class TimeManager {
public:
    explicit TimeManager(const TimeControl& control);

    /// The search never passes it.
    double hard_limit() const { return hard_limit_; }
    /// If the position deserves `scale` times a usual one's time.
    double soft_limit(double scale) const { return usual_ * scale; }
    /// Whether time that this move saves is of use later.
    bool has_clock() const;

private:
    double hard_limit_;
    double usual_;
};

}  // namespace pyengines
