//! A full disk, and the limits and signals that whymark inherits from its caller.

use super::course::{Course, DISABLE_LAYERS, SmallDisk, UNGRADED, scores};

/// Needs a little of everything, and prints a wrong answer if anything is refused.
const DEMANDING: &str = r#"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int recurse(int depth) {
    volatile char frame[1024] = {1};
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

int main(void) {
    static char block[4 << 20];
    int file = open("file", O_WRONLY | O_CREAT, 0600), status = 0;
    int ok = write(file, block, sizeof block) == sizeof block && unlink("file") == 0;
    for (int i = 0; i < 50; i++) ok &= dup(0) > 0;
    for (int i = 0; i < 30; i++) {
        int child = fork();
        if (child == 0) _exit(raise(SIGUSR1));
        ok &= child > 0;
    }
    ok &= wait(&status) > 0 && WIFSIGNALED(status) && umask(0) == 022;
    void *volatile memory = malloc(200 << 20);
    printf("%d\n", ok && memory && recurse(16 << 10) ? 42 : 0);
}"#;

fn score_after(course: &Course, script: &str) -> String {
    let (results, script) = (tempfile::tempdir().unwrap(), format!("{script} \"$@\""));
    course.grade(&["bash", "-c", &script, "-"], results.path()).arg("--no-cache").status().unwrap();
    scores(results.path()).remove("ann").unwrap()
}

#[test]
fn what_can_be_undone_of_the_callers_state_does_not_reach_a_program() {
    let course = Course::new("", &[("ann/a.c", DEMANDING)]);
    for script in [
        "ulimit -S -d 150000 -f 1000 -n 40 -s 4096 -t 20; exec",
        "umask 077; exec nice -n 5",
        "exec env --ignore-signal",
        "exec env --block-signal",
    ] {
        assert_eq!(score_after(&course, script), "100", "{script}");
    }
}

#[test]
fn a_hard_limit_that_is_too_low_leaves_the_work_ungraded() {
    let course = Course::new("limits.memory = '2GiB'", &[("ann/a.c", DEMANDING)]);
    for limit in ["-d 150000", "-v 2000000", "-f 1000", "-n 40", "-s 4096", "-u 20"] {
        assert_eq!(score_after(&course, &format!("ulimit {limit}; exec")), UNGRADED, "{limit}");
    }
    let course =
        Course::new("limits.time = '5s'", &[("ann/a.c", "int main(void) { for (;;) {} }")]);
    assert_eq!(score_after(&course, "ulimit -t 2; exec"), UNGRADED);
}

#[test]
fn a_hard_limit_that_cannot_be_the_cause_excuses_nothing() {
    let course = Course::new("", &[("ann/a.py", "raise ValueError")]);
    assert_eq!(score_after(&course, "ulimit -s 8192 -n 1024 -v 16000000; exec"), "0");
}

#[test]
fn a_full_temporary_folder_leaves_the_work_ungraded_until_there_is_room() {
    let course = Course::new("", &[("ann/a.c", DEMANDING)]);
    crate::support::write(course.path("class/ann/folder.txt"), course.path("").to_str().unwrap());
    let grade = |disk: &SmallDisk| {
        let mut command = course.grade(&disk.wrapper(), &course.path("results"));
        command.env("TMPDIR", disk.inside("")).env(DISABLE_LAYERS, "namespaces").status().unwrap();
        scores(&course.path("results")).remove("ann").unwrap()
    };
    assert_eq!(grade(&SmallDisk::new(course.path("inodes"), "size=64m,nr_inodes=64")), UNGRADED);
    let disk = SmallDisk::new(course.path("blocks"), "size=64m");
    disk.fill_but_for(2 << 20);
    assert_eq!(grade(&disk), UNGRADED);
    disk.make_room();
    assert_eq!(grade(&disk), "100");
}
