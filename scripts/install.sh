#!/bin/sh
# Usage: install.sh BUILT PREFIX
# Installs what Cargo built in BUILT. Nothing installed names PREFIX, so the tree can be moved.
set -eu
built=$1
prefix=$2
source=$(dirname "$0")/..
version=$(sed -n 's/^#define DUEQ_VERSION "\(.*\)"/\1/p' "$source/include/dueq.h")
soname=$(objdump -p "$built/libdueq.so" | awk '$1 == "SONAME" { print $2 }')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A static link needs the store libraries that the shared library needs.
libs="$(objdump -p "$built/libdueq.so" |
    sed -En 's/^ *NEEDED *lib(sqlite3|odbc)\.so.*/-l\1/p' | tr '\n' ' ')-lpthread -ldl -lm"

for file in dueq.pc dueq-config.cmake dueq-config-version.cmake; do
    sed -e "s/@VERSION@/$version/g" -e "s/@SONAME@/$soname/g" -e "s/@LIBS@/$libs/g" \
        "$source/packaging/$file.in" >"$scratch/$file"
done
"$source/scripts/prelink.sh" "$built" "$scratch/libdueq.a"

put() {
    install -C -D -m "$1" "$2" "$prefix/$3"
}
put 644 "$source/include/dueq.h" include/dueq.h
put 644 "$source/include/dueq/queue.h" include/dueq/queue.h
put 644 "$scratch/libdueq.a" lib/libdueq.a
put 644 "$scratch/dueq.pc" lib/pkgconfig/dueq.pc
put 644 "$scratch/dueq-config.cmake" lib/cmake/dueq/dueq-config.cmake
put 644 "$scratch/dueq-config-version.cmake" lib/cmake/dueq/dueq-config-version.cmake
put 755 "$built/libdueq.so" "lib/libdueq.so.$version"
ln -sf "libdueq.so.$version" "$prefix/lib/$soname"
ln -sf "$soname" "$prefix/lib/libdueq.so"

[ -e "$built/dueq" ] || exit 0
put 755 "$built/dueq" bin/dueq
"$built/dueq" man "$scratch"
for page in "$scratch"/*.1; do
    put 644 "$page" "share/man/man1/${page##*/}"
done
for completion in bash:bash-completion/completions/dueq zsh:zsh/site-functions/_dueq \
    fish:fish/vendor_completions.d/dueq.fish; do
    "$built/dueq" completions "${completion%%:*}" >"$scratch/completion"
    put 644 "$scratch/completion" "share/${completion#*:}"
done
