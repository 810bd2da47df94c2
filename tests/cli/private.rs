//! A confined entry works on a private copy of its folder, in a private home. All secrets are dummies.

use crate::Desk;
use crate::entries::{CHECK, assert_verdicts, contest, results};

#[test]
fn entries_with_one_folder_each_run_their_own_build() {
    let desk = Desk::sealed();
    desk.write("contest/both/main.sh", "exec gridlock solve --quiet --beam $(cat width)");
    let entry = |name: &str, width: u32, keys: &str| {
        let build = format!("build = \"sh -c 'echo {width} > width'\"");
        format!("[entries.{name}]\nfolder = 'both'\nrun = 'sh main.sh'\n{build}\n{keys}\n")
    };
    desk.write("contest/entries.toml", entry("narrow", 1, "") + &entry("wide", 100, ""));
    let entries = results(&desk, "");
    for (name, width) in [("narrow", 1), ("wide", 100)] {
        let alone = desk.json(&format!("gridlock solve set/case-001.txt --json --beam {width}"));
        assert_eq!(entries[name]["cases"][0]["plan"], alone["plan"], "{name}");
    }
    assert_eq!(desk.out("ls contest/both"), "main.sh\n");

    desk.fails(2, &format!("{CHECK} --trust"), "uses too");
    desk.write("contest/entries.toml", entry("narrow", 1, "") + &entry("wide", 9, "trust = true"));
    desk.fails(2, CHECK, "uses too");
}

#[test]
fn a_file_beside_a_case_goes_only_to_a_trusted_solver() {
    let desk = Desk::sealed();
    desk.out("for case in set/*.txt; do gridlock-judge $case > $case.ans; done");
    let flags = "--runs 1 --solver 'cat {case}.ans' --name it";
    assert_eq!(desk.verdicts(flags), "it,crashed\n");
    assert_eq!(desk.verdicts(&format!("{flags} --trust")), "it,opened\n");
}

#[test]
fn cargos_settings_take_allow_wherever_they_lie() {
    for (folder, before) in
        [("home/.cargo", "unset CARGO_HOME"), ("far", "export CARGO_HOME=$PWD/far")]
    {
        let desk = contest(&[
            ("a", "", ""),
            ("allowed", "", &format!("allow = ['../{folder}/config.toml']")),
        ]);
        let (own, real) = ("${CARGO_HOME:-~/.cargo}", desk.path(folder).display().to_string());
        let fetched = format!("cat {own}/git/db {own}/registry/index");
        let unseen = format!("! [ -e {own}/config.toml ] && ! cat {real}/config.toml");
        desk.write("contest/a/main.sh", format!("{fetched} && {unseen} && gridlock-judge"));
        desk.write(
            "contest/allowed/main.sh",
            format!("grep -q dummy {own}/config.toml && gridlock-judge"),
        );
        desk.write(&format!("{folder}/config.toml"), "env.API_KEY = 'dummy'");
        for file in [
            format!("{folder}/git/db"),
            format!("{folder}/registry/index"),
            "home/bin/cargo".into(),
        ] {
            desk.write(&file, "");
        }
        desk.out(&format!("{before}; HOME=$PWD/home PATH=$PATH:$PWD/home/bin {CHECK}"));
    }
}

#[test]
fn what_an_entry_may_not_read_is_absent() {
    let hidden = "../package.json ../../.cargo/config.toml ../../.git .git ~/.julia/config/startup.jl ~/.config/uv/uv.toml";
    let line =
        format!("for path in {hidden}; do ! [ -e $path ] || exit; done; cat ../tools/a ~/.m2/b");
    let desk = contest(&[("a", &line, "allow = ['tools', '~/.m2']")]);
    let files = "contest/package.json .cargo/config.toml .git/HEAD contest/a/.git/HEAD contest/tools/a \
        home/.julia/config/startup.jl home/.config/uv/uv.toml elsewhere/b";
    files.split(' ').for_each(|file| desk.write(file, "dummy"));
    desk.out(&format!("ln -s ../elsewhere home/.m2; HOME=$PWD/home {CHECK}"));
    desk.ends(1, &format!("HOME=$PWD/home {CHECK} --trust"));
}

