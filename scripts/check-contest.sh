#!/usr/bin/env bash
# Runs the contest of tests/contest twice in a git checkout. Its entries must all be built, confined and ranked.
# Needs Linux with git, a C compiler, Go, a JDK, Python with venv, and Node.
set -euo pipefail
# shellcheck source=scripts/with-release.sh
source "$(dirname "$0")/with-release.sh"

cp -R tests/contest "$work"
cd "$work"
gridlock seal hidden --count 2
# These stand above the entries' folders, where Go, Node and Cargo look for them.
echo '{ "type": "module" }' >package.json
mkdir .cargo && printf '[env]\nAPI_KEY = "dummy"\n' >.cargo/config.toml
printf '%s\n' '/*.md' '/*.result' >.gitignore
git init --quiet && git add --all

for round in trial final; do
    gridlock check hidden --entries contest/entries.toml --runs 3 --format markdown --output $round.result | tee $round.md
    gridlock verify hidden $round.result --format markdown | cmp - $round.md
    [[ $(grep -c '^- entry [a-z]*: confined;' $round.md) == 7 ]]
done
cmp <(grep '^- entry' trial.md | sort) <(grep '^- entry' final.md | sort)
git diff --exit-code
[[ -z $(git ls-files --others --exclude-standard) ]]
echo "all seven entries are confined and ranked twice, with the same hashes, and the checkout is clean"
