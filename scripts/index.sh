#!/usr/bin/env bash
# Prints the index of each solver, timed from this shell, as a Markdown table. Needs x86-64 Linux.
#
#     [FAMILY=random] scripts/index.sh SIZE CASES MICROSECONDS SOLVER...
#
# MICROSECONDS is what a slower clock would add to every run. Runs are interleaved with those of
# the floor, every plan is verified, and each case counts the median of its three rounds.
set -euo pipefail
if (($# < 4)); then
    echo "usage: $0 SIZE CASES MICROSECONDS SOLVER..." >&2
    exit 2
fi
size=$1 cases=$2 overhead=$3 family=${FAMILY:-random}
shift 3
root=$(cd "$(dirname "$0")/.." && pwd) work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
PATH=$PATH:$root/target/release
cc -nostdlib -static -s -Wl,-z,noseparate-code "$root/scripts/floor.s" -o "$work/floor"
solvers=("$work/floor" "$@")

for ((seed = 5001; seed <= 5000 + cases; seed++)); do
    gridlock gen --size "$size" --family "$family" --seed $seed >"$work/case"
    # Each round starts with another solver, as the first run on a case is the slowest.
    for ((run = 0; run < 3 * ${#solvers[@]}; run++)); do
        number=$(((seed + run + run / ${#solvers[@]}) % ${#solvers[@]}))
        read -ra command <<<"${solvers[number]}"
        exec 3<"$work/case" 4>"$work/plan-$number-$run"
        began=$EPOCHREALTIME
        "${command[@]}" <&3 >&4
        ended=$EPOCHREALTIME
        times[run]="$seed $number $((${ended//[.,]/} - ${began//[.,]/} + overhead))"
    done
    for run in "${!times[@]}"; do
        read -r _ number _ <<<"${times[run]}"
        steps=0
        ((number == 0)) || steps=$(gridlock verify "$work/case" "$work/plan-$number-$run")
        echo "${times[run]} $steps"
    done
    rm "$work"/plan-*
done >"$work/runs"

echo '| size | solver | steps | wall µs | floors | index | family |'
echo '|--:|---|--:|--:|--:|--:|---|'
sort -k1,1n -k2,2n -k3,3n "$work/runs" | NAMES=$(printf '%s\n' "$@") awk -v size="$size" -v cases="$cases" -v family="$family" '
    NR % 3 != 2 { next }
    $2 == 0 { floor = $3 }
    { steps[$2] += $4; wall[$2] += $3; floors[$2] += $3 / floor; score[$2] += $4 * $3 / floor }
    END {
        count = split(ENVIRON["NAMES"], names, "\n")
        for (n = 1; n <= count; n++)
            printf "| %d | %s | %.2f | %.0f | %.2f | %.1f | %s |\n", size, names[n],
                steps[n] / cases, wall[n] / cases, floors[n] / cases, score[n] / cases, family
    }'
