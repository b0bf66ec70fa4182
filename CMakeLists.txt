cmake_minimum_required(VERSION 3.21)
project(pyengines LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Clang ${CMAKE_CXX_COMPILER_VERSION} cannot compile std::ranges. "
                      "Set CXX to g++, or to Clang 16 or later.")
endif()

option(PYENGINES_PYTHON "Build the Python modules" ON)
option(PYENGINES_TESTS "Build the C++ tests (needs doctest)" OFF)
set(PYENGINES_TEST_FILES "tests/cpp/*.cpp" CACHE STRING "Those to build")
set(PYENGINES_SANITIZE "" CACHE STRING "Sanitizers, such as thread or address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS cpp/*.cpp)
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp cpp/games/*/bindings.cpp)
# The Cython loader needs this one too, and it has no Python in it.
list(FILTER binding_sources EXCLUDE REGEX "record_readers\\.cpp$")
list(REMOVE_ITEM core_sources ${binding_sources})
list(FILTER core_sources EXCLUDE REGEX "kernels_(avx[0-9]+|neon)\\.cpp$")
add_library(core STATIC ${core_sources})
target_include_directories(core PUBLIC cpp)
target_link_libraries(core PUBLIC Threads::Threads)
# Most files are small, and would spend most of their time on these.
set(library_headers <algorithm> <array> <atomic> <chrono> <cmath> <condition_variable> <functional>
                    <memory> <mutex> <numeric> <optional> <span> <string> <thread> <vector>)
target_precompile_headers(core PRIVATE ${library_headers})

if(MSVC)
  # Some tables are built at compile time.
  target_compile_options(core PUBLIC /utf-8 /bigobj /constexpr:steps100000000)
  # Otherwise a mutex crashes with an older msvcp140.dll, which another package may have loaded.
  target_compile_definitions(core PUBLIC _DISABLE_CONSTEXPR_MUTEX_CONSTRUCTOR)
else()
  # Fused multiply-adds would make a search's result depend on the processor.
  target_compile_options(core PUBLIC -ffp-contract=off -fno-math-errno -fno-trapping-math)
  target_compile_options(core PRIVATE -Wall -Wextra -Wshadow)
endif()

# Takes an instruction set, and its options for MSVC and for other compilers.
function(add_kernels name msvc_options options)
  if(MSVC)
    set(options "${msvc_options}")
  endif()
  target_sources(core PRIVATE cpp/nnue/kernels_${name}.cpp)
  set_source_files_properties(cpp/nnue/kernels_${name}.cpp PROPERTIES
                              SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${options}")
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  target_compile_definitions(core PRIVATE PYENGINES_X86_KERNELS)
  add_kernels(avx2 "/arch:AVX2;/GL-" "-mavx2;-fno-lto")
  add_kernels(avx512 "/arch:AVX512;/GL-" "-mavx512bw;-mprefer-vector-width=512;-fno-lto")
  if(NOT MSVC)
    # The same baseline as NumPy's. Wider kernels are chosen at run time.
    target_compile_options(core PUBLIC -march=x86-64-v2)
  endif()
  if(MINGW)
    # GCC spills AVX registers to a stack that Windows aligns to only 16 bytes.
    target_compile_options(core PUBLIC -mxsave -Wa,-muse-unaligned-vector-move)
    target_link_options(core PUBLIC -static -Wa,-muse-unaligned-vector-move)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
  target_compile_definitions(core PRIVATE PYENGINES_NEON_KERNELS)
  add_kernels(neon "" "")
endif()

if(PYENGINES_SANITIZE)
  target_compile_options(core PUBLIC -fsanitize=${PYENGINES_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  target_link_options(core PUBLIC -fsanitize=${PYENGINES_SANITIZE})
endif()

if(PYENGINES_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)

  pybind11_add_module(_core NO_EXTRAS ${binding_sources})
  target_link_libraries(_core PRIVATE core)
  install(TARGETS _core DESTINATION pyengines)

  set(loader ${PROJECT_SOURCE_DIR}/pyengines/training/_loader.pyx)
  add_custom_command(OUTPUT _loader.cpp DEPENDS ${loader} VERBATIM
                     COMMAND Python::Interpreter -m cython --cplus ${loader} -o _loader.cpp)
  Python_add_library(_loader MODULE WITH_SOABI ${PROJECT_BINARY_DIR}/_loader.cpp)
  target_link_libraries(_loader PRIVATE core)
  install(TARGETS _loader DESTINATION pyengines/training)

  include(CheckIPOSupported)
  check_ipo_supported(RESULT has_lto)
  set_target_properties(core _core _loader PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE ${has_lto})
endif()

if(PYENGINES_TESTS)
  find_package(doctest REQUIRED)
  file(GLOB test_sources CONFIGURE_DEPENDS ${PYENGINES_TEST_FILES})
  add_executable(core_tests ${test_sources})
  target_link_libraries(core_tests PRIVATE core doctest::doctest)
endif()
