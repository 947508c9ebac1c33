#!/bin/sh
# Usage: abi.sh PREFIX [--update]
# Compares the installed ABI with the baseline. New calls and constants pass. After adding a field to
# the end of a struct that may grow, record it with `make abi-baseline`.
#
# The library has no C types in its debug information, so libabigail reads a probe: a C library with
# one variable for each function and constant of the headers, linked against dueq.
set -eu
prefix=$1
baseline=$(dirname "$0")/abi.xml
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

probe() {
    {
        printf '#include <dueq.h>\n#include <dueq/queue.h>\n'
        cat "$1/dueq.h" "$1/dueq/queue.h" | sed -En \
            -e '/^#define DUEQ_VERSION/d' \
            -e 's/^#define (DUEQ_[A-Z_]+) .*/enum type_\1 { value_\1 = \1 } abi_\1;/p' \
            -e 's/^(int|void|size_t|const char) \*?([a-z_]+)\(.*/__typeof__(\2) *abi_\2 = \2;/p' \
            -e 's/^static __inline int ([a-z]+)\(.*/__typeof__(\1) *abi_\1 = \1;/p'
    } | cc -g -shared -fPIC -I"$1" -x c - -L"$prefix/lib" -ldueq -Wl,--no-undefined -o "$scratch/probe.so"
}

is_compatible() {
    abidiff --no-added-syms --no-architecture "$baseline" "$scratch/probe.so"
}

probe "$prefix/include"
if [ "${2-}" = --update ]; then
    exec abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --no-architecture \
        --type-id-style hash --out-file "$baseline" "$scratch/probe.so"
fi
is_compatible

for break in 's/DUEQ_FULL (-2)/DUEQ_FULL (-9)/' 's/uint32_t attempt;/uint64_t attempt;/' \
    's/int64_t lease_ms;/int64_t new, lease_ms;/' 's/^int dueq_ack(/int dueq_ack(int flags, /' '/^int dueq_release(/d'; do
    cp -r "$prefix/include/." "$scratch/broken"
    sed -i "$break" "$scratch/broken/dueq.h"
    probe "$scratch/broken"
    if is_compatible >/dev/null; then
        echo "the check missed this break: $break"
        exit 1
    fi
done
