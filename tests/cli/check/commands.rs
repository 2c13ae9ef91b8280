//! Flags, exit codes and the small commands.

use crate::support::{Ran, check_command, folder, named, project, read, run, score, whymark};

fn whymark_with(args: &[&str]) -> Ran {
    run(whymark().args(args).current_dir(project("")))
}

#[cfg(unix)]
#[test]
fn exit_codes_keep_three_kinds_of_trouble_apart() {
    whymark_with(&["check", "cave", "examples/cave/right/c"]).exits(0);
    whymark_with(&["check", "cave", "examples/cave/wrong/arrow-keys"]).exits(1);
    whymark_with(&["check", "cave", "examples/cave/wrong/arrow-keys", "--min-score", "70"])
        .exits(0);
    whymark_with(&["check", "cave", "examples/cave/wrong/arrow-keys", "--min-score", "70.01"])
        .exits(1);
    let broken = folder(&[("work.zip", "not an archive")]);
    let ran = run(check_command("cave", broken.path().join("work.zip")).args(["--format", "json"]))
        .exits(3);
    assert!(ran.json()["score"].is_null());
}

#[test]
fn a_bad_command_line_says_what_to_do() {
    for (args, advice) in [
        (&["check", "cav"][..], "did you mean the bundled spec `cave`?"),
        (&["check", "main.py"], "whymark check cave main.py"),
        (&["check"], "whymark check cave ."),
        (&["check", "cave", "nowhere"], "there is nothing at nowhere"),
        (&["check", "cave", ".", "--only", "exmple"], "did you mean `example`?"),
        (&["check", "cave", ".", "--report", "report.json"], "json=report.json"),
        (&["check", "cave", ".", "--input", "Cargo.toml"], "Cargo.toml:1:1"),
        (&["solve", "cave", "nowhere.txt"], "could not read nowhere.txt"),
    ] {
        let ran = whymark_with(args).exits(2);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(advice), "{args:?}: {}", ran.stderr);
    }
}

#[cfg(unix)]
#[test]
fn cases_that_are_not_selected_are_unassessed() {
    let report = whymark_with(&[
        "check",
        "cave",
        "examples/cave/right/c",
        "--only",
        "open-*",
        "--format",
        "json",
    ])
    .exits(0)
    .json();
    assert_eq!((score(&report), &report["unassessed_points"]), (10.0, &90.into()));
    assert_eq!(named(&report, "cases", "example")["verdict"], "skipped");
}

#[test]
fn every_bundled_spec_is_listed_and_has_a_handout() {
    let listed = whymark_with(&["list"]).exits(0).stdout;
    let names: Vec<&str> = listed.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["cave", "cave-maze", "match3", "match3-random"]);
    for name in names {
        assert_eq!(
            whymark_with(&["show", name]).exits(0).stdout,
            read(project(&format!("specs/{name}.md")))
        );
    }
}

#[test]
fn solve_prints_what_the_handout_shows() {
    let answer = whymark_with(&["solve", "cave", "fixtures/cave/path/example.txt"]).exits(0).stdout;
    assert!(answer.ends_with("Path: wwsse\n") && read(project("specs/cave.md")).contains(&answer));
}

#[test]
fn check_alone_finds_the_spec_above_and_leaves_its_files_out() {
    let spec = "format = 1\nname = 'near'\nrules = 'cave'\nstarter = 'start'\ncontract = 'program'\n\
                [[criteria]]\nname = 'All'\npoints = 5\ncases = 'a.txt'\n";
    let right = read(project("examples/cave/right/python/explorer.py"));
    let cave = read(project("fixtures/cave/path/wide.txt"));
    let work = folder(&[
        ("whymark.toml", spec),
        ("a.txt", &cave),
        ("start/main.py", "print()"),
        ("mine/walk.py", &right),
        ("notes/a.md", ""),
    ]);
    for place in ["", "mine", "notes"] {
        let report =
            run(whymark().args(["check", "--format", "json"]).current_dir(work.path().join(place)))
                .exits(0)
                .json();
        assert_eq!(score(&report), 5.0, "in {place}");
    }
}

#[test]
fn stored_runs_are_used_again_until_the_source_changes() {
    let source = |mark: &str| format!("import time\nprint(time.time_ns(), '{mark}')");
    let (work, cache) = (folder(&[("main.py", source("a"))]), folder::<&str>(&[]));
    let report = |flags: &[&str]| {
        let mut command = whymark();
        command.env("WHYMARK_CACHE", cache.path()).args(["check", "cave"]).arg(work.path());
        run(command.args(["--only", "example"]).args(flags)).exits(1).stdout
    };
    let first = report(&[]);
    assert_eq!(report(&[]), first);
    assert_ne!(report(&["--no-cache"]), first);
    crate::support::write(work.path().join("main.py"), source("changed"));
    assert!(report(&[]).contains("changed"));
}
