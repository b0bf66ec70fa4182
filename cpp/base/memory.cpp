#include "base/memory.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif
#ifndef _WIN32
#include <unistd.h>
#endif

namespace pyengines {
namespace {

constexpr std::size_t kHugePage = std::size_t{1} << 21;

std::size_t alignment_for(std::size_t bytes) { return bytes < kHugePage ? kCacheLine : kHugePage; }

/// All but Windows may promise memory that they lack, and kill the process that then uses it.
std::size_t within_memory(std::size_t bytes) {
    std::size_t most = SIZE_MAX;
#ifndef _WIN32
    most = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
#endif
    if (std::size_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) {
        most = std::min(most, container);
    }
    if (bytes > most) throw std::bad_alloc();
    return bytes;
}

}  // namespace

void* allocate_table(std::size_t bytes) {
    const std::size_t alignment = alignment_for(bytes);
    const std::size_t whole = (bytes + alignment - 1) / alignment * alignment;
    void* const table = ::operator new(whole, std::align_val_t{alignment});
#ifdef __linux__
    if (alignment == kHugePage) madvise(table, whole, MADV_HUGEPAGE);
#endif
    return table;
}

void free_table(void* table, std::size_t bytes) {
    ::operator delete(table, std::align_val_t{alignment_for(bytes)});
}

#ifdef __linux__

Pages::Pages(std::size_t bytes) : bytes_(within_memory(bytes)) {
    void* const block =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED) throw std::bad_alloc();
    madvise(block, bytes, MADV_HUGEPAGE);
    data_ = static_cast<std::byte*>(block);
    // Fault the pages in now, so that no search pays for it on the clock.
    for (std::size_t at = 0; at < bytes; at += 4096) data_[at] = std::byte{0};
}

Pages::~Pages() { munmap(data_, bytes_); }

#else

Pages::Pages(std::size_t bytes)
    : data_(static_cast<std::byte*>(allocate_table(within_memory(bytes)))), bytes_(bytes) {
    std::memset(data_, 0, bytes);
}

Pages::~Pages() { free_table(data_, bytes_); }

#endif

}  // namespace pyengines
