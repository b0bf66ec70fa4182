#pragma once

#include <cstdint>
#include <exception>
#include <span>

namespace pyengines::chess::syzygy {

using Bytes = std::span<const std::uint8_t>;

/// A table's bytes are not what the format allows.
struct Damaged : std::exception {};

inline void require(bool is_sound) {
    if (!is_sound) throw Damaged();
}

/// Little-endian.
inline std::uint32_t number_at(Bytes bytes, std::uint64_t offset, int size) {
    require(offset + size <= bytes.size());
    std::uint32_t number = 0;
    for (int i = 0; i < size; ++i) number |= std::uint32_t{bytes[offset + i]} << (8 * i);
    return number;
}

/// Reads a file from its start, and never past its end.
class ByteReader {
public:
    explicit ByteReader(Bytes bytes) : bytes_(bytes) {}

    Bytes take(std::uint64_t size) {
        require(size <= left());
        offset_ += size;
        return bytes_.subspan(offset_ - size, size);
    }
    std::uint32_t number(int size) { return number_at(take(size), 0, size); }
    void align(std::size_t step) { take((step - offset_ % step) % step); }
    std::size_t left() const { return bytes_.size() - offset_; }

private:
    Bytes bytes_;
    std::size_t offset_ = 0;
};

}  // namespace pyengines::chess::syzygy
