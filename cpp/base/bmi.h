// Compiles a hot function a second time, with newer instructions for bits.
#pragma once

namespace pyengines {

#if defined(__x86_64__) && defined(__GNUC__)
template <class Work>
[[gnu::flatten, gnu::target("bmi,bmi2,lzcnt")]] auto inlined_with_bmi(const Work& work) {
    return work();
}
#endif

/// Calls `work`, by the copy that suits the processor.
template <class Work>
auto with_bmi(const Work& work) {
#if defined(__x86_64__) && defined(__GNUC__)
    // Every processor that has BMI2 has the other two.
    if (__builtin_cpu_supports("bmi2")) return inlined_with_bmi(work);
#endif
    return work();
}

}  // namespace pyengines
