#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

namespace pyengines {

/// A file's bytes, which the system reads as they are first used. It holds no descriptor, so
/// thousands may be open.
class MappedFile {
public:
    /// Throws std::system_error.
    explicit MappedFile(const std::filesystem::path& path);
    ~MappedFile();
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;

    std::span<const std::uint8_t> bytes() const {
        return {static_cast<const std::uint8_t*>(data_), size_};
    }

private:
    std::size_t size_;
    void* data_ = nullptr;
};

}  // namespace pyengines
