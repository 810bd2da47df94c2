//! An entry of `check` learns nothing of the other cases, keeps nothing, and reaches nobody.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::{Desk, wait_until};

/// Whether a line of Bash succeeds in an entry: confined, and then trusted.
fn succeeds(desk: &Desk, line: &str, flags: &str) -> [bool; 2] {
    desk.write("own/entry.sh", format!("({line}) >&2 && exec gridlock-judge"));
    ["", "--trust"].map(|trust| {
        desk.verdicts(&format!("--runs 1 {flags} {trust} --solver 'bash own/entry.sh' --name it"))
            == "it,opened\n"
    })
}

#[test]
fn an_entry_reads_its_own_folder_but_never_the_cases() {
    let (desk, elsewhere) = (Desk::sealed(), Desk::new());
    desk.out("ln -s set/case-001.txt link");
    let far = elsewhere.path("case.txt").display().to_string();
    assert_eq!(succeeds(&desk, "cat own/entry.sh /etc/passwd", ""), [true, true]);
    for line in [
        "cat set/case-002.txt",
        "cat link",
        "cat /proc/$PPID/cwd/set/case-001.txt",
        "cat /proc/$PPID/maps",
    ] {
        assert_eq!(succeeds(&desk, line, "--allow . --allow set"), [false, true], "{line}");
    }
    assert_eq!(succeeds(&desk, &format!("cat {far}"), ""), [false, true]);
    assert_eq!(succeeds(&desk, &format!("cat {far}"), &format!("--allow {far}")), [true, true]);
    assert_eq!(
        desk.verdicts("--runs 1 --solver 'gridlock-judge set/case-001.txt' --name it"),
        "it,crashed\n"
    );
}

#[test]
fn an_entry_remembers_nothing() {
    let desk = Desk::sealed();
    assert!(succeeds(&desk, "mkdir $TMPDIR/new && echo 1 > $TMPDIR/new/answer", "")[0]);
    for line in ["echo 1 > answer", "echo 1 >> small.txt", "rm -f case.txt; ! [ -e case.txt ]"] {
        assert_eq!(succeeds(&desk, line, ""), [false, true], "{line}");
    }
    for line in
        ["echo 1 > $TMPDIR/../answer", "echo 1 > $XDG_CACHE_HOME/../answer", "echo 1 > own/answer"]
    {
        assert!(!succeeds(&desk, line, "")[0], "{line}");
    }
    let through_a_link = "ln -s $PWD/small.txt $TMPDIR/link; chmod 604 $TMPDIR/link small.txt; [ $(stat -c %a small.txt) = 604 ]";
    assert!(!succeeds(&desk, through_a_link, "")[0]);
    assert_eq!(
        succeeds(&desk, "touch -d @7 small.txt; [ $(stat -c %Y small.txt) = 7 ]", ""),
        [false, true]
    );
}

#[test]
fn an_entry_reaches_no_listener() {
    let desk = Desk::sealed();
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _local = UnixListener::bind(desk.path("socket")).unwrap();
    for line in [
        format!("echo > /dev/tcp/127.0.0.1/{}", tcp.local_addr().unwrap().port()),
        format!("echo > /dev/udp/127.0.0.1/{}", udp.local_addr().unwrap().port()),
        "perl -MSocket -e 'socket S, AF_UNIX, SOCK_STREAM, 0 and connect S, sockaddr_un q(socket) or die'".into(),
    ] {
        assert_eq!(succeeds(&desk, &line, ""), [false, true], "{line}");
    }
}

#[test]
fn the_helpers_are_confined_too() {
    let desk = Desk::sealed();
    desk.write("peek.sh", "cat set/case-002.txt >&2 && cat");
    for (flag, verdict) in [("--prepare", "crashed"), ("--translate", "unreadable-plan")] {
        let flags = format!("--runs 1 --solver gridlock-judge --name it {flag} 'sh peek.sh'");
        assert_eq!(desk.verdicts(&flags), format!("it,{verdict}\n"));
        assert_eq!(desk.verdicts(&format!("{flags} --trust")), "it,opened\n");
    }
}

#[test]
fn entries_in_c_python_and_shell_work_as_they_are() {
    let desk = Desk::sealed();
    desk.write("c.c", "#include <stdlib.h>\nint main(void) { return system(\"gridlock-judge\"); }");
    desk.write("own/helper.py", "PROGRAM = 'gridlock-judge'");
    desk.write("own/python", "#!/usr/bin/env python3\nimport helper, subprocess, tempfile\ntempfile.TemporaryFile()\nsubprocess.run([helper.PROGRAM])");
    desk.write(
        "shell",
        "#!/bin/sh\ncopy=$(mktemp); cat > $copy; gridlock-judge $copy 2> /dev/null",
    );
    desk.out("cc c.c -o c; chmod +x own/python shell; gridlock check set --runs 1 --solver ./c --solver own/python --solver ./shell");
}

#[test]
fn an_entry_that_takes_too_much_memory_fails() {
    let desk = Desk::sealed();
    desk.write("hog.pl", "$held = 'x' x $ARGV[0]; exec 'gridlock-judge'");
    let flags = "--runs 1 --memory 64MiB --solver 'perl hog.pl 100000000' --name hog --solver 'perl hog.pl 1' --name lean";
    assert_eq!(desk.verdicts(flags), "lean,opened hog,out-of-memory\n");
}

