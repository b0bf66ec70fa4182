#pragma once

#include <atomic>
#include <chrono>

namespace pyengines {

/// How long one search has run, and whether it has been stopped. Any thread may use it.
class SearchClock {
public:
    using Time = std::chrono::steady_clock::time_point;

    static Time now() { return std::chrono::steady_clock::now(); }
    static double seconds_since(Time from) {
        return std::chrono::duration<double>(now() - from).count();
    }

    /// While no search runs.
    void start(bool infinite, bool ponder) {
        on_the_clock_since_ = started_ = now();
        infinite_ = infinite;
        pondering_ = ponder;
        stopped_ = false;
    }
    void stop() { stopped_ = true; }
    void ponder_hit() {
        if (pondering_) on_the_clock_since_ = now();
        pondering_ = false;
    }

    double seconds() const { return seconds_since(started_); }
    bool is_stopped() const { return stopped_; }
    /// If not, time sets no limit, and the search must not end until it is stopped.
    bool is_on_the_clock() const { return !pondering_ && !infinite_; }

    /// Or stopped.
    bool is_past_hard_limit(double limit) const {
        return stopped_ || (is_on_the_clock() && seconds_since(on_the_clock_since_) >= limit);
    }
    /// Pondering counts towards it, though not against the clock.
    bool is_past_soft_limit(double limit) const { return is_on_the_clock() && seconds() >= limit; }

private:
    Time started_;
    bool infinite_ = false;
    std::atomic<Time> on_the_clock_since_;
    std::atomic<bool> pondering_ = false;
    std::atomic<bool> stopped_ = false;
};

}  // namespace pyengines
