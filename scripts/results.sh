#!/usr/bin/env bash
# Regenerates results/ on this machine, in about four minutes. Run nothing else meanwhile.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --quiet --release --bins --example baseline
root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Copies stand in the page cache as an installed program would, and give the tables short names.
cp target/release/{gridlock,gridlock-judge,examples/baseline} "$work"
PATH=$work:$PATH
cd "$work"
solve='gridlock solve --quiet'

# A section: its title, and the flags of its bench. No seed from 5001 up was tuned on.
section() {
    local title=$1
    shift
    printf '\n## %s\n\n' "$title"
    rm -f runs.jsonl
    gridlock bench --output runs.jsonl --format markdown "$@" 2>/dev/null | tail -n +3
}

{
    cat <<TEXT
# Current figures

Made by \`scripts/results.sh\` with $(gridlock --version), on $(gridlock bench --seeds 1 --rounds 1 --output probe.jsonl 2>/dev/null | head -1 | cut -d, -f1-2).
The cases are random stand-ins, not the judge's file. [The method](../docs/figures.md) says how to read the tables.
TEXT
    section 'The scored case: 16×16, 64 ones' --seeds 5001..5300 \
        --solver baseline --solver gridlock-judge --solver "$solve"
    section 'Steps against time' --seeds 5001..5100 --rounds 1 --plot "$root/results/steps-against-time.svg" \
        --solver baseline --solver gridlock-judge --solver="$solve --time "{3ms,10ms,100ms,1s}
    printf '\n![Steps against time](steps-against-time.svg)\n'
    section '16×16, 128 ones' --ones 128 --seeds 5001..5100 --rounds 1 \
        --solver baseline --solver gridlock-judge --solver "$solve --beam 100"
    section '32×32' --size 32 --seeds 5001..5030 --rounds 1 \
        --solver baseline --solver gridlock-judge --solver="$solve --"{'beam 1','restarts 20','beam 10','time 100ms'}
    for size in 64 160 1024; do
        section "$size×$size" --size $size --seeds 5001..5003 --rounds 1 --solver gridlock-judge --solver "$solve --beam 1"
    done
} >README.md
mv README.md "$root/results/README.md"
