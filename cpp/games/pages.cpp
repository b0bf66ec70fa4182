#include "games/pages.h"

#include <cstring>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace pyengines {
namespace {

constexpr std::size_t kHugePage = std::size_t{1} << 21;

std::size_t alignment_for(std::size_t bytes) { return bytes < kHugePage ? kCacheLine : kHugePage; }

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

Pages::Pages(std::size_t bytes) : bytes_(bytes) {
    // Linux may promise memory that it does not have, and kill the process that then uses it.
    const auto installed =
        static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (bytes > installed) throw std::bad_alloc();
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
    : data_(static_cast<std::byte*>(allocate_table(bytes))), bytes_(bytes) {
    std::memset(data_, 0, bytes);
}

Pages::~Pages() { free_table(data_, bytes_); }

#endif

}  // namespace pyengines