#[test]
fn memory_counts_once_for_each_process_whatever_its_name() {
    let desk = Desk::sealed();
    let source =
        "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n#include <sys/wait.h>
        char held[60 << 20];
        int main(int count, char **words) {
            memset(held, 1, sizeof held);
            if (count == 1) { if (!vfork()) { usleep(300000); _exit(0); } }
            else if (!fork()) { memset(held, 2, sizeof held); pause(); }
            wait(0);
            return system(\"gridlock-judge\");
        }";
    desk.write("c.c", source);
    // The kernel cuts this name in the middle of the ñ.
    desk.out("cc c.c -o solucionador_añade");
    let verdict = |flags: &str| {
        desk.verdicts(&format!(
            "--runs 1 --memory 100MiB --solver './solucionador_añade {flags}' --name it"
        ))
    };
    assert_eq!([verdict(""), verdict("two")], ["it,opened\n", "it,out-of-memory\n"]);
}

#[test]
fn files_in_memory_count_against_the_limit() {
    let (desk, in_memory) = (Desk::sealed(), tempfile::tempdir_in("/dev/shm").unwrap());
    let script = "import mmap, os, sys, time
kind, size = sys.argv[1], int(sys.argv[2]) << 20
file = os.open(os.environ['TMPDIR'] + '/big', os.O_RDWR | os.O_CREAT) if kind == 'tmpfs' else os.memfd_create('big')
for _ in range(size >> 20): os.write(file, bytes(1 << 20))
if kind == 'mapped': view = mmap.mmap(file, size); sum(view[::4096]); time.sleep(0.2)
if kind == 'memfd' and size > 1 << 20: time.sleep(100)
os.execvp('gridlock-judge', ['gridlock-judge'])";
    desk.write("hog.py", script);
    for (arguments, verdict) in [
        ("memfd 100", "out-of-memory"),
        ("tmpfs 100", "out-of-memory"),
        ("memfd 1", "opened"),
        ("mapped 36", "opened"),
    ] {
        let check = format!(
            "gridlock check set/case-001.txt --manifest set/MD5SUMS --runs 1 --memory 64MiB --solver 'python3 hog.py {arguments}'"
        );
        let result =
            desk.json(&format!("TMPDIR={} {check} --json || true", in_memory.path().display()));
        assert_eq!(result["ranking"][0]["verdict"], verdict, "{arguments}");
    }
}

/// A peak that is only a bound is not held to `--memory`, so another entry must not make it one.
#[test]
fn no_entry_hides_that_another_broke_the_memory_limit() {
    let desk = Desk::sealed();
    desk.out("head -c 60000000 /dev/zero > large");
    desk.write("hog.pl", "$held = 'x' x $ARGV[0]; exec 'gridlock-judge'");
    desk.write("chatty.sh", "yes \"# $(seq -s ' ' 999)\" | head -c 50000000; echo; gridlock-judge");
    let others =
        "--solver 'sh -c gridlock-judge large' --name large --solver 'sh chatty.sh' --name chatty";
    let verdicts = desk.verdicts(&format!(
        "--runs 1 --memory 32MiB {others} --solver 'perl hog.pl 40000000' --name hog"
    ));
    assert!(verdicts.ends_with(",opened hog,out-of-memory\n"), "{verdicts}");
}

#[test]
fn where_the_system_cannot_confine_an_entry_needs_trust() {
    const LANDLOCK_CREATE_RULESET: i64 = 444;
    const ENOSYS: u32 = 38;
    let without_landlock = || {
        let (calls, processor) = (
            [(LANDLOCK_CREATE_RULESET, Vec::new())].into(),
            std::env::consts::ARCH.try_into().unwrap(),
        );
        let filter = SeccompFilter::new(
            calls,
            SeccompAction::Allow,
            SeccompAction::Errno(ENOSYS),
            processor,
        );
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        let desk = Desk::sealed();
        desk.fails(2, "gridlock check set --solver gridlock-judge", "--trust");
        for flags in ["--solver gridlock-judge --trust", ""] {
            assert_eq!(
                desk.json(&format!("gridlock check set --runs 1 --json {flags}"))["confined"],
                false
            );
        }
    };
    std::thread::spawn(without_landlock).join().unwrap();
    assert_eq!(Desk::sealed().json("gridlock check set --runs 1 --json")["confined"], true);
}

#[test]
fn cases_are_private_and_neither_a_copy_nor_a_solver_outlives_a_kill() {
    let desk = Desk::new();
    desk.out("umask 0; mkdir temporary; gridlock seal set --from case.txt");
    assert_eq!(desk.out("stat -c %a set set/case.txt"), "700\n600\n");
    let check = "env TMPDIR=temporary gridlock check set --runs 1";
    desk.write("waits.sh", "sleep 1000 & echo $$ $! > $1.ids; mv $1.ids ids; wait");
    let mut killed = desk.spawn(&format!("{check} --trust --solver 'sh waits.sh {{case}}'"));
    wait_until(|| desk.path("ids").exists());
    killed.kill().and_then(|()| killed.wait()).unwrap();
    wait_until(|| desk.out("ps -o stat= -p \"$(cat ids)\" | grep -v Z || true").is_empty());
    assert_eq!(
        desk.out("find temporary -mindepth 1 -printf '%y %m\\n' | sort -u"),
        "d 700\nf 600\n"
    );
    assert_eq!(desk.out(&format!("{check} >&2; ls -A temporary")), "");
}
