#pragma once

#include <cstddef>

namespace pyengines {

/// Starts to bring memory into the cache.
inline void prefetch([[maybe_unused]] const void* address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#endif
}

/// A large zeroed block that goes straight back to the system when it is destroyed.
class Pages {
public:
    /// Throws std::bad_alloc.
    explicit Pages(std::size_t bytes);
    ~Pages();
    Pages(const Pages&) = delete;
    Pages& operator=(const Pages&) = delete;

    std::byte* data() const { return data_; }

private:
    std::byte* data_;
    std::size_t bytes_;
};

}  // namespace pyengines
