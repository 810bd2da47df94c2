//! Compiles `judge.toml` into the timed program, and links that program without a C library.

use std::path::Path;
use std::{env, fs};

#[allow(dead_code, reason = "the build only reads a config")]
#[path = "src/search/config.rs"]
mod config;

const CONFIG: &str = "judge.toml";
const LAYOUT: &str = "src/bin/judge/layout.ld";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed={CONFIG}");
    println!("cargo::rerun-if-changed={LAYOUT}");
    match config::read(&fs::read(CONFIG)?) {
        Ok(heuristics) => fs::write(
            Path::new(&env::var("OUT_DIR")?).join("heuristics.rs"),
            format!("{heuristics:?}"),
        )?,
        Err(error) => println!("cargo::error={CONFIG}: {}", error.to_string().replace('\n', " ")),
    }

    println!("cargo::rustc-check-cfg=cfg(freestanding)");
    if env::var("TARGET")? == "x86_64-unknown-linux-gnu"
        && env::var_os("CARGO_FEATURE_ORDINARY_MAIN").is_none()
    {
        println!("cargo::rustc-cfg=freestanding");
        let layout = format!("-T{}/{LAYOUT}", env::var("CARGO_MANIFEST_DIR")?);
        for argument in
            ["-nostartfiles", "-nostdlib", "-static", "-no-pie", "-Wl,-z,norelro", &layout]
        {
            println!("cargo::rustc-link-arg-bin=gridlock-judge={argument}");
        }
    }
    Ok(())
}
