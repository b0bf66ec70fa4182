#include "nnue/kernels.h"

#include "game/game.h"

#if defined(PYENGINES_X86_KERNELS) && defined(_WIN32)
#include <intrin.h>

#include <array>
#endif

namespace pyengines::nnue {
namespace {

#if defined(PYENGINES_X86_KERNELS) && defined(_WIN32)

/// `feature` is a bit of CPUID leaf 7's EBX. The system must also save `registers`, a mask of XCR0.
bool supports(int feature, unsigned registers) {
    constexpr int kXcr0Readable = 1 << 27;
    std::array<int, 4> answer{};
    __cpuid(answer.data(), 0);
    if (answer[0] < 7) return false;
    __cpuid(answer.data(), 1);
    if ((answer[2] & kXcr0Readable) == 0 || (_xgetbv(0) & registers) != registers) return false;
    __cpuidex(answer.data(), 7, 0);
    return (answer[1] >> feature & 1) != 0;
}

bool has_avx2() { return supports(5, 0x06); }
bool has_avx512() { return supports(30, 0xe6); }

#elif defined(PYENGINES_X86_KERNELS)

bool has_avx2() { return __builtin_cpu_supports("avx2"); }
bool has_avx512() { return __builtin_cpu_supports("avx512bw"); }

#endif

}  // namespace

const std::vector<const Kernels*>& available_kernels() {
    static const std::vector<const Kernels*> kAvailable = [] {
        std::vector<const Kernels*> found;
#ifdef PYENGINES_X86_KERNELS
        if (has_avx512()) found.push_back(&kAvx512Kernels);
        if (has_avx2()) found.push_back(&kAvx2Kernels);
#endif
#ifdef PYENGINES_NEON_KERNELS
        found.push_back(&kNeonKernels);
#endif
        found.push_back(&kPortableKernels);
        return found;
    }();
    return kAvailable;
}

const Kernels& find_kernels(std::string_view name) {
    for (const Kernels* kernels : available_kernels()) {
        if (name == "auto" || name == kernels->name) return *kernels;
    }
    throw InputError("this processor cannot run the kernel " + quote(name));
}

}  // namespace pyengines::nnue
