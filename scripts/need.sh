#!/bin/sh
# Usage: need.sh check|install PACKAGE...
# Packages have their Debian names. `check` changes nothing, and fails if any is missing. `install`
# installs the missing ones on Debian, and names them elsewhere. Name only packages that start no service.
set -eu
mode=$1
shift

has_library() {
    pkg-config --exists "$1" || echo 'int main(void) { return 0; }' | ${CC:-cc} -x c - "-l$1" -o "$scratch"
}

# Whether the system has what the package provides, however it was installed.
provided() {
    case $1 in
    abigail-tools) command -v abidiff ;;
    binutils) command -v objcopy ;;
    gcc) ${CC:-cc} --version ;;
    libjemalloc-dev) has_library jemalloc ;;
    libsqlite3-dev) has_library sqlite3 ;;
    lua-check) command -v luacheck ;;
    redis-tools) command -v redis-check-rdb ;;
    mariadb-client-core) command -v mariadb ;;
    mariadb-server-core) command -v mariadb-install-db ;;
    odbc-mariadb) odbcinst -q -d -n "MariaDB Unicode" ;;
    python3-pip) python3 -m pip --version ;;
    unixodbc-dev) has_library odbc ;;
    tzdata) test -e /usr/share/zoneinfo/UTC ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

installed() {
    [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

scratch=$(mktemp)
trap 'rm -f "$scratch"' EXIT
if [ "$mode" = install ] && command -v apt-get >/dev/null; then is_there=installed; else is_there=provided; fi
missing=
for package; do
    "$is_there" "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$mode" = check ]; then
    echo "dueq: the build needs these Debian packages, or your system's equivalents:$missing" >&2
    echo "dueq: install them, or leave a store out, as in: make FEATURES=sqlite" >&2
    exit 1
elif [ $is_there = provided ]; then
    echo "dueq: if the build fails, install your system's equivalents of:$missing" >&2
    exit 0
fi

echo "dueq: installing the Debian packages$missing"
as_root=
[ "$(id -u)" -eq 0 ] || as_root=sudo
# shellcheck disable=SC2086 # Each list is meant to split into words.
if ! { $as_root apt-get update -qq &&
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $missing >/dev/null; }; then
    echo "dueq: that failed. As root, run: apt-get install$missing" >&2
    exit 1
fi
