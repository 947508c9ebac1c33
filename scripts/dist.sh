#!/bin/sh
# Usage: dist.sh BUILT DIRECTORY
# Makes two tarballs: the source, and an installed tree that works wherever it is unpacked.
set -eu
source=$(dirname "$0")/..
name=dueq-$(sed -n 's/^#define DUEQ_VERSION "\(.*\)"/\1/p' "$source/include/dueq.h")
prebuilt=$name-linux-$(uname -m)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$2"

cargo package --quiet --locked --no-verify --allow-dirty --manifest-path "$source/Cargo.toml" --target-dir "$scratch"
cp "$scratch/package/$name.crate" "$2/$name.tar.gz"

"$source/scripts/install.sh" "$1" "$scratch/$prebuilt"
cp "$source"/LICENSE-* "$scratch/$prebuilt"
tar -C "$scratch" --owner=0 --group=0 -czf "$2/$prebuilt.tar.gz" "$prebuilt"
ls "$2/$name.tar.gz" "$2/$prebuilt.tar.gz"
