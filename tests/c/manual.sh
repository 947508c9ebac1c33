#!/bin/sh
# Every C snippet in the manual compiles and runs, its links lead somewhere, and the command is
# installed with its man page and completions.
set -eu
prefix=$1
root=$(dirname "$0")/../..

awk '/^```c$/ { file = "snippet" ++count ".c"; next } /^```/ { file = "" } file { print > file }' \
    "$root"/README*.md "$root"/docs/*.md
for snippet in snippet*.c; do
    # shellcheck disable=SC2046 # The flags are meant to split into words.
    cc -Wall -Wextra -Wpedantic -Werror "$snippet" -Wl,-rpath,"$prefix/lib" -o snippet \
        $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs dueq)
    ./snippet
done

for page in "$root"/README*.md "$root"/docs/*.md; do
    grep -Eo '\]\([^)#]+' "$page" | cut -c3- | while read -r link; do
        [ -e "$(dirname "$page")/$link" ] || { echo "$page: no $link" && exit 1; }
    done
done

"$prefix/bin/dueq" --version
grep -q redrive "$prefix/share/man/man1/dueq.1"
grep -q prometheus "$prefix/share/man/man1/dueq-stats.1"
bash -n "$prefix/share/bash-completion/completions/dueq"
