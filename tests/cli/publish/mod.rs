//! Report formats for CI and course platforms, and the bundles that `publish` writes.

mod extra_credit;
mod formats;
mod kit;
mod platforms;

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Ran, folder, launcher, run, whymark};

/// A small assignment with a visible and a hidden criterion, whose points do not divide evenly.
const SPEC: &str = r#"
format = 1
name = "sum"
rules = "io"
languages = ["python", "c"]
limits = { time = "500ms" }

[[criteria]]
name = "Small"
points = 2
cases = "../cases/small-*.in"

[[criteria]]
name = "Large"
points = 8
cases = "../cases/large.in"
hidden = true
"#;
const HIDDEN_INPUT: &str = "918273645";

const RIGHT: (&str, &str) = ("sum.py", "print(sum(map(int, input().split())))\n");
const WRONG: (&str, &str) =
    ("sum.py", "line = input()\nprint(line if len(line) > 3 else sum(map(int, line.split())))\n");
const BROKEN: (&str, &str) = ("sum.c", "#include <stdio.h>\nint main(void) { return nothing; }\n");
const HANGING: (&str, &str) = ("sum.py", "while True:\n    pass\n");

/// The folder that holds the assignment, and the spec within it.
fn assignment() -> (TempDir, PathBuf) {
    let files = folder(&[
        ("spec/whymark.toml", SPEC),
        ("cases/small-1.in", "1 2\n"),
        ("cases/small-1.out", "3\n"),
        ("cases/small-2.in", "2 2\n"),
        ("cases/small-2.out", "4\n"),
        ("cases/small-3.in", "-1 2\n"),
        ("cases/small-3.out", "1\n"),
        ("cases/large.in", &format!("{HIDDEN_INPUT} 1\n")),
        ("cases/large.out", "918273646\n"),
    ]);
    let spec = files.path().join("spec");
    (files, spec)
}

fn publish(spec: impl AsRef<Path>, target: &str, out: &Path) -> Ran {
    let mut command = whymark();
    command
        .arg("publish")
        .arg(spec.as_ref())
        .arg("--for")
        .args(target.split(' '))
        .arg("--out")
        .arg(out);
    run(command.arg("--binary").arg(launcher()))
}

/// A command with the tests' environment, for a script that starts the binary.
fn script(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, value) in whymark().get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command
}
