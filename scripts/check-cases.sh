#!/usr/bin/env bash
# Holds the release build against the outside collection of cases and its independent referee.
#
#     scripts/check-cases.sh FOLDER      the folder with cases/ and judge/
set -euo pipefail
cases=$1/cases referee=$1/judge/referee.py
PATH=$(cd "$(dirname "$0")/.." && pwd)/target/release:$PATH
checks=0

expect() {
    if [[ $2 != "$1" ]]; then
        echo "$3: expected '$1', got '$2'" >&2
        exit 1
    fi
    checks=$((checks + 1))
}

for solver in gridlock-judge 'gridlock solve --quiet --beam 4'; do
    read -ra command <<<"$solver"
    clean=$("${command[@]}" "$cases/lock/example-1.txt")
    for file in "$cases"/{forms,reported}/lock/*; do
        expect "$clean" "$("${command[@]}" "$file" 2>/dev/null)" "$file"
    done
    for file in "$cases"/{forms,reported}/refused/*; do
        expect 2 "$("${command[@]}" "$file" 2>/dev/null || echo $?)" "$file"
    done
    for named in 'r-column-major.txt by columns' 'error-cell.csv spreadsheet error' 'not-square.json not square' \
        'numpy-elided.txt np.savetxt' 'picture.txt not 0 and 1' 'raw.pbm pnmtoplainpnm'; do
        read -r file cause <<<"$named"
        expect "$cause" "$({ "${command[@]}" "$cases/reported/refused/$file" 2>&1 || true; } | grep -oF "$cause")" "$file"
    done
    for file in "$cases"/pasted/{read,either,named}/*; do
        name=${file##*/}
        if plan=$("${command[@]}" "$file" 2>&1); then
            side=${name%%-*} && [[ $file != */named/* ]] || side=5
            expect "$("${command[@]}" "$cases/pasted/plain/$side.txt")" "$(grep -v '^gridlock' <<<"$plan")" "$file"
        elif [[ $file == */named/* ]]; then
            expect 1 "$(grep -c 'which is not read; ' <<<"$plan")" "$file"
        else
            expect 1 "$([[ $file == */either/* ]] && grep -c 'line [0-9]*, column [0-9]*: .*; ' <<<"$plan")" "$file"
        fi
    done
    for file in "$cases"/reported/near/*.txt; do
        steps=$("$referee" "$file" <("${command[@]}" "$file"))
        expect 1 $((0 < steps && steps <= $(grep -c . "${file%.txt}.plan"))) "$file"
    done
    for size in 3 16 17 40; do
        plan=$(gridlock gen --size $size --seed 1 | "${command[@]}")
        expect "$(grep -c . <<<"$plan")" "$("$referee" <(gridlock gen --size $size --seed 1) <(echo "$plan"))" "size $size"
    done
done

for file in "$cases"/optimal/[456]x*; do
    [[ $file == */6x6-* ]] && steps=4 || steps=3
    plan=$(gridlock solve --quiet --optimal --time 5m "$file")
    expect "$steps" "$("$referee" "$file" <(echo "$plan"))" "$file"
done
for file in "$cases"/sudoku/* "$cases"/forms/sudoku/*; do
    [[ $file == */lower-bound.txt ]] && toggles=4 || toggles=3
    expect "$toggles" "$(gridlock sudoku --quiet "$file")" "$file"
done
for file in "$cases"/{forms,reported}/chessboard/*; do
    expect 2 "$(gridlock chessboard --quiet "$file")" "$file"
done
for manifest in "$cases"/reported/manifests/{from-parent,signed,tab,tagged}; do
    report=$(gridlock check "$cases/reported/manifests/cases" --manifest "$manifest" --runs 1 2>/dev/null)
    expect 3 "$(grep -cE 'matches the SHA256|^1 of 1 cases' <<<"$report")" "$manifest"
done
while read -r line; do
    [[ $line =~ \"board\":(.*),\"answer\":(-?[0-9]+) ]]
    board=${BASH_REMATCH[1]} swaps=${BASH_REMATCH[2]}
    expect "$swaps" "$(gridlock chessboard --quiet <<<"$board")" "$board"
done <"$cases/chessboard/public.jsonl"
echo "all $checks outside cases give their answers"
