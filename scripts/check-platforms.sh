#!/usr/bin/env bash
# Runs the kernel's tests and the timed program on ARM under QEMU, with the oldest Rust that we
# support, and compiles everything for Windows and macOS. Needs x86-64 Linux with micromamba,
# gcc-aarch64-linux-gnu and qemu-user.
set -euo pipefail
# shellcheck source=scripts/with-release.sh
source "$(dirname "$0")/with-release.sh"

arm='aarch64-unknown-linux-gnu'
oldest=$(scripts/toolchain.sh "$(sed -n 's/^rust-version = "\(.*\)"/\1.0/p' Cargo.toml)" $arm)
for_arm() {
    env PATH="$oldest:$PATH" RUSTFLAGS=-Dwarnings CARGO_TARGET_DIR=target/oldest QEMU_LD_PREFIX=/usr/aarch64-linux-gnu \
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_{LINKER=aarch64-linux-gnu-gcc,RUNNER=qemu-aarch64} \
        cargo "$1" --quiet --locked --target $arm "${@:2}"
}
for_arm clippy
# The readers have no vector code, and would take ten minutes.
GRIDLOCK_NEED_VECTORS=1 PROPTEST_CASES=40 for_arm test --no-default-features --test kernel -- --skip={code,forms,labels,reader,sheets,tables}::
for_arm build --release --no-default-features --bin gridlock-judge
judge=target/oldest/$arm/release/gridlock-judge
scripts/entry.sh >"$work/entry.rs"
read -ra command <"$work/entry.rs"
(cd "$work" && PATH=$oldest:$PATH "${command[@]:1}" --target $arm -Clinker=aarch64-linux-gnu-gcc)

# Without QEMU_LD_PREFIX, a program that needs a C library would not start.
for size in 1 7 16 17 64 65 300; do
    gridlock gen --size $size --seed 1 >"$work/case"
    for overhead in 0 20ms; do
        gridlock-judge --overhead $overhead "$work/case" >"$work/plan"
        for program in $judge "$work/entry"; do
            for page in 4096 65536; do
                qemu-aarch64 -p $page "$program" --overhead $overhead "$work/case" | cmp - "$work/plan"
            done
        done
    done
done
iconv -t UTF-16 bench-inputs/stand-in.txt | qemu-aarch64 $judge | cmp - <(gridlock-judge bench-inputs/stand-in.txt)

# instructions QEMU... PROGRAM
instructions() {
    QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 QEMU_LOG=exec,nochain QEMU_LOG_FILENAME=$work/log "$@" "$work/case" >/dev/null
    wc -l <"$work/log"
}
for size in 16 64; do
    gridlock gen --size $size --seed 1 >"$work/case"
    neon=$(instructions qemu-aarch64 $judge) avx2=$(instructions qemu-x86_64 -cpu max target/release/gridlock-judge)
    echo "size $size: $neon instructions with NEON, and $avx2 with AVX2"
    ((neon <= 2 * avx2))
done

others=(x86_64-pc-windows-msvc aarch64-apple-darwin)
newer=$(scripts/toolchain.sh 1.96.0 "${others[@]}")
PATH=$newer:$PATH RUSTFLAGS=-Dwarnings cargo check --quiet --locked --target-dir target/newer "${others[@]/#/--target=}"
echo "ARM gives the same plans, and Windows and macOS compile"