#[test]
fn an_allowed_folder_may_hold_the_copy_and_the_home() {
    let desk = contest(&[(
        "a",
        "cat ../../small.txt ~/notes built",
        "build = \"sh -c 'touch built ~/built'\"",
    )]);
    desk.write("home/notes", "");
    desk.out(&format!("HOME=$PWD/home {CHECK} --allow ."));
    assert_eq!(desk.out("find . -name built"), "");
}

#[test]
fn java_is_told_where_it_may_write() {
    let line = "eval set -- $JDK_JAVA_OPTIONS; [ \"$*\" = \"-Djava.io.tmpdir=$TMPDIR -Duser.home=$HOME -Xss8m\" ]";
    contest(&[("a", line, "env = { JDK_JAVA_OPTIONS = '-Xss8m' }")]).out(CHECK);
}

#[test]
fn only_a_build_writes_in_the_home_and_the_copy() {
    let build = "build = \"sh -c 'touch ~/seen seen'\"";
    let desk = contest(&[
        ("reads", "cat ~/seen seen", build),
        ("home", "cp $1 ~/seen", build),
        ("copy", "cp $1 seen", build),
        ("above", "cp $1 ../seen || cp $1 ~/../seen", build),
        ("stranger", "cat ~/seen", ""),
        ("mode", "chmod 600 seen ~/seen; stat -c %a seen ~/seen | grep 600", build),
    ]);
    let entries = results(&desk, "");
    assert_verdicts(&entries, &[("reads", "opened")]);
    assert_verdicts(
        &entries,
        &["home", "copy", "above", "stranger", "mode"].map(|name| (name, "crashed")),
    );
}

#[test]
fn a_copy_has_no_cases_no_result_no_logs_and_no_other_entry() {
    let desk = contest(&[("inner", "true", "")]);
    let absent = "for path in set result logs contest/inner; do ! [ -e $path ] || exit; done";
    desk.write("outer.sh", format!("{absent}; cat small.txt >&2 && $1"));
    let outer = "[entries.outer]\nfolder = '..'\nbuild = 'bash outer.sh true'\nrun = 'bash outer.sh gridlock-judge'";
    desk.write("contest/entries.toml", desk.read("contest/entries.toml") + outer);
    for _trial_and_then_contest in 0..2 {
        desk.out(&format!("{CHECK} --output result --logs logs"));
    }
}

#[test]
fn the_copy_follows_no_link_out_of_the_folder() {
    let reads_one = "cat near/case-001.txt || cat far/case-001.txt || cat file || cat secret";
    let desk = contest(&[("a", &format!("cat inside && ! ({reads_one})"), "")]);
    desk.out(
        "cd contest/a; ln -s ../../set near; ln -s $PWD/../../set far; ln -s ../../set/case-001.txt file
         ln -s $PWD/../../small.txt secret; ln -s main.sh inside; ln -s circle circle; mkfifo pipe",
    );
    desk.out(CHECK);
    desk.ends(1, &format!("{CHECK} --trust"));
}

#[test]
fn a_user_without_a_home_can_hold_a_contest() {
    let desk = contest(&[("a", "cat ~/built", "build = \"sh -c 'touch ~/built'\"")]);
    desk.out(&format!("env -u HOME {CHECK}"));
    // Only root can become a user who is not in /etc/passwd.
    if desk.out("id -u") == "0\n" {
        desk.out("mkdir bin; cp $(which gridlock gridlock-judge) bin; chown -R 54321 .");
        let stranger = "setpriv --reuid 54321 --regid 54321 --clear-groups";
        desk.out(&format!("env -u HOME PATH=$PWD/bin:/usr/bin:/bin {stranger} bin/{CHECK}"));
    }
}
