#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace pyengines {

/// Calls `work(thread)` on that many threads, the caller's among them, and passes on any exception.
template <class Work>
void on_threads(int threads, Work work) {
    std::vector<std::future<void>> helpers;
    for (int thread = 1; thread < threads; ++thread) {
        helpers.push_back(std::async(std::launch::async, work, thread));
    }
    work(0);
    for (auto& helper : helpers) helper.get();
}

/// Shares the indices below `count` between threads. Each thread calls `work(state, index)` with
/// its own result of `make_state()`.
template <class MakeState, class Work>
void for_each_index(int threads, std::size_t count, MakeState make_state, Work work) {
    std::atomic<std::size_t> next = 0;
    on_threads(threads, [&](int) {
        auto state = make_state();
        for (std::size_t index; (index = next++) < count;) work(state, index);
    });
}

}  // namespace pyengines
