#!/usr/bin/env bash
# Runs the contest of tests/contest, whose entries must all be built, confined and ranked.
# Needs Linux with micromamba, a C compiler, Go, a JDK, Python with venv, and Node.
set -euo pipefail
# shellcheck source=scripts/with-release.sh
source "$(dirname "$0")/with-release.sh"

cp -R tests/contest "$work"
cd "$work"
gridlock seal hidden --count 2
gridlock check hidden --entries contest/entries.toml --runs 3 --format markdown --output result.json | tee page.md
gridlock verify hidden result.json --format markdown | cmp - page.md
[[ $(grep -c '^- entry [a-z]*: confined;' page.md) == 7 ]]
echo "all seven entries are confined and ranked"
