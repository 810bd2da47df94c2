#!/usr/bin/env bash
# Regenerates results/ and the README's table on this machine, in about a quarter of an hour.
# Run nothing else meanwhile.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --quiet --release
cargo build --quiet --release --manifest-path tools/Cargo.toml --bin baseline --bin plot-sizes
root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Copies stand in the page cache as an installed program would, and give the tables short names.
cp target/release/{gridlock,gridlock-judge} tools/target/release/{baseline,plot-sizes} "$work"
PATH=$work:$PATH
cd "$work"
"$root/scripts/entry.sh" --short >entry.rs
read -ra command <entry.rs
"${command[@]:1}"
cp entry hand-in
solve='gridlock solve --quiet'

index() {
    "$root/scripts/index.sh" "$@"
}

by_family() {
    for family in random tiling blobs block; do FAMILY=$family index "$@"; done | awk '!seen[$0]++'
}

# A section: its title, and the flags of its bench. No seed from 5001 up was tuned on.
section() {
    local title=$1
    shift
    printf '\n## %s\n\n' "$title"
    gridlock bench --format markdown "$@" 2>/dev/null | tail -n +3
}

# median SIZE MOVES FLAGS...: the median steps of `solve` on 21 scrambles.
median() {
    for seed in {5001..5021}; do
        gridlock gen --size "$1" --scramble "$2" --seed "$seed" >scrambled
        gridlock solve --quiet scrambled "${@:3}" | gridlock verify scrambled
    done | sort -n | sed -n 11p
}

{
    cat <<TEXT
# Current figures

Made by \`scripts/results.sh\` with $(gridlock --version), on $(gridlock bench --seeds 1 --runs 1 2>/dev/null | head -1 | cut -d, -f1-2).
The cases are stand-ins, not the judge's file, and of the family \`random\` unless a table names another. [The method](../docs/figures.md) says how to read the tables.
TEXT
    printf '\n## The index by family\n\nAt 16×16, when the clock adds 2 ms to every run:\n\n'
    by_family 16 200 2000 baseline hand-in gridlock-judge "$solve"
    printf '\nWhen it adds nothing:\n\n'
    by_family 16 200 0 baseline {gridlock-judge,"$solve"}' --overhead 0'
    printf '\nAt 64×64, when it adds 2 ms:\n\n'
    by_family 64 20 2000 gridlock-judge "$solve"
    printf '\n## The index against the size\n\nWhen the clock adds 2 ms:\n\n![The index against the size](index-against-size.svg)\n\n'
    for size in 8 16 24 32 64 160 400 1024; do
        slowest=()
        ((size > 160)) || slowest=(baseline)
        index $size $((size > 64 ? 5 : 40)) 2000 "${slowest[@]}" gridlock-judge "$solve"
    done | awk '!seen[$0]++' | tee sizes.md
    plot-sizes <sizes.md >"$root/results/index-against-size.svg"
    section 'Steps against time' --seeds 5001..5060 --runs 1 --plot "$root/results/steps-against-time.svg" \
        --solver baseline --solver gridlock-judge --solver="$solve --time "{3ms,10ms,100ms,1s}
    printf '\n![Steps against time](steps-against-time.svg)\n'
    section '16×16, 128 ones' --ones 128 --seeds 5001..5100 --runs 1 \
        --solver baseline --solver gridlock-judge --solver "$solve --beam 100"
    section 'Restarts against width' --seeds 5001..5200 --runs 1 \
        --solver="$solve --"{'beam 1','restarts 17','beam 8','beam 8 --restarts 17','beam 60'}
    for size in 32 64 160 1024; do
        section "$size×$size, for few steps" --size $size --seeds 5001..$((size > 64 ? 5003 : 5015)) --runs 1 \
            --solver gridlock-judge --solver="$solve --time "{100ms,1s}
    done
    section 'Two threads against one' --seeds 5001..5040 --runs 3 --solver="$solve --beam 1000 --threads "{1,2}
    section 'Proofs at 6×6' --size 6 --seeds 5001..5040 --runs 1 --solver "$solve --optimal"

    section 'Designed targets, for few steps' --family designed --seeds 5001..5060 --runs 1 \
        --solver gridlock-judge --solver "$solve --time 100ms"

    printf '\n## In a browser\n\nThe planning alone, with the SIMD128 back end of the playground under Node, and with the same code on this machine.\n\n'
    "$root/scripts/playground.sh" bench

    printf '\n## Nearly open locks\n\nThe median steps on 21 locks of "gen --scramble K".\n\n' | tr '"' '`'
    printf '| size | flags of solve | K = 2 | K = 4 | K = 6 |\n|--:|---|--:|--:|--:|\n'
    for row in {16,32,64,200}' '{,'--time 1s'} '1024 --time 5s'; do
        read -ra words <<<"$row"
        printf '| %s | %s |' "${words[0]}" "${words[*]:1}"
        for moves in 2 4 6; do printf ' %s |' "$(median "${words[0]}" $moves "${words[@]:1}")"; done
        echo
    done
} >README.md
mv README.md "$root/results/README.md"

# The README repeats the short hand-in's rows, each beside the baseline's.
awk -F ' *[|] *' '
    $3 == "baseline" { baseline = $7 }
    $3 == "hand-in" { printf "| `%s` | %.1f | %.1f | %.1f× |\n", $8, $4, $7, baseline / $7 }' "$root/results/README.md" >headline
sed -i -e '/^| .[a-z]*. | [0-9]/d' -e '/^|---|--:|--:|--:|$/r headline' "$root/README.md"
