#!/bin/sh
# Runs a command in an empty directory of its own.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$@"
