//! Each limit has its own verdict, costs only its own case, and leaves nothing behind.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::user::OrdinaryUser;
use super::{SWITCH, assert_verdicts, program, report_of, spec};
use crate::support::{check_command, run};

const TIGHT: &str =
    "[limits]\ntime = \"400ms\"\nmemory = \"64MiB\"\ndisk = \"4MiB\"\nprocesses = 32";

/// A number of seconds to sleep that no other test's process has on its command line.
fn tag(test: u32) -> String {
    format!("30.{}{test:02}", std::process::id())
}

fn sleepers(tag: &str) -> usize {
    let wanted = format!("sleep\0{tag}\0");
    let command_lines =
        fs::read_dir("/proc").unwrap().flatten().map(|p| fs::read(p.path().join("cmdline")));
    command_lines.flatten().filter(|line| line == wanted.as_bytes()).count()
}

#[track_caller]
fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(25), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn excesses_get_their_verdicts(test: u32, check: impl Fn(&std::path::Path) -> Command) {
    let expected = [
        ("loop", "timeout"),
        ("loop-in-children", "timeout"),
        ("loop-in-ignored-children", "timeout"),
        ("flood", "output"),
        ("flood-stderr", "output"),
        ("memory", "memory"),
        ("memory-barely", "memory"),
        ("shared-memory", "memory"),
        ("memory-in-children", "memory"),
        ("memory-before-fork", "passed"),
        ("children", "processes"),
        ("threads", "processes"),
        ("setsid", "passed"),
        ("setsid-and-loop", "timeout"),
        ("big-file", "disk"),
        ("many-files", "disk"),
        ("locked-folders", "passed"),
        ("fresh-folder", "passed"),
    ];
    let tag = tag(test);
    let spec = spec(TIGHT, expected.map(|(name, _)| format!("{name} {tag}")));
    let temp = TempDir::new().unwrap();
    OrdinaryUser::give(temp.path());
    run(Command::new("chmod").arg("755").arg(temp.path())).exits(0);
    assert_verdicts(&report_of(check(spec.path()).env("TMPDIR", temp.path())), &expected);
    assert_eq!(sleepers(&tag), 0);
    assert_eq!(fs::read_dir(temp.path()).unwrap().count(), 0);
}

#[test]
fn limits_hold_with_every_layer() {
    excesses_get_their_verdicts(0, |spec| check_command(spec, program("hog.c")));
}

#[test]
fn limits_hold_with_no_layer() {
    excesses_get_their_verdicts(1, |spec| {
        let mut command = check_command(spec, program("hog.c"));
        command.env(SWITCH, "all");
        command
    });
}

#[test]
fn limits_hold_for_an_ordinary_user_with_and_without_namespaces() {
    let user = OrdinaryUser::new();
    for (test, off) in [(2, ""), (3, "namespaces")] {
        excesses_get_their_verdicts(test, |spec| {
            let mut command = user.check(spec, "hog.c");
            command.env(SWITCH, off);
            command
        });
    }
}

#[test]
fn a_nap_longer_than_the_time_limit_passes_and_endless_sleep_does_not() {
    let report =
        report_of(&mut check_command(spec(TIGHT, ["nap", "sleep"]).path(), program("hog.c")));
    assert_verdicts(&report, &[("nap", "passed"), ("sleep", "timeout")]);
    assert!(report.to_string().contains("stood waiting"));
}

/// Starts a check, and waits until its program has started `sleep`.
fn midway(input: &str, off: &str, tag: &str, temp: &TempDir) -> (Child, TempDir) {
    let spec = spec("[limits]\ntime = \"20s\"", [format!("{input} {tag}")]);
    run(Command::new("chmod").arg("755").arg(temp.path())).exits(0);
    let mut command = check_command(spec.path(), program("hog.c"));
    command.env(SWITCH, off).env("TMPDIR", temp.path()).stdout(Stdio::null()).stderr(Stdio::null());
    let grader = command.spawn().unwrap();
    wait_until("the child started", || sleepers(tag) == 1);
    (grader, spec)
}

