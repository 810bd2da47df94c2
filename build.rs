//! Compiles `judge.toml` into the timed program, and links both programs for a quick start.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

#[allow(dead_code, reason = "the build only reads a config")]
#[path = "src/search/config.rs"]
mod config;

const CONFIG: &str = "judge.toml";
const LAYOUT: &str = "src/bin/judge/layout.ld";

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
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
        for argument in static_arguments()? {
            println!("cargo::rustc-link-arg-bin=gridlock={argument}");
        }
    }
    Ok(())
}

/// The arguments that link `gridlock` statically, as loading shared libraries would take a third
/// of a plain `solve`. There are none if this machine cannot build and run a program that way.
///
/// A package cannot ask for `crt-static`. So the shared libraries that rustc names are found first
/// as linker scripts, which name the archives.
fn static_arguments() -> Outcome<Vec<String>> {
    let folder = Path::new(&env::var("OUT_DIR")?).join("static");
    fs::create_dir_all(&folder)?;
    for (library, archives) in [
        ("gcc_s", "-l:libgcc_eh.a"),
        ("m", "-l:libm.a"),
        ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a"),
    ] {
        fs::write(folder.join(format!("lib{library}.so")), format!("GROUP({archives})"))?;
    }
    let arguments = ["-static".into(), "-no-pie".into(), format!("-L{}", folder.display())];

    let (source, probe) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, "fn main() { std::thread::spawn(|| ()).join().unwrap() }")?;
    let mut build = Command::new(env::var("RUSTC")?);
    build.arg(&source).arg("-o").arg(&probe).args(["--target", &env::var("TARGET")?]);
    build.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    build.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    build.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let works =
        |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    Ok(if works(&mut build) && works(Command::new(&probe).current_dir(&folder)) {
        arguments.into()
    } else {
        Vec::new()
    })
}
