#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "base/thread_pool.h"

namespace pyengines {

/// Shares loops between threads, the caller's among them.
class ParallelFor {
public:
    explicit ParallelFor(int threads) : helpers_(threads - 1) {}

    /// Calls `work(index)` for each index below `count`, and passes on an exception.
    template <class Work>
    void operator()(std::size_t count, Work work) {
        std::atomic<std::size_t> next = 0;
        std::exception_ptr failure;
        std::mutex mutex;
        const auto take_part = [&](int /*thread*/ = 0) {
            try {
                for (std::size_t index; (index = next++) < count;) work(index);
            } catch (...) {
                const std::scoped_lock lock(mutex);
                failure = std::current_exception();
                next = count;
            }
        };
        count > 1 ? helpers_.run_beside(take_part, take_part) : take_part();
        if (failure) std::rethrow_exception(failure);
    }

    /// Calls `work(first, end)` for blocks of indices, for work that is too quick to share singly.
    template <class Work>
    void in_blocks(std::size_t count, Work work) {
        constexpr std::size_t kBlock = 2048;
        (*this)((count + kBlock - 1) / kBlock, [&](std::size_t block) {
            work(block * kBlock, std::min(count, (block + 1) * kBlock));
        });
    }

private:
    ThreadPool helpers_;
};

}  // namespace pyengines
