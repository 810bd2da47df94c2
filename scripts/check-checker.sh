#!/usr/bin/env bash
# Holds the post's checker to the referee, on right and wrong plans with every kind of step.
# Needs Python, and gridlock on PATH.
#
#     scripts/check-checker.sh CHECKER
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) checker=$(realpath "$1") work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# agree CASE PLAN: both pass the plan with the same count of steps, or both refuse it.
passed=0 refused=0
agree() {
    local ours theirs
    ours=$(gridlock verify "$1" "$2" 2>/dev/null | grep -Eo '^[0-9]+') || ours=refused
    theirs=$(python3 -S "$checker" "$1" "$2" 2>/dev/null | grep -Eo '^[0-9]+') || theirs=refused
    [[ $ours == "$theirs" ]] || { echo "the referee says $ours, and the checker $theirs, of:" && cat "$1" "$2" && exit 1; } >&2
    if [[ $ours == refused ]]; then ((++refused)); else ((++passed)); fi
}

steps=(rotate-{right,left,180} flip-{horizontal,vertical,diagonal,antidiagonal} cycle-{right,left,down,up})
for seed in {1..12}; do
    gridlock gen --size 16 --ones 100 --seed "$seed" >lock
    gridlock solve --quiet --beam 1 lock | tee -a all >plan
    agree lock plan
    sed '$d' plan >short && agree lock short
    { tail -n +2 plan && head -1 plan; } >reordered && agree lock reordered
done

# One step is added to a right plan. Some of these steps change nothing, and others cannot be made.
printf '%s\n' 10000 00000 00000 00000 00000 '' 01000 00000 00000 00000 00000 >lock
for step in "${steps[@]}"; do
    grep -q "^$step " all || { echo "no right plan has $step" >&2 && exit 1; }
    for block in '2 2 4 4' '2 2 4 4 7' '2 2 3 4' '0 0 2 2' '0 0 2 2 1' '2 2 5 5' '2 2 5 5 1' '-1 2 -1 2' '4 4 2 2' '2 2 4 4 -1'; do
        printf '# A comment.\r\nflip-horizontal 0 0 0 1\r\n\r\n%s %s\r\n' "$step" "$block" >plan
        agree lock plan
    done
done
echo 'turn 0 0 0 1' >plan && agree lock plan

# The statement prints the boards side by side.
gridlock solve --quiet "$root/bench-inputs/examples/example-1.txt" >plan
paste -d '>' <(sed '/^$/,$d; s/./& /g; s/$/-/' "$root/bench-inputs/examples/example-1.txt") \
    <(sed '1,/^$/d; s/./ &/g' "$root/bench-inputs/examples/example-1.txt") >printed
agree printed plan
for printed in "$root"/../shared/cases/lock/*.as-printed; do
    [[ -f $printed ]] || continue
    gridlock solve --quiet "$printed" >plan
    agree "$printed" plan
done
((passed > 20 && refused > 20))
echo "the checker and the referee pass the same $passed plans, and refuse the same $refused"
