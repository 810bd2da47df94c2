#!/usr/bin/env bash
# Builds the timed program with other linkers and flags. Each must give the plans of the release
# build. Needs x86-64 Linux with gold, mold and qemu-user.
set -euo pipefail
# shellcheck source=scripts/with-release.sh
source "$(dirname "$0")/with-release.sh"
export LLVM_PROFILE_FILE=$work/%p.profraw

# same_plans PROGRAM REFERENCE...
same_plans() {
    for size in 1 7 16 17 40 200; do
        for scramble in '' --scramble=1; do
            gridlock gen --size $size --seed 1 $scramble >"$work/case"
            "$1" <"$work/case" >"$work/plan"
            "${@:2}" <"$work/case" | cmp - "$work/plan"
        done
    done
}

# All the code that a 16×16 case runs must lie in the first 64 KiB, which one page fault brings in.
stays_hot() {
    qemu-x86_64 -cpu max -d exec -D "$work/log" "$1" --overhead 2ms bench-inputs/stand-in.txt >/dev/null
    local last
    last=$(cut -s -d/ -f2 "$work/log" | sort | tail -1)
    echo "its hot code ends at $((16#$last - 0x400000)) of 65536 bytes"
    ((16#$last < 0x410000))
}

stays_hot target/release/gridlock-judge
judge=target/toolchains/release/gridlock-judge
for flag in symbol-mangling-version=v0 link-arg=-fuse-ld={bfd,gold,mold} instrument-coverage; do
    echo "with -C $flag:"
    RUSTFLAGS="-C $flag" cargo build --locked --release --no-default-features --bin gridlock-judge \
        --target-dir target/toolchains 2>"$work/said" || { cat "$work/said" && exit 1; }
    same_plans $judge gridlock-judge
    case $flag in
    *mold | *coverage) grep ordinary-main "$work/said" ;;
    *) stays_hot $judge ;;
    esac
done

echo "every build gives the same plans"
