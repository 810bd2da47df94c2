#!/usr/bin/env bash
# Installs the committed project from a git URL and from its packages, and uses each install
# outside the checkout. The installed timed program must give the same plan as the checkout's and
# be linked the same way; a bench shows the times of the three.
set -euo pipefail
# shellcheck source=scripts/with-release.sh
source "$(dirname "$0")/with-release.sh"
# The builds share the dependencies that the checkout has compiled.
export CARGO_TARGET_DIR=$root/target

cp target/release/gridlock-judge "$work/checkout-judge"
cargo package --quiet --locked --workspace --no-verify --allow-dirty 2>"$work/log" || { cat "$work/log" >&2 && exit 1; }
version=$(target/release/gridlock --version | cut -d' ' -f2)
# A package's files have a fixed date, so Cargo would take an earlier build of them for a current one.
tar --touch -xzf "target/package/gridlock-$version.crate" -C "$work"
tar --touch -xzf "target/package/gridlock-kernel-$version.crate" -C "$work"
patches=(--config "patch.crates-io.gridlock-kernel.path='$work/gridlock-kernel-$version'")

cd "$work"
cargo install --quiet --locked --root from-git --git "file://$root" gridlock
cargo install --quiet --root from-packages --path "gridlock-$version" "${patches[@]}"
if grep -F "$work" "$root"/target/release/build/gridlock-*/output; then
    echo "a linker argument names the sources' folder, so the build would fail once that has moved" >&2
    exit 1
fi

# The mappings of a program: a C library or a lost layout would add some.
mappings() {
    readelf --program-headers --wide "$1" | awk '/^  [A-Z_]+ +0x/ { print $1 }'
}

for route in from-git from-packages; do
    "$route/bin/gridlock" gen --seed 1 >case.txt
    "$route/bin/gridlock" solve case.txt --quiet | "$route/bin/gridlock" verify case.txt >/dev/null
    "$route/bin/gridlock" score case.txt --runs 5 >/dev/null
    "$route/bin/gridlock" replay case.txt --html page.html
    diff <("$route/bin/gridlock-judge" case.txt) <(./checkout-judge case.txt)
    diff <(mappings "$route/bin/gridlock-judge") <(mappings checkout-judge)
done
# The library, as the README says to depend on it.
cargo new --quiet user
cp "$root/examples/embed.rs" user/src/main.rs
(cd user && cargo add --quiet gridlock --git "file://$root" --no-default-features && cargo run --quiet >/dev/null)

from-git/bin/gridlock bench --seeds 1..100 \
    --solver ./checkout-judge --solver from-git/bin/gridlock-judge --solver from-packages/bin/gridlock-judge
echo "both routes install both programs"
