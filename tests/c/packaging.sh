#!/bin/sh
# Each way of getting dueq works from outside the checkout. Builds leave the servers out, for speed.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
cp "$root/c_examples/order_numbers.c" "$root/c_examples/check.h" "$root/tests/c/own_prototypes.c" .

# Builds the example, shared and static, in a CMake project that gets dueq by these commands.
with_cmake() {
    cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.16)
project(user C)
$1
foreach(kind dueq static)
  add_executable(with_\${kind} order_numbers.c)
  target_link_libraries(with_\${kind} dueq::\${kind})
endforeach()
foreach(kind classic classic_static)
  add_executable(with_\${kind} own_prototypes.c)
  target_link_libraries(with_\${kind} dueq::\${kind})
endforeach()
CMAKE
    rm -rf cmake
    cmake -S . -B cmake -DDUEQ_FEATURES=sqlite -DDUEQ_CARGO_TARGET_DIR="$CARGO_TARGET_DIR" --no-warn-unused-cli
    cmake --build cmake
    for kind in dueq static classic classic_static; do
        cmake/with_$kind
    done
}

with_prefix() {
    for use in order_numbers.c:dueq own_prototypes.c:dueq_classic; do
        # shellcheck disable=SC2046 # The flags are meant to split into words.
        cc "${use%:*}" $(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs "${use#*:}") -o by_pkg_config
        LD_LIBRARY_PATH=$1/lib ./by_pkg_config
    done
    with_cmake "find_package(dueq 0.1 REQUIRED PATHS $1 NO_DEFAULT_PATH)"
}

# On a system that seems to have no libraries, building names them and installs nothing.
mkdir bare
for tool in apt-get cc dpkg-query pkg-config sudo; do
    printf '#!/bin/sh\necho %s >>%s/called\nexit 1\n' $tool "$PWD" >bare/$tool
    chmod +x bare/$tool
done
for goal in all install dist; do
    if PATH=$PWD/bare:$PATH make -s -C "$root" $goal PREFIX="$PWD/none" 2>said; then exit 1; fi
    if grep -E 'apt-get|sudo' called; then exit 1; fi
    grep -q 'libsqlite3-dev unixodbc-dev' said
done

make -s -C "$root" dist FEATURES=sqlite BUILD="$PWD"
mkdir prebuilt source
tar -xzf dist/dueq-*-linux-*.tar.gz -C prebuilt --strip-components=1
with_prefix "$PWD/prebuilt"

# The source tarball is what `cargo package` makes.
rm dist/dueq-*-linux-*.tar.gz
tar -xzmf dist/dueq-*.tar.gz -C source --strip-components=1
make -s -C source install FEATURES=sqlite DESTDIR="$PWD/staged" PREFIX=/opt/dueq
with_prefix "$PWD/staged/opt/dueq"

cargo new --quiet --vcs none user
echo 'dueq = { path = "../source", default-features = false, features = ["sqlite"] }' >>user/Cargo.toml
cp source/Cargo.lock user
echo 'fn main() { dueq::Store::open("sqlite:rust.db", &Default::default()).unwrap(); }' >user/src/main.rs
cargo run --quiet --release --manifest-path user/Cargo.toml
test -s rust.db

git -C source init --quiet --initial-branch=main
git -C source add .
git -C source -c user.name=test -c user.email=test@example.invalid commit --quiet --message=test
with_cmake "include(FetchContent)
FetchContent_Declare(dueq GIT_REPOSITORY file://$PWD/source GIT_TAG main)
FetchContent_MakeAvailable(dueq)"
