#pragma once

#include <cstddef>

namespace pyengines {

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
