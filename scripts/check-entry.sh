#!/usr/bin/env bash
# Makes the hand-ins and the post, builds each by its first line, and has its plans refereed.
# Needs x86-64 Linux with AVX2, perl, Python, qemu-user and micromamba.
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

# The reader against the kernel's, and Clippy on the hand-in's own code.
cargo test --quiet --locked --manifest-path "$root/tools/Cargo.toml" --package gridlock-entry

link=https://example.org/$(printf '%080d' 0)
"$root/scripts/entry.sh" --answer --source "$link" >post.md
length=$(sed 's/$/\r/' post.md | LC_ALL=C.UTF-8 wc -m)
echo "the post has $length characters, with each line end counted as two"
((length <= 30000))
head -1 post.md | grep -Eq '[0-9]+ steps × [0-9.]+ ms = [0-9.]+ step·ms on a stand-in'
grep -qF "<$link>" post.md
grep -q 'To check a plan' post.md
# shellcheck disable=SC2016 # The backticks are Markdown's.
sed '1,/^```python$/d; /^```$/,$d' post.md >check.py
"$root/scripts/check-checker.sh" check.py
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
        gridlock-judge lock | cmp - <(./short-1.75 lock)
        gridlock solve --quiet lock | cmp - <(./short - <lock)
    done
done

# refuses CAUSE COMMAND...
refuses() {
    local code=0
    "${@:2}" >plan 2>said || code=$?
    ((code == 2)) && [[ ! -s plan ]] && grep -q "$1" said
}

# late COMMAND...: runs it on pipes that do not block, where its input is late and its output waits.
late() {
    # shellcheck disable=SC2016 # The dollars are Perl's.
    local unblock='fcntl $_, F_SETFL, O_NONBLOCK for *STDIN, *STDOUT; exec @ARGV'
    { sleep 0.2 && cat; } | perl -MFcntl -e "$unblock" "$@" | { sleep 2 && cat; }
}

gridlock gen --size 256 --seed 1 >large
start=$(head -16 lock) target=$(tail -16 lock)
for entry in ./short-1.75 ./short ./long; do
    for limit in -v -d; do
        (ulimit $limit 65536 && $entry lock) | gridlock verify lock >/dev/null
        (ulimit $limit 262144 && $entry large) | gridlock verify large >/dev/null
    done
    (ulimit -v 8192 && refuses 'out of memory' $entry < <(yes))
    late $entry <large >plan
    gridlock verify large plan >/dev/null
    # While it waits for its input, its largest mapping is smaller than a huge page.
    $entry < <(cat lock && sleep 0.5) >/dev/null &
    sleep 0.2
    awk '$1 == "Size:" { seen++; if ($2 >= 2048) exit 1 } END { if (!seen) exit 1 }' /proc/$!/smaps
    wait $!

    # shellcheck disable=SC2016 # The backticks are Markdown's.
    for form in '%s\n--------\n%s' '```\n%s\n\n%s\n```' '16\n%s\n16\n%s'; do
        for style in '' 's/./&\xc2\xa0/g' 's/.*/"&"/' 's/$/\r/'; do
            # shellcheck disable=SC2059,SC2001 # The form is the format.
            printf "$form\n" "$(sed "$style" <<<"$start")" "$(sed "$style" <<<"$target")" | $entry | gridlock verify lock >/dev/null
        done
    done
    refuses 'line 3' $entry < <(sed '3s/./2/' lock)
    refuses 'line 20' $entry < <(sed '20s/.//' lock)
    refuses . $entry <<<$'01\n00'
    refuses 'cannot read' $entry no-such-file
done
printf 'Start:\n%s\nEnd:\n%s\n' "$start" "$target" >labelled
./long labelled | gridlock verify lock >/dev/null
refuses 'line 1: .* no letters' ./short labelled
refuses 'line 1' ./short <<<$'Target\n10\n00\nStart\n00\n01'
refuses 'starts with https' "$root/scripts/entry.sh" --answer --source 'https://example.org/a> b'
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
echo "the hand-ins give the timed program's plans"
