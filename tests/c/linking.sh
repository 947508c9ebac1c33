#!/bin/sh
# The installed libraries keep to themselves in a host that has things of the same names.
set -eu
prefix=$1
root=$(dirname "$0")/../..
cflags="-Wall -Wextra -Werror -I$prefix/include"

for symbols in "--dynamic $prefix/lib/libdueq.so" "--extern-only $prefix/lib/libdueq.a"; do
    # shellcheck disable=SC2086 # An option and a file.
    nm --defined-only $symbols | awk 'NF == 3 { print $3 }' >exports
    grep -qx dueq_send exports
    if grep -Evx 'dueq_[a-z_]+' exports; then exit 1; fi
done
objdump -p "$prefix/lib/libdueq.so" | grep -q 'SONAME  *libdueq.so.0$'

# shellcheck disable=SC2086
cc $cflags "$root/tests/c/reload.c" -ldl -lpthread -o reload
./reload "$prefix/lib/libdueq.so"

# A library of the host's has an enqueue, and dueq comes before it on the command line.
echo 'int enqueue(const char *job) { return *job; }' | cc -shared -fPIC -x c - -o libjobs.so
printf '#include <dueq.h>\nint enqueue(const char *);\nint main(void) { return !dueq_version() || enqueue("7") != 55; }\n' >jobs.c
for dueq in -ldueq "$prefix/lib/libdueq.a -lsqlite3 -lodbc -lm"; do
    # shellcheck disable=SC2086
    cc $cflags jobs.c -L"$prefix/lib" $dueq -L. -ljobs -o jobs
    LD_LIBRARY_PATH=$prefix/lib:. ./jobs
done

# A program that keeps its own prototypes needs only libdueq_classic.
# shellcheck disable=SC2086
cc $cflags "$root/tests/c/own_prototypes.c" -L"$prefix/lib" -ldueq_classic -Wl,-rpath,"$prefix/lib" -o own_prototypes
./own_prototypes

# The host has its own enqueue, a static SQLite, a second Rust archive, and a use for libm.
echo '#[no_mangle] extern "C" fn other() -> i32 { std::panic::catch_unwind(|| "7".parse().unwrap()).unwrap() }' |
    rustc --crate-type staticlib --crate-name other -
for archives in "$prefix/lib/libdueq.a libother.a" "libother.a $prefix/lib/libdueq.a" "$prefix/lib/libdueq.a -Dother=dueq_alone"; do
    # shellcheck disable=SC2086
    cc $cflags -fno-builtin "$root/tests/c/crowded_host.c" $archives -l:libsqlite3.a -lodbc -lpthread -ldl -lm -o host
    ./host
done
nm host | grep -q ' U ceilf'

make -s -C "$root" install FEATURES= PREFIX="$PWD/bare"
if objdump -p bare/lib/libdueq.so | grep NEEDED | grep -Ev 'libc\.|libm\.|libgcc_s\.|libpthread\.|libdl\.|ld-linux'; then exit 1; fi
cmp bare/include/dueq.h "$prefix/include/dueq.h"
cc "$root/c_examples/ring.c" -Ibare/include bare/lib/libdueq.a -lpthread -ldl -lm -o ring
./ring
cc "$root/c_examples/order_numbers.c" -Ibare/include bare/lib/libdueq.a -lpthread -ldl -lm -o numbers
for url in sqlite:x.db odbc:DSN=x redis://127.0.0.1:1; do
    ./numbers $url 2>&1 | grep -q '^DUEQ_UNSUPPORTED'
done
