#!/bin/sh
# Usage: prelink.sh BUILT ARCHIVE
# Makes a static archive that is safe to link into any program.
#
# Cargo's own archive exports Rust's runtime, which clashes with a second Rust archive, and its own
# copies of libm functions. Here it becomes one object in which only dueq's names are global.
set -eu
built=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

nm --dynamic --defined-only "$built/libdueq.so" | awk '{ print $3 }' >"$scratch/exports"
sed 's/^/--undefined=/' "$scratch/exports" >"$scratch/roots"
ld --relocatable --force-group-allocation --gc-sections --strip-debug "@$scratch/roots" \
    "$built/libdueq.a" -o "$scratch/dueq.o"
# Embedded LLVM bitcode would make a linker plugin read the old symbol table.
objcopy --keep-global-symbols="$scratch/exports" --strip-unneeded \
    --remove-section=.llvmbc --remove-section=.llvmcmd "$scratch/dueq.o"
rm -f "$2"
ar crsD "$2" "$scratch/dueq.o"
