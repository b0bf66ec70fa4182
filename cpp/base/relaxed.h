#pragma once

#include <atomic>

namespace pyengines {

/// A statistic that any thread may read or overwrite. It orders nothing else, and
/// a lost update must do no lasting harm.
template <class T>
class Relaxed {
public:
    Relaxed(T value = T()) : value_(value) {}
    Relaxed(const Relaxed& other) : value_(other.get()) {}
    Relaxed& operator=(const Relaxed& other) {
        set(other.get());
        return *this;
    }

    T get() const { return value_.load(std::memory_order_relaxed); }
    void set(T value) { value_.store(value, std::memory_order_relaxed); }
    void add(T amount) { value_.fetch_add(amount, std::memory_order_relaxed); }
    void subtract(T amount) { value_.fetch_sub(amount, std::memory_order_relaxed); }
    bool replace(T expected, T value) {
        return value_.compare_exchange_strong(expected, value, std::memory_order_relaxed);
    }

private:
    std::atomic<T> value_;
};

}  // namespace pyengines
