//! No entry gains by how it is run, and a ranking says all that it rests on.

use std::os::unix::process::ExitStatusExt;

use crate::{Desk, wait_until};

fn is_gone(desk: &Desk, file: &str) -> bool {
    desk.out(&format!("ps -o stat= -p $(cat {file}) | grep -v Z || true")).is_empty()
}

#[test]
fn output_after_the_clock_has_stopped_does_not_count() {
    let desk = Desk::sealed();
    desk.write("late.sh", "setsid sh -c \"sleep 1; gridlock-judge $1\" & sleep 0.01");
    assert_eq!(
        desk.verdicts("--runs 1 --solver 'sh late.sh {case}' --name late"),
        "late,wrong-plan\n"
    );
}

#[test]
fn each_run_has_a_private_copy_of_the_case() {
    let desk = Desk::sealed();
    desk.write("vandal.sh", "gridlock-judge $1; cp small.txt $1");
    let flags = "--runs 3 --allow small.txt --solver 'sh vandal.sh {case}' --solver 'gridlock-judge {case}'";
    assert_eq!(desk.verdicts(flags).matches("opened").count(), 2);
    desk.out("cd set; md5sum -c MD5SUMS");
}

#[test]
fn nothing_that_a_solver_starts_outlives_it() {
    let desk = Desk::new();
    desk.write("leaves.sh", "setsid sh -c 'timeout 999 sleep 1000 & echo $! > child; wait' & wait");
    desk.fails(1, "gridlock score case.txt --timeout 2s --solver 'sh leaves.sh'", "timed-out");
    assert!(is_gone(&desk, "child"));
    for (signal, number) in [("INT", 2), ("QUIT", 3)] {
        desk.write("child", "");
        let mut score = desk.spawn("gridlock score case.txt --solver 'sh leaves.sh'");
        wait_until(|| desk.read("child").ends_with('\n'));
        desk.out(&format!("kill -{signal} {}", score.id()));
        assert!(score.wait().unwrap().signal() == Some(number) && is_gone(&desk, "child"));
    }
    let joins_us = "perl -e \"setpgrp 0, getpgrp getppid; sleep 1000\"";
    desk.fails(
        1,
        &format!("gridlock score case.txt --timeout 300ms --solver '{joins_us}'"),
        "timed-out",
    );
    // A job of the shell that became gridlock is not the solver's.
    desk.out("(sleep 100 >&- 2>&- & echo $! > job; exec gridlock score case.txt --runs 1); kill $(cat job)");
}

#[test]
fn neither_a_suspension_nor_an_ignored_signal_is_the_solvers_fault() {
    let desk = Desk::new();
    desk.write("s.sh", "case $1 in *case.txt) touch began; while [ ! -e go ]; do sleep 0.01; done;; esac; exec gridlock-judge");
    let mut score =
        desk.spawn("gridlock score case.txt --runs 1 --timeout 3s --solver 'sh s.sh {case}'");
    wait_until(|| desk.path("began").exists());
    desk.out(&format!("kill -STOP {0}; touch go; sleep 3.1; kill -CONT {0}", score.id()));
    assert!(score.wait().unwrap().success());
    desk.out("env --ignore-signal=CHLD gridlock score case.txt --runs 3");
}

#[test]
fn an_entry_that_cannot_be_started_stands_unranked() {
    let desk = Desk::sealed();
    desk.write("inert", "#!/bin/sh\nexec gridlock-judge");
    let solvers = "--solver ./inert --solver absent --solver gridlock-judge";
    assert_eq!(
        desk.verdicts(&format!("--runs 1 {solvers}")),
        "gridlock-judge,opened ./inert,not-started absent,not-started\n"
    );
    let bench = "gridlock bench --solver ./inert --solver gridlock-judge --seeds 1 --rounds 1 --output runs";
    assert!(desk.ends(1, bench).contains("1 not-started"));
    desk.out(&format!("chmod +x inert; {bench}"));
}

#[test]
fn a_case_is_prepared_for_the_solver_before_the_flag() {
    let desk = Desk::sealed();
    desk.write("own.sh", "cmp -s - $1 && tr .# 01 < $1 | gridlock-judge");
    let flags = "--runs 1 --solver 'sh own.sh {case}' --name own --prepare 'tr 01 .#' --solver cat --prepare false";
    assert_eq!(desk.verdicts(flags), "own,opened cat,crashed\n");
    desk.fails(2, "gridlock check set --solver true --name a --solver true --name a", "of its own");
}

#[test]
fn only_the_signed_text_of_a_manifest_counts() {
    let desk = Desk::sealed();
    desk.out(
        "cp case.txt set/extra.txt; cd set; { echo '-----BEGIN PGP SIGNED MESSAGE-----'; md5sum extra.txt; echo
         sed '2s/^/- /' MD5SUMS; echo '-----BEGIN PGP SIGNATURE-----'; md5sum extra.txt; } > ../signed",
    );
    let check = "gridlock check set --runs 1 --manifest";
    let report = desk.out(&format!("{check} signed"));
    assert!(
        report.contains("2 of 2 cases") && report.contains("extra.txt: not in the manifest"),
        "{report}"
    );
    desk.fails(2, &format!("cat signed signed > twice; {check} twice"), "two signed messages");
    desk.fails(2, &format!("head -5 signed > cut; {check} cut"), "no signature");
}

#[test]
fn a_solver_may_wait_for_an_orphan_of_its_own() {
    let desk = Desk::new();
    desk.write("s.sh", "orphan=$(sleep 0.05 >&- & echo $!); while kill -0 $orphan; do sleep 0.01; done; exec gridlock-judge");
    desk.out("gridlock score case.txt --runs 1 --solver 'sh s.sh'");
}

#[test]
fn an_interrupt_that_was_inherited_as_ignored_stays_so() {
    let desk = Desk::new();
    desk.write("s.sh", "kill -INT $PPID; exec gridlock-judge");
    desk.out("env --ignore-signal=INT gridlock score case.txt --runs 2 --solver 'sh s.sh'");
}

#[test]
fn a_script_that_cannot_start_is_told_why() {
    let desk = Desk::new();
    for (line, cause) in [
        ("#!/bin/sh\r", "ends in CR"),
        ("#!/no/shell", "\"/no/shell\", which is missing"),
        ("#!/usr/bin/env no-shell", "which is missing"),
    ] {
        desk.write("s", format!("{line}\ngridlock-judge\n"));
        desk.fails(2, "chmod +x s; gridlock score case.txt --solver ./s", cause);
    }
    for command in ["gridlock-judge | cat", "gridlock-judge >plan"] {
        desk.fails(2, &format!("gridlock score case.txt --solver '{command}'"), "sh -c");
    }
}
