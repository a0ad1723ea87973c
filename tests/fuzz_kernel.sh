#!/usr/bin/env bash
# Builds the kernel with AddressSanitizer and UBSan, and fuzzes it for so many rounds. It needs gcc.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$(mktemp -d)
trap 'rm -r "$build"' EXIT

include=$(python -c "import sysconfig; print(sysconfig.get_path('include'))")
gcc -shared -fPIC -g -O1 -Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all \
    -isystem "$include" metrics/alignment/_kernel.c -o "$build/_kernel.so"
# Python's own allocator would hide an overrun, and Python never frees all that it holds.
LD_PRELOAD=$(gcc -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH=$build \
    python tests/fuzz_kernel.py "${1:-200000}"
