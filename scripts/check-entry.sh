#!/usr/bin/env bash
# Makes the entries and the post, builds each by its first line, and has its plans refereed.
# Needs x86-64 Linux with AVX2, qemu-user and micromamba.
#
#     scripts/check-entry.sh PROGRAMS      the folder with gridlock and gridlock-judge
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
PATH=$(realpath "$1"):$PATH
old_rust=$("$root/scripts/toolchain.sh" 1.75)
cd "$work"

# build NAME: builds entry.rs by the command on its first line.
build() {
    read -ra command <entry.rs
    "${command[@]:1}" -Dwarnings
    mv entry "$1"
}

"$root/scripts/entry.sh" --answer >post.md
echo "the post has $(LC_ALL=C.UTF-8 wc -m <post.md) characters"
(($(LC_ALL=C.UTF-8 wc -m <post.md) <= 30000))
sed '1,/^```rust$/d; $d' post.md >entry.rs
"$root/scripts/entry.sh" --short | cmp - entry.rs
build short
PATH=$old_rust:$PATH build short-1.75
"$root/scripts/entry.sh" >entry.rs
build long

for family in random block blobs tiling; do
    for size in {1..40}; do
        gridlock gen --size "$size" --family $family --seed "$size" >lock
        ./short-1.75 <lock >plan
        gridlock verify lock plan >/dev/null
        ./short lock | cmp - plan
        gridlock-judge lock >plan
        ./long <lock | cmp - plan
    done
    for seed in {1..20}; do
        gridlock gen --family $family --seed "$seed" >lock
        gridlock-judge --overhead 2ms lock | cmp - <(./short-1.75 lock)
    done
done

# refuses CAUSE COMMAND...
refuses() {
    local code=0
    "${@:2}" >plan 2>said || code=$?
    ((code == 2)) && [[ ! -s plan ]] && grep -q "$1" said
}

printf '2\r\n1 0 -> 0 0 \r\n0 0 -> 0 1 \r\n' >typed
for entry in ./short-1.75 ./long; do
    $entry typed | gridlock verify typed >/dev/null
    refuses 'no labels' $entry <<<$'Target\n10\n00\nStart\n00\n01'
    refuses 'cannot read' $entry no-such-file
done
refuses 'needs AVX2' qemu-x86_64 -cpu Nehalem ./short-1.75 lock

# The outside collection of cases, if it is there.
for file in "$root"/../shared/cases/{lock/*.{txt,as-printed},{forms,reported,pasted}/*/*}; do
    [[ -f $file ]] || continue
    for entry in ./short-1.75 ./long; do
        if refuses . $entry "$file"; then
            [[ $file != */lock/example-* ]]
        else
            [[ $file != */refused/* ]] && gridlock verify "$file" plan >/dev/null
        fi || { echo "$entry is wrong on $file" >&2 && exit 1; }
    done
done

echo 'scan-cutoff = 50' >config
for form in --short ''; do
    "$root/scripts/entry.sh" $form --config config --overhead 3ms >entry.rs
    build tuned
    ./tuned lock | cmp - <(gridlock solve --quiet --config config --overhead 3ms lock)
done
echo "the entries give the timed program's plans"
