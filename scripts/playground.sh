#!/usr/bin/env bash
# Makes docs/index.html from the sources in playground/, or checks or times it. Needs micromamba.
#
#     scripts/playground.sh          builds the page
#     scripts/playground.sh check    lints the sources, and fails if the committed page is stale
#     scripts/playground.sh lanes    tests the SIMD128 back end against the portable one
#     scripts/playground.sh bench    times the committed page's planner against the native one
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD web=$PWD/target/web wasm='wasm32-unknown-unknown'
package=(--quiet --locked --manifest-path playground/Cargo.toml --target-dir target/playground)
[[ -x $web/bin/tsc ]] || micromamba create --quiet --yes --prefix "$web" --channel conda-forge nodejs=22 typescript=5 biome=2 binaryen >&2
export PATH=$web/bin:$PATH CONDA_PREFIX=$web

# for_the_page COMMAND ARGUMENTS...: runs Cargo for WebAssembly, with no path of this machine in what it builds.
for_the_page() {
    local rust flags=(-Dwarnings -Ctarget-feature=+simd128 "--remap-path-prefix=$root=.")
    rust=$(scripts/toolchain.sh 1.94.0 $wasm)
    PATH=$rust:$PATH cargo fetch --quiet --locked --manifest-path playground/Cargo.toml
    for crates in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do flags+=("--remap-path-prefix=$crates=crates"); done
    env PATH="$rust:$PATH" CARGO_ENCODED_RUSTFLAGS="$(IFS=$'\x1f' && echo "${flags[*]}")" \
        CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER="node run.mjs" cargo "$1" "${package[@]}" --target $wasm "${@:2}"
}

case ${1:-build} in
build)
    for_the_page rustc --profile page --lib --crate-type cdylib
    wasm-opt -Os --enable-{simd,bulk-memory,sign-ext,nontrapping-float-to-int,reference-types,multivalue} \
        target/playground/$wasm/page/gridlock_playground.wasm -o target/playground/page.wasm
    node playground/build.mjs target/playground/page.wasm
    ;;
check)
    biome lint --error-on-warnings playground src/bin/gridlock/picture
    for project in playground/types/*.json; do tsc --project "$project"; done
    cargo fmt --manifest-path playground/Cargo.toml --all --check
    for_the_page clippy --workspace --all-targets
    cargo build --quiet --locked --release
    PATH=$root/target/release:$PATH node playground/check.mjs
    ;;
lanes)
    for_the_page test --test lanes
    echo 'the SIMD128 back end agrees with the portable one'
    ;;
bench)
    cargo build "${package[@]}" --release --example native
    node playground/bench.mjs target/playground/release/examples/native
    ;;
*)
    echo 'usage: scripts/playground.sh [check|lanes|bench]' >&2 && exit 2
    ;;
esac
