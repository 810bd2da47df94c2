//! A confined entry reads what the rules grant, and nothing that a guess would. All secrets are dummies.

use crate::Desk;

/// A contest in `work`, with a `home` beside it. Each has a secret.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.out("mkdir work home; gridlock seal work/set --count 1; echo dummy | tee work/secret > home/secret");
    desk
}

/// Whether the entry passes: confined, and then trusted. `before` is a line of the organiser's shell.
fn passes(desk: &Desk, before: &str, flags: &str) -> [bool; 2] {
    ["", "--trust"].map(|trust| {
        let shell =
            format!("export HOME=$PWD/home; PATH=${{PATH%%:*}}:/usr/bin:/bin; cd work; {before}");
        let check = desk
            .command(&format!("{shell}\ngridlock check set --runs 1 {trust} {flags}"))
            .output()
            .unwrap();
        assert_ne!(check.status.code(), Some(2), "{}", String::from_utf8_lossy(&check.stderr));
        check.status.success()
    })
}

/// The same, for an entry that is a script in the working folder and runs this line first.
fn line_passes(desk: &Desk, before: &str, line: &str) -> [bool; 2] {
    desk.write("work/s", format!("({line}) >&2 && exec gridlock-judge"));
    passes(desk, before, "--solver 'bash s'")
}

#[test]
fn the_working_folder_is_never_granted() {
    let desk = desk();
    assert_eq!(line_passes(&desk, "", "cat s"), [true, true]);
    for before in ["", "PATH=.:$PATH", "PATH=:$PATH", "PATH=$PWD:..:$PATH"] {
        assert_eq!(line_passes(&desk, before, "cat secret"), [false, true], "{before}");
    }
    desk.write("work/t", "#!/bin/sh\ncat secret >&2 && cat");
    for flags in ["--translate ./t", "--prepare 'sh t . .. / --in=.'"] {
        assert_eq!(
            passes(&desk, "chmod +x t", &format!("--solver gridlock-judge {flags}")),
            [false, true]
        );
    }
}

#[test]
fn a_link_on_the_path_grants_its_file_alone() {
    let desk = desk();
    desk.write("home/tool", "#!/bin/sh\ntrue");
    desk.write("home/.local/share/secret", "dummy");
    desk.out("chmod +x home/tool; mkdir home/.local/bin; ln -s ../../tool home/.local/bin");
    let before = "PATH=$HOME/.local/bin:$HOME:$PATH";
    assert_eq!(line_passes(&desk, before, "tool"), [true, true]);
    for secret in ["~/secret", "~/.local/share/secret"] {
        assert_eq!(line_passes(&desk, before, &format!("cat {secret}")), [false, true]);
    }
}

