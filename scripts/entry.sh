#!/usr/bin/env bash
# Prints the timed program as one Rust file, or as a whole post. `--help` lists the flags.
exec cargo run --quiet --locked --manifest-path "$(dirname "$0")/../tools/entry/Cargo.toml" -- "$@"
