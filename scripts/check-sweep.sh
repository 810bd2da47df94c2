#!/usr/bin/env bash
# Tests sweep.sh with the release build, here and on a mock of another machine.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PATH=$root/target/release:$PATH

# The solver fails if parallel rewrites its arguments.
cat >"it's.sh" <<'SOLVER'
test "$*" = '{} {.} {#}' && exec gridlock-judge
SOLVER
flags=(--solver "sh \"$work/it's.sh\" {} {.} '{#}'" --rounds 1 --format csv --overhead 1000s)
"$root/scripts/sweep.sh" 2 'my runs' --seeds 1..6 "${flags[@]}" >report
grep -E ',6,[0-9.]+,[0-9]+,1000\.' report

# The mock stands in for ssh, and runs the command in a folder that lacks the shards. Like ssh it
# sets SHELL, without which parallel starts no remote job.
mkdir elsewhere
cat >mock <<MOCK
#!/bin/sh
shift
test "\$1" != -- || shift
cd '$work/elsewhere' && SHELL=/bin/sh exec sh -c "\$*"
MOCK
chmod +x mock
shard="my runs$(cat 'my runs.shard-mark').1"
cp "$shard" before
HOSTS="$work/mock host" "$root/scripts/sweep.sh" 2 'my runs' --seeds 7..8 "${flags[@]}" >report
cmp before "$shard"
test -s "elsewhere/$shard"
grep -E ',8,[0-9.]+,[0-9]+,1000\.' report

# A host that exits with 0 and runs nothing must not pass the earlier runs off as a whole sweep.
printf '#!/bin/sh\n' >idle
chmod +x idle
if HOSTS="$work/idle host" "$root/scripts/sweep.sh" 2 'my runs' --seeds 9..10 "${flags[@]}" 2>errors; then exit 1; fi
grep 'a shard did not finish' errors

if "$root/scripts/sweep.sh" 2 other --solver no-such-solver 2>errors; then exit 1; fi
grep 'a shard did not finish' errors
"$root/scripts/sweep.sh" 2 failing --seeds 1..2 --rounds 1 --solver false >report || (($? == 1))
grep false report

# A deleted output starts afresh, and no file of the user's is written.
rm 'my runs'
echo mine >'my runs.log'
"$root/scripts/sweep.sh" 2 'my runs' --seeds 1..2 "${flags[@]}" >report
grep -E ',2,[0-9.]+,[0-9]+,1000\.' report
grep -x mine 'my runs.log'

# SIGTERM ends the shards too.
"$root/scripts/sweep.sh" 2 stopped --solver "sh -c 'echo \$\$ >pid; exec sleep 1000'" 2>errors &
until [[ -s pid ]]; do sleep 0.05; done
kill -TERM $!
wait $! || (($? == 143))
timeout 30 tail --pid "$(cat pid)" -s 0.05 -f /dev/null