#[test]
fn nothing_outlives_an_interrupt() {
    for (test, off, signal) in [(4, "", "-INT"), (5, "namespaces", "-INT"), (6, "all", "-TERM")] {
        let (tag, temp) = (tag(test), TempDir::new().unwrap());
        let (mut grader, _spec) = midway("setsid-and-sleep", off, &tag, &temp);
        run(Command::new("sh").args(["-c", &format!("kill {signal} {}", grader.id())])).exits(0);
        assert_eq!(grader.wait().unwrap().code(), Some(130));
        assert_eq!(sleepers(&tag), 0);
        assert_eq!(fs::read_dir(temp.path()).unwrap().count(), 0);
    }
}

#[test]
fn nothing_outlives_a_grader_that_is_killed() {
    for (test, off) in [(7, ""), (8, "all")] {
        let (tag, temp) = (tag(test), TempDir::new().unwrap());
        let (mut grader, _spec) = midway("setsid-and-sleep", off, &tag, &temp);
        grader.kill().unwrap();
        grader.wait().unwrap();
        wait_until("the child went", || sleepers(&tag) == 0);
        wait_until("the folder went", || fs::read_dir(temp.path()).unwrap().count() == 0);
    }
}

#[test]
fn the_program_goes_with_a_supervisor_that_is_killed() {
    let (tag, temp) = (tag(9), TempDir::new().unwrap());
    let layers =
        report_of(&mut check_command(spec("", ["ok"]).path(), program("hog.c")))["confinement"]
            .to_string();
    // Only a process namespace also takes along a child that has left for a session of its own.
    let input = if layers.contains("namespaces") { "setsid-and-sleep" } else { "become-sleep" };
    let (mut grader, _spec) = midway(input, "", &tag, &temp);
    // The grader is stopped first, so that it cannot start the case again.
    let script =
        format!("kill -STOP {0}; kill -KILL $(cat /proc/{0}/task/*/children)", grader.id());
    run(Command::new("sh").args(["-c", &script])).exits(0);
    wait_until("the program went", || sleepers(&tag) == 0);
    grader.kill().and(grader.wait()).unwrap();
}

#[test]
fn the_grader_stays_small_while_forty_cases_flood_it() {
    let spec = spec("", ["flood"]);
    for number in 0..39 {
        crate::support::write(
            spec.path().join(format!("cases/{number}.in")),
            format!("flood {number}"),
        );
        crate::support::write(spec.path().join(format!("cases/{number}.out")), "ok");
    }
    let mut grader =
        check_command(spec.path(), program("hog.c")).stdout(Stdio::null()).spawn().unwrap();
    let mut peak_kilobytes = 0;
    while grader.try_wait().unwrap().is_none() {
        let status =
            fs::read_to_string(format!("/proc/{}/status", grader.id())).unwrap_or_default();
        if let Some(line) = status.lines().find(|line| line.starts_with("VmHWM:")) {
            peak_kilobytes = line.split_whitespace().nth(1).unwrap().parse().unwrap();
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    assert_eq!(grader.wait().unwrap().code(), Some(1));
    assert!((1..100_000).contains(&peak_kilobytes), "{peak_kilobytes} kB");
}

#[test]
fn java_passes_in_little_memory_and_a_hog_does_not() {
    let expected = [
        ("ok", "passed"),
        ("garbage", "passed"),
        ("array", "passed"),
        ("memory", "memory"),
        ("crumbs", "memory"),
    ];
    let spec = spec("[limits]\nmemory = \"64MiB\"\ntime = \"5s\"", expected.map(|(name, _)| name));
    assert_verdicts(&report_of(&mut check_command(spec.path(), program("Crash.java"))), &expected);
}
