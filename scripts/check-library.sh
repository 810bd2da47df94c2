#!/usr/bin/env bash
# Uses the library from a package outside the checkout, without the command line: a program written
# for the first release, and the example. It may need at most 28 crates that are not ours.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$root"/{Cargo.lock,tests/outside/released.rs} "$work"
sed "s|\.\./\.\.|$root|" "$root/tests/outside/Cargo.toml" >"$work/Cargo.toml"
cd "$work"
export CARGO_TARGET_DIR=$root/target/outside
cargo run --quiet --bin released
cargo run --quiet --bin embed
crates=$(cargo tree --edges normal,build --prefix none | cut -d' ' -f1,2 | sort -u | grep -Evc '^(outside|gridlock)')
echo "the library takes $crates other crates"
((crates <= 28))
