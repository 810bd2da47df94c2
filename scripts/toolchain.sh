#!/usr/bin/env bash
# Installs a Rust from conda-forge under target/, and prints its folder of programs.
#
#     scripts/toolchain.sh VERSION [TARGET...]
set -euo pipefail
prefix=$(cd "$(dirname "$0")/.." && pwd)/target/rust-$1 packages=("rust=$1")
for target in "${@:2}"; do packages+=("rust-std-$target=$1"); done
[[ -x $prefix/bin/rustc ]] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${packages[@]}" >&2
echo "$prefix/bin"
