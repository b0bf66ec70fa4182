#include "base/thread_pool.h"

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <vector>

#ifdef _WIN32
#include <process.h>
#else
#include <unistd.h>
#endif

namespace pyengines {

class ThreadPool::Threads {
public:
    Threads() = default;
    Threads(const Threads&) = delete;
    Threads& operator=(const Threads&) = delete;

    ~Threads() {
        wait();
        start(nullptr);
        for (std::thread& thread : threads_) thread.join();
    }

    int grow_to(int size) {
        for (auto index = static_cast<int>(threads_.size()); index < size; ++index) {
            try {
                threads_.emplace_back([this, index, jobs = jobs_] { serve(index, jobs); });
            } catch (const std::system_error&) {
                return index;
            }
        }
        return size;
    }

    /// With no work, the threads end.
    void start(std::function<void(int)> work) {
        {
            const std::scoped_lock lock(mutex_);
            work_ = std::move(work);
            busy_ = threads_.size();
            ++jobs_;
        }
        started_.notify_all();
    }

    void wait() {
        std::unique_lock lock(mutex_);
        ended_.wait(lock, [&] { return busy_ == 0; });
    }

    bool are_of_this_process() const { return process_ == getpid(); }

private:
    void serve(int index, std::uint64_t jobs_done) {
        for (std::unique_lock lock(mutex_);; ++jobs_done) {
            started_.wait(lock, [&] { return jobs_ > jobs_done; });
            if (!work_) return;
            lock.unlock();
            work_(index);
            lock.lock();
            if (--busy_ == 0) ended_.notify_all();
        }
    }

    int process_ = getpid();
    std::vector<std::thread> threads_;
    std::mutex mutex_;  // guards what follows
    std::condition_variable started_;
    std::condition_variable ended_;
    std::function<void(int)> work_;
    std::uint64_t jobs_ = 0;
    std::size_t busy_ = 0;
};

ThreadPool::ThreadPool(int size) : size_(size) {}

ThreadPool::~ThreadPool() { forget_after_fork(); }

int ThreadPool::start(std::function<void(int)> work) {
    forget_after_fork();
    if (!threads_) threads_ = std::make_unique<Threads>();
    const int count = threads_->grow_to(size_);
    threads_->start(std::move(work));
    return count;
}

void ThreadPool::wait() {
    forget_after_fork();
    if (threads_) threads_->wait();
}

/// A forked process has none of the threads, and would wait for them for ever.
void ThreadPool::forget_after_fork() {
    if (threads_ && !threads_->are_of_this_process()) std::ignore = threads_.release();
}

}  // namespace pyengines
