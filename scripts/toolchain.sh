#!/usr/bin/env bash
# Installs a Rust from conda-forge under target/, and prints its folder of programs.
#
#     scripts/toolchain.sh VERSION [TARGET...]
set -euo pipefail
prefix=$(cd "$(dirname "$0")/.." && pwd)/target/rust-$1
[[ -x $prefix/bin/rustc ]] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "rust=$1" >&2
for target in "${@:2}"; do
    [[ -d $prefix/lib/rustlib/$target ]] || micromamba install --quiet --yes --prefix "$prefix" --channel conda-forge "rust-std-$target=$1" >&2
done
echo "$prefix/bin"