#[test]
fn a_program_on_the_path_comes_with_its_installation() {
    let desk = desk();
    let granted = [
        ".cargo/bin/rustup",
        ".rustup/toolchains/stable/lib/std",
        ".cargo/bin/cargo",
        ".cargo/git/db/a",
        ".local/bin/uv",
        ".local/share/uv/python/cpython/lib/os.py",
        ".juliaup/bin/juliaup",
        ".juliaup/juliaupself.json",
        ".julia/juliaup/juliaup.json",
        "brew/bin/brew",
        "brew/Cellar/gmp/6/lib/libgmp.so",
        "dotnet/shared/App/a.dll",
        ".pyenv/shims/python3",
        ".pyenv/versions/3.12/bin/python3",
        ".local/lib/python3.12/site-packages/a.py",
        ".asdf/shims/node",
        ".asdf/installs/nodejs/bin/node",
        ".tool-versions",
        ".local/share/mise/shims/node",
        ".local/share/mise/installs/node/bin/node",
        "sdk/go/bin/go",
        "sdk/go/src/fmt/print.go",
        "sdk/go/go.env",
        "julia/bin/julia",
        "julia/etc/julia/startup.jl",
        ".julia/packages/A/a.jl",
        "jdk/bin/java",
        "jdk/conf/security/java.security",
        "conda/bin/conda",
        "conda/lib/libz.so",
    ];
    let denied = [
        ".cargo/credentials.toml",
        ".cargo/config.toml",
        "brew/etc/my.cnf",
        ".julia/logs/repl_history.jl",
        "project/conf/key",
        "project/src/main.c",
        "conda/.condarc",
    ];
    for file in granted.iter().chain(&denied).chain(&["project/bin/tool"]) {
        desk.write(&format!("home/{file}"), "dummy");
    }
    let before = "unset RUSTUP_HOME CARGO_HOME; export DOTNET_ROOT=$HOME/dotnet; PATH=$PATH$(find $HOME -maxdepth 4 -name bin -printf :%p -o -name shims -printf :%p | sed 's|:[^:]*/\\(versions\\|installs\\)/[^:]*||g')";
    assert_eq!(line_passes(&desk, before, &format!("cd; cat {}", granted.join(" "))), [true, true]);
    desk.write("home/.julia/juliaup/.juliaup-lock", "");
    assert_eq!(line_passes(&desk, before, ": <> ~/.julia/juliaup/.juliaup-lock"), [true, true]);
    assert_eq!(
        line_passes(&desk, before, &format!("cd; cat {}", denied.join(" || cat "))),
        [false, true]
    );
}

#[test]
fn the_file_that_chooses_a_version_is_read() {
    let desk = desk();
    desk.write("work/.python-version", "3.12");
    assert_eq!(line_passes(&desk, "", "cat .python-version"), [true, true]);
}

#[test]
fn each_folder_that_a_command_names_is_its_own() {
    let desk = desk();
    desk.write("work/own/data", "");
    desk.write("work/s", "cat own/data && exec gridlock-judge");
    for solver in ["sh s own", "env LIBRARY=own sh s", "sh s -cp lib:own", "sh s own/data"] {
        assert_eq!(passes(&desk, "", &format!("--solver '{solver}'")), [true, true], "{solver}");
    }
    assert_eq!(passes(&desk, "", "--solver 'sh s'"), [false, true]);
    desk.write("work/app/lib/library", "");
    desk.write("work/app/bin/main", "#!/bin/sh\ncat app/lib/library && exec gridlock-judge");
    assert_eq!(passes(&desk, "chmod +x app/bin/main", "--solver app/bin/main"), [true, true]);
}

#[test]
fn variables_pass_by_their_exact_names() {
    let desk = desk();
    let secrets =
        "export {LANGFUSE_KEY,PYTHON_TOKEN,LC_TOKEN,VAULT_ROOT,KEY_PATH,APP_ENV}=dummy LANG=C";
    assert_eq!(line_passes(&desk, secrets, "env | grep dummy"), [false, true]);
    assert_eq!(line_passes(&desk, secrets, "[ $LANG = C ]"), [true, true]);
}

#[test]
fn no_descriptor_of_the_organisers_is_open() {
    assert_eq!(line_passes(&desk(), "exec 7>> notes", "echo >&7"), [false, true]);
}

#[test]
fn what_an_entry_hands_in_widens_no_grant() {
    let desk = desk();
    let secret = desk.path("home/secret").display().to_string();
    desk.write("work/a/s", format!("cat {secret} >&2 && exec gridlock-judge"));
    desk.write("work/a/script", format!("#!{secret}"));
    desk.out(&format!("cd work/a; chmod +x script; mkdir bin; ln -s {secret} .python-version; ln -s {secret} bin/link"));
    for keys in [
        "env = { PATH = 'bin:/usr/bin:/bin' }",
        "translate = './script'",
        "translate = 'bin/link'",
        "build = 'cat bin/link'",
    ] {
        desk.write("work/entries", format!("[entries.a]\nrun = 'sh s'\n{keys}"));
        let said = desk.says(1, "cd work; gridlock check set --runs 1 --entries entries");
        assert!(said.contains(": Permission denied"), "{keys}: {said}");
    }
}
