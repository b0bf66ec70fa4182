#include "base/mapped_file.h"

#include <cerrno>
#include <memory>
#include <system_error>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace pyengines {

#ifdef _WIN32

MappedFile::MappedFile(const std::filesystem::path& path)
    : size_(std::filesystem::file_size(path)) {
    if (size_ == 0) return;
    const auto checked = [](void* result) {
        if (result != nullptr && result != INVALID_HANDLE_VALUE) return result;
        throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
    };
    using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;
    const Handle file(checked(CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr,
                                          OPEN_EXISTING, FILE_FLAG_RANDOM_ACCESS, nullptr)),
                      CloseHandle);
    const Handle mapping(
        checked(CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr)),
        CloseHandle);
    data_ = checked(MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, 0));
}

MappedFile::~MappedFile() {
    if (data_ != nullptr) UnmapViewOfFile(data_);
}

#else

MappedFile::MappedFile(const std::filesystem::path& path)
    : size_(std::filesystem::file_size(path)) {
    if (size_ == 0) return;
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) throw std::system_error(errno, std::generic_category());
    data_ = mmap(nullptr, size_, PROT_READ, MAP_SHARED, file, 0);
    const int error = errno;
    close(file);
    if (data_ == MAP_FAILED) throw std::system_error(error, std::generic_category());
    madvise(data_, size_, MADV_RANDOM);
}

MappedFile::~MappedFile() {
    if (data_ != nullptr) munmap(data_, size_);
}

#endif

}  // namespace pyengines
