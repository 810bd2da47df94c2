#!/usr/bin/env bash
# Spreads a bench over shards with GNU parallel, merges them, and prints the table.
#
#     scripts/sweep.sh SHARDS OUTPUT [FLAGS OF gridlock bench]
#
# Shards run one at a time on each machine, so that none disturbs another's clock. To use other
# machines, put gridlock on their PATH and set HOSTS=first,second. Run it again to resume.
set -euo pipefail
if (($# < 2)); then
    echo "usage: $0 SHARDS OUTPUT [FLAGS OF gridlock bench]" >&2
    exit 2
fi
shards=$1 output=$2
shift 2
PATH=$(cd "$(dirname "$0")/.." && pwd)/target/release:$PATH

remote=()
[[ -z ${HOSTS:-} ]] || remote=(--sshlogin "$HOSTS" --return "$output.{}")
seq "$shards" | parallel --quote --joblog "$output.log" --jobs 1 "${remote[@]}" \
    gridlock bench --shard "{}/$shards" --output "$output.{}" "$@" >/dev/null || true
# Exit code 1 is a solver that failed, which the table shows. Anything else left a shard unfinished.
if ! awk -v shards="$shards" 'NR > 1 && ($7 == 0 || $7 == 1) && $8 == 0 { done++ } END { exit done != shards }' "$output.log"; then
    echo "$0: a shard did not finish; see $output.log" >&2
    exit 2
fi

parts=()
for ((shard = 1; shard <= shards; shard++)); do
    parts+=("$output.$shard")
done
gridlock bench merge "${parts[@]}" --output "$output"
gridlock bench report "$output"
