//! The entries file: folders, builds, caches and each entry's own rights.

use serde_json::{Value, json};

use crate::Desk;

pub const CHECK: &str = "gridlock check set --runs 2 --entries contest/entries.toml";

/// Two sealed cases, and a contest whose entries each have a `main.sh` that starts with this line.
pub fn contest(entries: &[(&str, &str, &str)]) -> Desk {
    let (desk, mut file) = (Desk::sealed(), "version = 1\n".to_owned());
    for (name, line, keys) in entries {
        desk.write(
            &format!("contest/{name}/main.sh"),
            format!("({line}) >&2 && exec gridlock-judge \"$@\""),
        );
        file += &format!("[entries.{name}]\nrun = 'bash main.sh {{case}}'\n{keys}\n");
    }
    desk.write("contest/entries.toml", file);
    desk
}

/// The result's entries, by their names.
pub fn results(desk: &Desk, flags: &str) -> Value {
    let result = desk.json(&format!("{CHECK} {flags} --json || true"));
    let entries = result["ranking"].as_array().unwrap().iter();
    Value::from_iter(entries.map(|entry| (entry["solver"].as_str().unwrap(), entry.clone())))
}

pub fn assert_verdicts(entries: &Value, verdicts: &[(&str, &str)]) {
    for (name, verdict) in verdicts {
        assert_eq!(entries[name]["verdict"], *verdict, "{name}: {}", entries[name]["failures"]);
    }
}

#[test]
fn a_mistake_in_the_file_is_refused_by_name() {
    let desk = contest(&[("a", "true", "")]);
    for (text, cause) in [
        ("[entries.a]\nrun = 'true'\nbiuld = 'make'", "line 3: unknown field `biuld`"),
        ("[entry.a]\nrun = 'true'", "unknown field `entry`"),
        ("version = 2\n[entries.a]\nstart = 'true'", "it has version 2"),
        ("[entries.a]\nbuild = 'true'", "missing field `run`"),
        ("[entries.a]\nrun = 'true'\nfolder = 'absent'", "cannot find contest/absent"),
        ("[entries.a]\nrun = 'true'\nallow = ['absent']", "cannot find contest/absent"),
        ("[entries.b]\nrun = 'true'\nbuild = 'true'", "cannot find contest/b"),
        ("[entries.'..']\nrun = 'true'", "give `folder`"),
        ("[entries.a]\nrun = 'true | cat'", "sh -c"),
        ("[entries.a]\nrun = 'true'\nbuild = 'true'\nfolder = '../set'", "a folder of its own"),
        ("version = 1", "no entries"),
    ] {
        desk.write("contest/entries.toml", text);
        desk.fails(2, CHECK, cause);
    }
    desk.write("contest/entries.toml", "\u{FEFF}[entries.ours]\r\nrun = 'gridlock-judge'\r\n");
    assert_verdicts(&results(&desk, "--solver false"), &[("ours", "opened"), ("false", "crashed")]);
    desk.fails(2, &format!("{CHECK} --output contest/entries.toml"), "also an input");
}

#[test]
fn a_build_runs_once_and_what_it_links_can_run() {
    let build = "echo >> count; cc main.c -o linked; touch -d @7 linked; cp -p linked copy; install -m 755 copy main; sed -i s/a/b/ count";
    let in_a_run = "cc main.c -o $TMPDIR/a && cp -p $TMPDIR/a $TMPDIR/b && $TMPDIR/b";
    let desk = contest(&[(
        "a",
        &format!("./main && ./copy && [ $(stat -c %Y copy)$(wc -l < count) = 71 ] && {in_a_run}"),
        &format!("build = \"sh -ec '{build}'\""),
    )]);
    desk.write("contest/a/main.c", "int main(void) { return 0; }");
    desk.out(CHECK);
    assert_eq!(desk.out("ls contest/a"), "main.c\nmain.sh\n");
}

#[test]
fn a_failed_build_is_a_verdict_and_the_contest_goes_on() {
    let desk = contest(&[
        ("broken", "true", "build = \"sh -c 'seq 50000 >&2; echo no rule; exit 2'\""),
        ("absent", "true", "build = 'no-such-compiler'"),
        ("curious", "true", "build = 'cp ../../set/case-001.txt .'"),
        ("vandal", "true", "build = 'touch ../sound/new'"),
        ("sound", "true", "build = 'touch new'"),
    ]);
    let entries = results(&desk, "--logs logs");
    assert_verdicts(
        &entries,
        &["broken", "absent", "curious", "vandal"].map(|name| (name, "build-failed")),
    );
    assert_eq!(entries["sound"]["rank"], 1);
    let detail = entries["broken"]["failures"][0]["detail"].as_str().unwrap();
    assert!(
        detail.contains("\n    no rule\n") && detail.ends_with("\n    49999\n    50000"),
        "{detail}"
    );
    desk.out("seq 50000 | cmp - logs/broken.build.stderr");
}

