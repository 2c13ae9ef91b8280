//! Programs that are killed or suspended from outside, and programs that imitate it.

use std::process::Child;
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal};

use super::course::{Course, UNGRADED, descendants, scores, send};

/// Each takes the name `target` once the student's own code runs, and then sleeps for a second.
const PYTHON: &str = "import time\n\
    import ctypes\nctypes.CDLL(None).prctl(15, b'target')\n\
    for _ in range(50): time.sleep(0.02)\nprint(2 * int(input()))";
const JAVA: &str = "public class Main { public static void main(String[] a) throws Exception {
    Thread.currentThread().setName(\"target\"); Thread.sleep(1000); System.out.println(42); } }";
const C: &str = "#include <stdio.h>\n#include <sys/prctl.h>\n#include <unistd.h>\n\
    int main(void) { prctl(PR_SET_NAME, \"target\"); sleep(1); puts(\"42\"); }";
const NODE: &str = "process.title = 'target'; setTimeout(() => console.log(42), 1000)";
/// Here the target is a child.
const SHELL: &str = "cp /bin/sleep target\n./target 1 && echo 42";

fn find_target(grader: &Child) -> Option<Pid> {
    descendants(grader).into_iter().find(|pid| {
        let mut threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        threads.any(|thread| {
            fs::read(thread.path().join("comm")).is_ok_and(|name| name == b"target\n")
        })
    })
}

/// Grades one program, and calls `disturb` for its first `times` runs. Returns the score.
fn disturbed(course: &Course, times: usize, disturb: impl Fn(&Child, Pid)) -> String {
    let results = course.path("results");
    let mut grader = course.grade(&[], &results).spawn().unwrap();
    let mut targets = Vec::new();
    while grader.try_wait().unwrap().is_none() {
        if let Some(pid) = find_target(&grader).filter(|pid| !targets.contains(pid))
            && targets.len() < times
        {
            disturb(&grader, pid);
            targets.push(pid);
        }
        thread::sleep(Duration::from_millis(10));
    }
    assert!(!targets.is_empty(), "the program never ran");
    scores(&results).remove("ann").unwrap()
}

/// The submission holds its folder's name, so that no earlier test's stored run is used.
fn course(settings: &str, name: &str, source: &str) -> Course {
    let course = Course::new(settings, &[(&format!("ann/{name}"), source)]);
    crate::support::write(course.path("class/ann/folder.txt"), course.path("").to_str().unwrap());
    course
}

#[test]
fn a_program_that_is_killed_once_is_run_again() {
    let programs =
        [("a.py", PYTHON), ("Main.java", JAVA), ("a.c", C), ("a.js", NODE), ("a.sh", SHELL)];
    for (name, source) in programs {
        for signal in [Signal::KILL, Signal::TERM, Signal::INT] {
            let score =
                disturbed(&course("", name, source), 1, |_, pid| assert!(send(pid, signal)));
            assert_eq!(score, "100", "{name} {signal:?}");
        }
    }
}

#[test]
fn a_program_that_is_always_killed_is_ungraded_and_nothing_is_stored() {
    let course = course("", "a.c", C);
    assert_eq!(disturbed(&course, usize::MAX, |_, pid| assert!(send(pid, Signal::KILL))), UNGRADED);
    assert_eq!(disturbed(&course, 1, |_, _| {}), "100");
}

#[test]
fn a_compiler_whose_child_is_always_killed_leaves_the_work_ungraded() {
    for signal in ["KILL", "TERM"] {
        let build = format!("gcc -wrapper 'sh,-c,kill -{signal} $$' {{sources}} -o {{output}}");
        let course = course(&format!("language.c.build = \"{build}\""), "a.c", C);
        course.grade(&[], &course.path("results")).status().unwrap();
        assert_eq!(scores(&course.path("results"))["ann"], UNGRADED, "{signal}");
    }
}

#[test]
fn time_spent_suspended_is_not_the_students() {
    let course = || course("limits.time = '200ms'", "a.py", PYTHON);
    let whole_job = |grader: &Child, _| {
        let all = [descendants(grader), vec![Pid::from_child(grader)]].concat();
        all.iter().for_each(|&pid| _ = send(pid, Signal::STOP));
        thread::sleep(Duration::from_secs(4));
        all.iter().for_each(|&pid| _ = send(pid, Signal::CONT));
    };
    assert_eq!(disturbed(&course(), 1, whole_job), "100");
    assert_eq!(disturbed(&course(), 1, |_, pid| assert!(send(pid, Signal::STOP))), "100");
}

#[test]
fn imitating_the_machines_trouble_earns_no_points() {
    let after_answering = |last: &str| format!("import os\nprint(42, flush=True)\n{last}");
    let spin = |name: &str| {
        format!(
            "public class Main {{ public static void main(String[] a) {{ {name}
            var threads = java.lang.management.ManagementFactory.getThreadMXBean();
            while (threads.getCurrentThreadCpuTime() < 1_500_000_000L) {{ }}
            System.out.println(42); }} }}"
        )
    };
    let course = Course::new(
        "limits.time = '400ms'",
        &[
            ("killed/a.py", &after_answering("os.kill(os.getpid(), 9)")),
            ("aborted/a.py", &after_answering("os.abort()")),
            ("code/a.c", "int main(void) { return 137; }"),
            ("renamed/Main.java", &spin("Thread.currentThread().setName(\"C2 Compiler9\");")),
        ],
    );
    course.grade(&[], &course.path("results")).status().unwrap();
    let scores = scores(&course.path("results"));
    let found = ["killed", "aborted", "code", "renamed"].map(|student| &scores[student]);
    assert_eq!(found, [UNGRADED, "0", "0", "0"]);
}
