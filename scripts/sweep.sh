#!/usr/bin/env bash
# Spreads a bench over shards with GNU parallel, merges them, and prints the table.
#
#     scripts/sweep.sh SHARDS OUTPUT [FLAGS OF gridlock bench]
#
# Shards run one at a time on each machine, so that none disturbs another's clock. To use other
# machines, put gridlock on their PATH and set HOSTS=first,second. Run it again to resume, or
# delete OUTPUT to start afresh.
set -euo pipefail
if (($# < 2)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS OUTPUT [FLAGS OF gridlock bench]" >&2
    exit 2
fi
shards=$1 output=$2
shift 2
PATH=$(cd "$(dirname "$0")/.." && pwd)/target/release:$PATH

# A word as any shell reads it back.
quoted() {
    printf "'%s'" "${1//\'/\'\\\'\'}"
}

bench='' report=()
while (($#)); do
    case $1 in
    --overhead | --format | --plot) report+=("$1" "${2?$1 needs a value}") && shift ;;
    --overhead=* | --format=* | --plot=*) report+=("$1") ;;
    --solver | --name | --prepare | --translate | --effort) bench+=" $(quoted "$1=${2?$1 needs a value}")" && shift ;;
    *) bench+=" $(quoted "$1")" ;;
    esac
    shift
done

# Each job is a whole command, which parallel does not rewrite. It keeps its shard where it runs, and
# prints the runs. They are added to the output, so nothing here is overwritten.
#
# A job also says that it finished, as parallel can log a success for one that never started. Exit
# code 1 counts: it is a solver that failed, which the table shows.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The shards of each new output have a mark of their own, so those of a deleted one are never read.
[[ -e $output ]] || { date +.%s%N >"$output.shard-mark" && : >"$output"; }
mark=$(cat -- "$output.shard-mark" 2>/dev/null || true)
for ((shard = 1; shard <= shards; shard++)); do
    file=$(quoted "$output$mark.$shard")
    printf '%s\0' "gridlock bench --shard $shard/$shards --output=$file $bench >/dev/null; code=\$?
        if test -s $file; then gridlock bench merge -- $file || code=2; fi
        if test \$code -le 1; then echo finished; fi; exit \$code"
done >"$work/jobs"
parallel --null --jobs 1 ${HOSTS:+--sshlogin "$HOSTS"} <"$work/jobs" >"$work/said" &
stop() {
    kill -TERM $! || true
    wait $! || true
    exit "$1"
}
trap 'stop 129' HUP
trap 'stop 130' INT
trap 'stop 143' TERM
wait $! || true
if grep -vx finished "$work/said" >"$work/runs"; then
    gridlock bench merge "$work/runs" --output="$output"
fi

if (($(grep -cx finished "$work/said") != shards)); then
    echo "$0: a shard did not finish; the same command resumes" >&2
    exit 2
fi
gridlock bench report "${report[@]}" -- "$output"