#[test]
fn each_run_starts_with_the_cache_of_the_build_and_the_warm_up() {
    let finds = "cd $XDG_CACHE_HOME; case $1 in *throwaway*) touch warm;; *) ./built && [ \"$(ls)\" = $'built\\nwarm' ] && cp $1 seen && mkdir -m 0 locked && rm warm;; esac";
    let build = "build = \"sh -c 'cp /bin/true $XDG_CACHE_HOME/built'\"\nprepare = \"sh -c 'tee $XDG_CACHE_HOME/warm'\"";
    let desk =
        contest(&[("cached", finds, build), ("remembers", "cp $1 seen", "build = 'touch seen'")]);
    assert_verdicts(&results(&desk, ""), &[("cached", "opened"), ("remembers", "crashed")]);
}

#[test]
fn rights_belong_to_one_entry_and_the_result_says_so() {
    let desk = contest(&[
        (
            "allowed",
            "cat ../../small.txt && [ $KEY = dummy ]",
            "allow = ['../small.txt']\nenv = { KEY = 'dummy' }",
        ),
        ("other", "cat ../../small.txt || [ -n \"$KEY\" ]", ""),
        ("spy", "cat ../allowed/main.sh", ""),
        ("trusted", "cat ../allowed/main.sh", "trust = true"),
    ]);
    let entries = results(&desk, "--output result");
    assert_verdicts(
        &entries,
        &[("allowed", "opened"), ("other", "crashed"), ("spy", "crashed"), ("trusted", "opened")],
    );
    let rights = |name: &str| json!([entries[name]["confined"], entries[name]["allowed"]]);
    assert_eq!(
        [rights("allowed"), rights("trusted")],
        [json!([true, ["../small.txt"]]), json!([false, []])]
    );
    assert!(!desk.read("result").contains("dummy"));
    let page = desk.out("gridlock verify set result --format markdown");
    for part in [
        "entry allowed: confined; allowed ../small.txt; SHA-256",
        "entry trusted: trusted",
        "(--allow)",
    ] {
        assert!(page.contains(part), "{page}");
    }
    assert_eq!(results(&desk, "--allow small.txt")["spy"]["allowed"], json!(["small.txt"]));
}

#[test]
fn a_build_cannot_redirect_what_another_entry_is_allowed() {
    let desk = contest(&[
        ("a", "true", "build = \"sh -c 'rm data; ln -s ../../set data'\"\ntrust = true"),
        ("b", "cat ../../set/case-001.txt", "allow = ['a/data']"),
    ]);
    desk.write("contest/a/data", "");
    assert_verdicts(&results(&desk, ""), &[("a", "opened"), ("b", "crashed")]);
}

#[test]
fn the_whole_folder_is_hashed_as_it_was_handed_in() {
    let desk = contest(&[("a", "true", "build = 'touch built'")]);
    let manual = include_str!("../../docs/entries.md");
    let recipe = manual.lines().find(|line| line.starts_with("find . ")).unwrap();
    desk.write(
        "contest/entries.toml",
        "[entries.a]\nrun = 'gridlock-judge'\nbuild = 'touch built'",
    );
    for change in
        ["rm main.sh", "mkdir lib; echo 1 > lib/a", "echo 2 > lib/a", "echo | tee ./-o ./- 'a  b'"]
    {
        let hash = desk.out(&format!("cd contest/a; ({change}) >&2; {recipe}"));
        for _trial_and_then_contest in 0..2 {
            assert_eq!(results(&desk, "")["a"]["folders_sha256"]["a"], hash[..64], "{change}");
        }
    }
}

#[test]
fn a_failure_names_confinement_and_the_way_out() {
    for (line, cause) in [
        ("false", "`allow` (--allow)"),
        ("kill -SYS $$", "32-bit"),
        ("python3 -c 'import multiprocessing; multiprocessing.Lock()'", "no /dev/shm"),
        ("touch /tmp/gridlock-fixed-path", "not at a fixed path in /tmp"),
        ("touch $PWD/new", "it may write only in $TMPDIR"),
    ] {
        let said = contest(&[("a", line, "")]).says(1, CHECK);
        assert!(
            [cause, "it was confined", "trust = true"].iter().all(|part| said.contains(part)),
            "{said}"
        );
    }
    let fetches = "build = \"sh -c 'echo curl: Could not resolve host; false'\"";
    assert!(contest(&[("a", "true", fetches)]).says(1, CHECK).contains("a build has no network"));
    let said = contest(&[("a", "cat $TMPDIR/absent ~/absent", "")]).says(1, CHECK);
    assert!(said.contains("/absent") && !said.contains("fixed path"), "{said}");
    assert!(!contest(&[("a", "false", "trust = true")]).says(1, CHECK).contains("confined"));
}

#[test]
fn a_bench_confines_the_files_entries_and_resumes_after_their_builds() {
    let desk = contest(&[
        ("z", "! cat ../../small.txt", "build = \"sh -c 'date +%N >> built'\""),
        ("a", "true", "build = \"sh -c 'date +%N >> built'\"\ntrust = true"),
    ]);
    let bench = |seeds: &str| {
        format!(
            "gridlock bench --entries contest/entries.toml --runs 1 --output runs --seeds {seeds}"
        )
    };
    for seeds in ["1", "1..2", "1..2"] {
        desk.out(&bench(seeds));
    }
    assert_eq!(
        desk.out(&format!("{} | tail -n +3 | awk '{{ print $1, $2 }}'", bench("1..3"))),
        "z 3\na 3\n"
    );
    desk.fails(2, &format!("touch contest/z/module; {}", bench("1..4")), "has changed");
}
