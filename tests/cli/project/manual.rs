//! The README and docs/ say what is true: their commands run, and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;

use crate::support::{folder, project, read, run, whymark, write};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain(["README.md", "ARCHITECTURE.md"].map(project)).collect()
}

/// The contents of a page's fenced blocks of one kind.
fn blocks(page: &Path, kind: &str) -> Vec<String> {
    let fence = Regex::new(&format!(r"(?ms)^```{kind}\n(.*?)^```")).unwrap();
    fence.captures_iter(&read(page)).map(|block| block[1].to_owned()).collect()
}

#[test]
fn the_readme_shows_real_reports() {
    let readme = blocks(&project("README.md"), "sh").concat();
    let checks: Vec<&str> = readme.lines().filter(|line| line.contains(" examples/")).collect();
    let shown = blocks(&project("README.md"), "text");
    assert_eq!((shown.len(), checks.len()), (2, 2));
    for (command, shown) in checks.iter().zip(shown) {
        let ran = run(whymark().args(command.split(' ').skip(1)).current_dir(project(""))).exits(1);
        // The first two lines name the machine's toolchain and its confinement.
        assert_eq!(
            ran.stdout.lines().skip(2).collect::<Vec<_>>(),
            shown.lines().skip(2).collect::<Vec<_>>()
        );
        assert_eq!(
            ran.stdout.lines().next().unwrap().rsplit("  ").next(),
            shown.lines().next().unwrap().rsplit("  ").next()
        );
    }
}

#[test]
fn every_link_leads_somewhere() {
    let links = Regex::new(r"\]\(([^)#:]+)(#[^)]*)?\)").unwrap();
    for page in pages() {
        for link in links.captures_iter(&read(&page)) {
            assert!(
                page.with_file_name(&link[1]).exists(),
                "{} links to {}",
                page.display(),
                &link[1]
            );
        }
    }
}

/// A folder with the files that the manual's commands speak of.
fn lay_out(place: &Path) {
    let wrong = read(project("examples/cave/wrong/reversed/explorer.py"));
    for name in [
        "explorer.py",
        "examples/cave/wrong/reversed/explorer.py",
        "class/doejo_4021_1_explorer.py",
    ] {
        write(place.join(name), &wrong);
    }
    let zip = ["-m", "zipfile", "-c", "../submissions.zip", "doejo_4021_1_explorer.py"];
    run(Command::new("python3").args(zip).current_dir(place.join("class"))).exits(0);
    write(place.join("search/whymark.toml"), &blocks(&project("docs/functions.md"), "toml")[0]);
    for name in ["search/reference.py", "some-student.py"] {
        write(place.join(name), "def search(x, items): return sum(item < x for item in items)\n");
    }
    write(place.join("old-stack/solution/stack.js"), "exports.top = (items) => items.at(-1);\n");
    let test = "require('node:test')('top', () => require('node:assert').equal(require('./stack.js').top([1]), 1));\n";
    write(place.join("old-stack/stack.test.js"), test);
    write(place.join("deque/whymark.toml"), &blocks(&project("docs/suites.md"), "toml")[0]);
    for (from, to) in [
        ("tests/DequeTest.java", "deque/tests/DequeTest.java"),
        ("solution/Deque.java", "deque/solution/Deque.java"),
        ("starter/Deque.java", "some-student/Deque.java"),
    ] {
        write(place.join(to), read(project("examples/assignments/deque").join(from)));
    }
    let cell = |source: &str, marks: &str| {
        format!(
            r#"{{"cell_type": "code", "source": "{source}", "metadata": {{"nbgrader": {{{marks}}}}}}}"#
        )
    };
    let answer = cell("x = 1", r#""solution": true, "grade_id": "x""#);
    let test = cell("assert x == 1", r#""grade": true, "grade_id": "one", "points": 1"#);
    for name in ["source/ps1/problem1.ipynb", "submitted/jo/problem1.ipynb"] {
        write(place.join(name), format!(r#"{{"cells": [{answer}, {test}]}}"#));
    }
    write(place.join("old-wish/tests/1.run"), "./wish\n");
    write(place.join("old-wish/tests/1.rc"), "0\n");
    write(place.join("times.csv"), "student,submitted\n4021,2026-03-03 08:15\n");
    write(place.join("extensions.csv"), "student,days\n4021,2\n");
    write(
        place.join("export.csv"),
        "Student,ID,Section,Lab 2 (5150)\nPoints Possible,,,20\n\"Doe, Jo\",4021,A,\n",
    );
}

#[test]
fn every_command_in_the_manual_runs() {
    let binary = Path::new(env!("CARGO_BIN_EXE_whymark"));
    let search_path =
        format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    // These pages have tests of their own, which set up what their commands need.
    let has_own_test =
        |page: &Path| ["tutorial.md", "import.md"].iter().any(|name| page.ends_with(name));
    let mut ran = 0;
    for page in pages().iter().filter(|page| !has_own_test(page)) {
        let place = folder::<&str>(&[]);
        if page.ends_with("students.md") {
            // Its commands are for a folder that has the spec.
            run(whymark().arg("new").arg(place.path()).args(["--from", "cave"])).exits(0);
        }
        // Only here, since `check .` tries every program that it finds in the folder.
        if page.ends_with("README.md") {
            for entry in
                walkdir::WalkDir::new(project("examples/assignments/words")).into_iter().flatten()
            {
                if entry.path().is_file() {
                    write(
                        place.path().join(entry.path().strip_prefix(project("")).unwrap()),
                        read(entry.path()),
                    );
                }
            }
        }
        lay_out(place.path());
        let scripts = blocks(page, "sh").into_iter().filter(|block| !block.starts_with("#!"));
        for command in scripts
            .collect::<String>()
            .replace("\\\n", "")
            .lines()
            .filter(|line| line.starts_with("whymark "))
        {
            let mut shell = Command::new("bash");
            shell
                .envs(whymark().get_envs().filter_map(|(name, value)| Some((name, value?))))
                .env("PATH", &search_path);
            let mut line = command.to_owned();
            if command.contains("--for classroom50") {
                line += &format!(" --binary {:?}", crate::support::launcher());
            }
            let outcome = run(shell.args(["-c", &line]).current_dir(place.path()));
            let may_find_fault =
                ["whymark check", "whymark hunt"].iter().any(|start| command.starts_with(start));
            assert!(
                outcome.code == 0 || (outcome.code == 1 && may_find_fault),
                "{}: {command}: {outcome:#?}",
                page.display()
            );
            ran += 1;
        }
    }
    assert!(ran > 20);
}
