#!/usr/bin/env bash
# Regenerates results/ and the README's table on this machine, in about ten minutes.
# Run nothing else meanwhile.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --quiet --release --bins --example baseline --example plot-sizes
root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Copies stand in the page cache as an installed program would, and give the tables short names.
cp target/release/{gridlock,gridlock-judge,examples/{baseline,plot-sizes}} "$work"
PATH=$work:$PATH
cd "$work"
solve='gridlock solve --quiet'

index() {
    "$root/scripts/index.sh" "$@"
}

# A section: its title, and the flags of its bench. No seed from 5001 up was tuned on.
section() {
    local title=$1
    shift
    printf '\n## %s\n\n' "$title"
    rm -f runs.jsonl
    gridlock bench --output runs.jsonl --format markdown "$@" 2>/dev/null | tail -n +3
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

Made by \`scripts/results.sh\` with $(gridlock --version), on $(gridlock bench --seeds 1 --rounds 1 --output probe.jsonl 2>/dev/null | head -1 | cut -d, -f1-2).
The cases are random stand-ins, not the judge's file. [The method](../docs/figures.md) says how to read the tables.
TEXT
    printf '\n## The index at 16×16, on three clocks\n'
    for micros in 0 2000 10000; do
        printf "\nWhen the clock adds %d µs to a shell's:\n\n" $micros
        slow=()
        ((micros == 0)) || slow=(--overhead "${micros}us")
        index 16 400 $micros baseline "gridlock-judge${slow:+ ${slow[*]}}" "$solve${slow:+ ${slow[*]}}"
    done
    printf '\n## The index against the size\n\n![The index against the size](index-against-size.svg)\n\n'
    for size in 8 16 24 32 64 160 400 1024; do
        slowest=()
        ((size > 160)) || slowest=(baseline)
        index $size $((size > 64 ? 5 : 40)) 0 "${slowest[@]}" gridlock-judge "$solve"
    done | awk '!seen[$0]++' | tee sizes.md
    plot-sizes <sizes.md >"$root/results/index-against-size.svg"
    section 'Steps against time' --seeds 5001..5060 --rounds 1 --plot "$root/results/steps-against-time.svg" \
        --solver baseline --solver gridlock-judge --solver="$solve --time "{3ms,10ms,100ms,1s}
    printf '\n![Steps against time](steps-against-time.svg)\n'
    section '16×16, 128 ones' --ones 128 --seeds 5001..5100 --rounds 1 \
        --solver baseline --solver gridlock-judge --solver "$solve --beam 100"
    section 'Restarts against width' --seeds 5001..5200 --rounds 1 \
        --solver="$solve --"{'beam 1','restarts 17','beam 8','beam 8 --restarts 17','beam 80'}
    for size in 32 64 160 1024; do
        section "$size×$size, for few steps" --size $size --seeds 5001..$((size > 64 ? 5003 : 5015)) --rounds 1 \
            --solver gridlock-judge --solver="$solve --time "{100ms,1s}
    done
    section 'Two threads against one' --seeds 5001..5040 --rounds 3 --solver="$solve --beam 1000 --threads "{1,2}
    section 'Proofs at 6×6' --size 6 --seeds 5001..5040 --rounds 1 --solver "$solve --optimal"

    mkdir square
    for seed in {5001..5100}; do
        gridlock gen --seed "$seed" | awk 'NR <= 17 { print; next } { print (NR > 21 && NR < 30 ? "0000111111110000" : "0000000000000000") }' >"square/$seed"
    done
    section 'A random start, and an 8×8 square as the target' --cases square --rounds 1 \
        --solver gridlock-judge --solver "$solve --beam 100"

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

# The README repeats the timed program's rows of the index, each beside the baseline's.
awk -F ' *[|] *' '
    /^When the clock adds/ { split($0, words, " "); clock = words[5] ? "adds " words[5] / 1000 " ms" : "a shell\047s" }
    /^## The index against/ { clock = "a shell\047s"; by_size = 1 }
    /^## Steps against/ { exit }
    $3 == "baseline" { baseline[$2] = $7 }
    $3 ~ /^gridlock-judge/ && (!by_size || $2 == 64 || $2 == 160) {
        sub("000us", "ms", $3)
        printf "| %d×%d | %s | `%s` | %.1f | %.1f | %.1f× |\n", $2, $2, clock, $3, $4, $7, baseline[$2] / $7
    }' "$root/results/README.md" >headline
sed -i -e '/^| [0-9]*×[0-9]* |/d' -e '/^|---|---|---|--:|--:|--:|$/r headline' "$root/README.md"
