#pragma once

#include <functional>
#include <memory>

namespace pyengines {

/// Threads that sleep between jobs, so that a search does not wait for new ones. One thread at a
/// time may use it.
class ThreadPool {
public:
    /// The threads are made for the first job.
    explicit ThreadPool(int size);
    ~ThreadPool();
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    /// Calls `work(thread)` on each thread that the system can give, and returns their number.
    /// The last job must have been waited for.
    int start(std::function<void(int)> work);
    void wait();

    /// Calls `lead()` on this thread, and meanwhile `help(thread)` on the pool's, counted from 1.
    template <class Lead, class Help>
    void run_beside(Lead lead, Help help) {
        if (size_ == 0) return lead();
        start([&](int thread) { help(1 + thread); });
        // An exception would leave the helpers with references into a stack that is gone.
        [&]() noexcept { lead(); }();
        wait();
    }

private:
    class Threads;

    void forget_after_fork();

    int size_;
    std::unique_ptr<Threads> threads_;
};

}  // namespace pyengines
