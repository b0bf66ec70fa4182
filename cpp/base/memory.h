#pragma once

#include <cstddef>
#include <span>

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace pyengines {

/// Starts to bring memory into the cache.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
    asm volatile("");  // or GCC drops a loop or a function that does nothing else
#elif defined(_M_X64)
    _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

inline constexpr std::size_t kCacheLine = 64;

template <class T>
void prefetch_row(const T* table, std::size_t width, std::size_t row) {
    for (std::size_t at = 0; at < width; at += kCacheLine / sizeof(T))
        prefetch(table + row * width + at);
}

void* allocate_table(std::size_t bytes);
void free_table(void* table, std::size_t bytes);

/// For arrays that are read at random: they start on a cache line, and large ones get huge pages.
template <class T>
struct TableAllocator {
    using value_type = T;

    TableAllocator() = default;
    template <class Other>
    explicit TableAllocator(const TableAllocator<Other>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_table(count * sizeof(T))); }
    void deallocate(T* table, std::size_t count) { free_table(table, count * sizeof(T)); }
    bool operator==(const TableAllocator&) const = default;
};

/// A large zeroed block that goes straight back to the system when it is destroyed.
class Pages {
public:
    /// Throws std::bad_alloc.
    explicit Pages(std::size_t bytes);
    ~Pages();
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;

    std::byte* data() const { return data_; }
    std::span<std::byte> span() const { return {data_, bytes_}; }

private:
    std::byte* data_;
    std::size_t bytes_;
};

}  // namespace pyengines
