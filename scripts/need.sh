#!/bin/sh
# Usage: need.sh PACKAGE...
# Installs those of the named Debian packages that are missing. On other systems it names them.
# Name only packages that start no service.
set -eu

# Whether a system without dpkg has what the package provides.
provided() {
    case $1 in
    abigail-tools) command -v abidiff ;;
    binutils) command -v objcopy ;;
    libsqlite3-dev) pkg-config --exists sqlite3 ;;
    lua-check) command -v luacheck ;;
    redis-tools) command -v redis-check-rdb ;;
    mariadb-client-core) command -v mariadb ;;
    mariadb-server-core) command -v mariadb-install-db ;;
    odbc-mariadb) odbcinst -q -d -n "MariaDB Unicode" ;;
    python3-pip) python3 -m pip --version ;;
    unixodbc-dev) pkg-config --exists odbc ;;
    tzdata) test -e /usr/share/zoneinfo/UTC ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

installed() {
    [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

if command -v apt-get >/dev/null; then check=installed; else check=provided; fi
missing=
for package; do
    "$check" "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ $check = provided ]; then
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
