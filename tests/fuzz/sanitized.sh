#!/usr/bin/env bash
# Fuzzes readers with the core under ASan and UBSan: sanitized.sh FOLDER SECONDS [TARGET...]
# It needs Clang 16 or later (CXX), and a Python with the test group, pybind11 and Cython.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1" && cd "$1"
seconds=$2
shift 2

export CXX=${CXX:-clang++}
cmake -S "$root" -B build -G Ninja -DPython_EXECUTABLE="$(command -v python)" \
    -Dpybind11_DIR="$(python -m pybind11 --cmakedir)" -DPYENGINES_SANITIZE=address,undefined,fuzzer-no-link >/dev/null
cmake --build build >build.log || { cat build.log; exit 1; }
rm -rf pyengines tmp && mkdir tmp
cp -r "$root/pyengines" . && cp -r "$root/protocols" pyengines
cmake --install build --prefix . >/dev/null

# Python is not built with the runtimes. libFuzzer comes first, or ASan would take its coverage.
archive=$(python -c 'import atheris; print(atheris.path())')/libclang_rt.fuzzer_no_main.a
"$CXX" -shared -o fuzzer.so -Wl,--whole-archive "$archive" -Wl,--no-whole-archive
runtimes="$PWD/fuzzer.so $("$CXX" -print-file-name=libclang_rt.asan-x86_64.so)"
export ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0:allocator_may_return_null=1
fuzz() {
    PYTHONPATH=$PWD TMPDIR=$PWD/tmp LD_PRELOAD=$runtimes \
        python "$root/tests/fuzz/run.py" "$@"
}
status=0
for target in ${*:-$(fuzz 2>&1 | sed -n 's/^Targets: //p')}; do
    fuzz "$target" -max_total_time="$seconds" >"$target.log" 2>&1 || status=1
    echo "$target: $(grep -E '^(Done|SUMMARY)' "$target.log" | head -1)"
done
exit "$status"
