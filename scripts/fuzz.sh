#!/usr/bin/env bash
# Fuzzes the board reader and the plan reader side by side. Needs `cargo install --locked cargo-fuzz`.
#
#     scripts/fuzz.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-300}
# The readers have no unsafe code, so no sanitizer is needed, and the stable toolchain will do.
fuzz=(--sanitizer none --debug-assertions --fuzz-dir tools/fuzz)
cargo fuzz build "${fuzz[@]}"

jobs=()
for target in boards plans; do
    mkdir -p "tools/fuzz/corpus/$target"
    cp bench-inputs/examples/* "tools/fuzz/corpus/$target"
    cargo fuzz run "${fuzz[@]}" $target -- -max_total_time="$seconds" -timeout=5 -max_len=600 -dict=tools/fuzz/words.dict &
    jobs+=($!)
done
for job in "${jobs[@]}"; do
    wait "$job"
done
