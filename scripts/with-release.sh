# shellcheck shell=bash
# The start of a check, which sources it. It goes to the checkout's `root`, builds the release
# programs and puts them on PATH, and makes a `work` folder that is removed at the end.
root=$(cd "$(dirname "$0")/.." && pwd) work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$root" || exit
cargo build --quiet --locked --release
PATH=$root/target/release:$PATH
