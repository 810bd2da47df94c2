//! Compiles `judge.toml` into the library and the timed program, and links both programs for a quick start.
//!
//! Each way of linking is first tried on a small program, with this build's linker and flags.

#[path = "src/config/parse.rs"]
mod parse;
#[path = "src/config/table.rs"]
#[allow(dead_code)]
mod table;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const CONFIG: &str = "judge.toml";
const LAYOUT: &str = "src/bin/judge/system/layout.ld";
const SOLVE_LAYOUT: &str = "src/bin/gridlock/system/layout.ld";
const SYSTEM: &str = "src/bin/judge/system/mod.rs";

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    for input in [CONFIG, LAYOUT, SOLVE_LAYOUT, SYSTEM] {
        println!("cargo::rerun-if-changed={input}");
    }
    match parse::read(&encoding_rs::UTF_8.decode(&fs::read(CONFIG)?).0) {
        Ok(given) => fs::write(
            Path::new(&env::var("OUT_DIR")?).join("narrow.rs"),
            format!("{:?}", parse::overlay(table::WIDE, given)),
        )?,
        Err(error) => println!("cargo::error={CONFIG}: {error}"),
    }

    println!("cargo::rustc-check-cfg=cfg(freestanding)");
    let is_known =
        ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"].contains(&&*env::var("TARGET")?);
    // Without a C library nothing can unwind, and only the release profile aborts on a panic.
    let is_release = env::var("PROFILE")? == "release";
    if is_known && is_release && env::var_os("CARGO_FEATURE_ORDINARY_MAIN").is_none() {
        link_without_a_c_library()?;
        link_statically()?;
    }
    Ok(())
}

fn link_without_a_c_library() -> Outcome<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let layout = layout_argument("gridlock-judge", LAYOUT)?;
    let arguments = ["-nostartfiles", "-nostdlib", "-static", "-no-pie", "-Wl,-z,norelro", &layout];
    let source = format!(
        "#![no_std] #![no_main] #![allow(unused)] extern crate alloc; #[path = {:?}] mod system;
         const MAX_INPUT: usize = 0;
         fn run(words: impl Iterator) -> u8 {{
             system::print(alloc::format!(\"{{}}\", words.count()).as_bytes()).is_err().into()
         }}",
        root.join(SYSTEM)
    );
    if link_if_it_works("gridlock-judge", &source, &arguments)? {
        println!("cargo::rustc-cfg=freestanding");
    } else {
        println!(
            "cargo::warning=with this linker and these flags, gridlock-judge gets an ordinary `main` and starts \
             slowly; for the fast start use lld, ld or gold without instrumentation, or else choose `--features ordinary-main`"
        );
    }
    Ok(())
}

/// Loading shared libraries would take a third of a plain `solve`.
///
/// A package cannot ask for `crt-static`. So the shared libraries that rustc names are found first
/// as linker scripts, which name the archives.
fn link_statically() -> Outcome<()> {
    let folder = Path::new(&env::var("OUT_DIR")?).join("static");
    fs::create_dir_all(&folder)?;
    for (library, archives) in [
        ("gcc_s", "-l:libgcc_eh.a"),
        ("m", "-l:libm.a"),
        ("c", "-l:libc.a -l:libgcc_eh.a -l:libgcc.a"),
    ] {
        fs::write(folder.join(format!("lib{library}.so")), format!("GROUP({archives})"))?;
    }
    // Rust's library names this function only weakly. Without it, it would start an entry in its
    // folder by `fork`, and copying our memory would count on the entry's clock.
    let spawn_in_a_folder = "-Wl,--undefined=posix_spawn_file_actions_addchdir_np";
    let arguments = [
        "-static",
        "-no-pie",
        "-Wl,-z,norelro",
        spawn_in_a_folder,
        &format!("-L{}", folder.display()),
    ];
    let source = "fn main() { std::thread::spawn(|| ()).join().unwrap() }";
    let layout = layout_argument("gridlock", SOLVE_LAYOUT)?;
    if !link_if_it_works("gridlock", source, &[&layout])? {
        println!(
            "cargo::warning=this linker cannot put the code of `gridlock solve` together, so it starts a little later; lld and ld can"
        );
    }
    if !link_if_it_works("gridlock", source, &arguments)? {
        println!(
            "cargo::warning=with this linker and these flags, gridlock cannot be linked statically and starts \
             slowly; for the fast start install the C library's static archives, such as glibc-static"
        );
    }
    Ok(())
}

/// Names a copy of a program's linker script. Cargo keeps the argument even if the sources move, and
/// mends only the paths in its own output folder.
fn layout_argument(program: &str, script: &str) -> Outcome<String> {
    let copy = Path::new(&env::var("OUT_DIR")?).join(format!("{program}.ld"));
    fs::write(&copy, fs::read(script)?)?;
    Ok(format!("-T{}", copy.display()))
}

/// Gives a program these linker arguments, if the source builds with them and, on this machine, runs.
fn link_if_it_works(program: &str, source: &str, arguments: &[&str]) -> Outcome<bool> {
    let (folder, target) = (PathBuf::from(env::var("OUT_DIR")?), env::var("TARGET")?);
    fs::write(folder.join("probe.rs"), source)?;
    let mut build = Command::new(env::var("RUSTC")?);
    build.arg(folder.join("probe.rs")).arg("-o").arg(folder.join("probe"));
    build.args(["--edition=2024", "-Cpanic=abort", "-Copt-level=1", "--target", &target]);
    build.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    build.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    build.args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds =
        |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    let works = succeeds(&mut build)
        && (target != env::var("HOST")?
            || succeeds(Command::new(folder.join("probe")).current_dir(&folder)));
    for argument in arguments.iter().filter(|_| works) {
        println!("cargo::rustc-link-arg-bin={program}={argument}");
    }
    Ok(works)
}
