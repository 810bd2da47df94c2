#!/usr/bin/env bash
# Prints the timed program as one Rust file, whose first line has the command that builds it.
#
#     scripts/entry.sh [--config FILE] [--overhead D] > entry.rs
#
# The config (judge.toml unless given) and the overhead are compiled in.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
config=$root/judge.toml overhead=0
while (($#)); do
    case $1 in
    --config=*) config=${1#*=} ;;
    --overhead=*) overhead=${1#*=} ;;
    --config) config=${2?--config needs a file} && shift ;;
    --overhead) overhead=${2?--overhead needs a duration} && shift ;;
    *) echo "usage: $0 [--config FILE] [--overhead D]" >&2 && exit 2 ;;
    esac
    shift
done

# The two programs check the settings, so that the entry takes just what they take.
run() {
    cargo run --quiet --release --manifest-path "$root/Cargo.toml" --bin "$@"
}
printf '0\n0\n' | run gridlock-judge -- --overhead "$overhead"
settings=$(run gridlock -- solve --config "$config" --print-config |
    awk '/^[a-z]/ && $1 != "version" { gsub("-", "_", $1); printf "\n            %s: %s,", $1, $3 }')

# Prints a file, with the files of the modules that it declares in their places. $2 is their folder.
inline() {
    local line name file
    while IFS= read -r line; do
        if [[ $line =~ ^\ *(pub\ )?mod\ ([a-z0-9_]+)\;$ ]]; then
            name=${BASH_REMATCH[2]} file=$2/$name.rs
            [[ -f $file ]] || file=$2/$name/mod.rs
            [[ $name != system ]] || file=$2/linux.rs
            printf '%s {\n' "${line%;}"
            inline "$file" "$2/$name"
            printf '}\n\n'
        else
            printf '%s\n' "$line"
        fi
    done < <(trimmed "$1")
}

# Without the readers of plans and of the rarer forms, and without a start for other systems.
trimmed() {
    case $1 in
    */kernel/lib.rs) grep '^\(pub \)\?mod ' "$1" | grep -v ' \(read\|text\);' ;;
    */plan/mod.rs) grep -v 'mod parse;\|use parse::' "$1" ;;
    */judge/main.rs) sed '/^\/\/!/d; /cfg_attr(.*freestanding/d; /^extern crate/d; /^#\[cfg(not(freestanding))/,/^$/d' "$1" ;;
    *) cat "$1" ;;
    esac
}

entry=$(
    inline "$root/scripts/entry/head.rs" "$root/src/kernel/read"
    echo
    inline "$root/src/kernel/lib.rs" "$root/src/kernel"
    inline "$root/src/bin/judge/main.rs" "$root/src/bin/judge"
)
entry=${entry//gridlock_kernel::/crate::}
entry=${entry/'&include!(concat!(env!("OUT_DIR"), "/heuristics.rs"))'/'&'Heuristics \{$settings$'\n        '\}}
entry=${entry/'DEFAULT_OVERHEAD: &str = "0"'/'DEFAULT_OVERHEAD: &str = '\"$overhead\"}

echo '// rustc --edition=2024 -O -Cpanic=abort -Clto -Ccodegen-units=1 -Crelocation-model=static -Crelro-level=off' \
    '-Clink-arg=-nostdlib -Clink-arg=-static -Clink-arg=-Wl,-N entry.rs -o entry'
printf '%s\n' "$entry"
