//! Building, running and confining real programs. Most of them are in `programs/`: each reads one
//! word, misbehaves as that word says, and otherwise prints `ok`.

mod access;
mod crashes;
mod java_class;
mod languages;
mod limits;

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{folder, named, project, read, run, write};

const SWITCH: &str = "WHYMARK_DISABLE_LAYERS";

fn program(name: &str) -> PathBuf {
    project("tests/cli/runner/programs").join(name)
}

/// A spec with one case for each input, named by its first word. The right output is `ok`.
fn spec<S: AsRef<str>>(settings: &str, inputs: impl IntoIterator<Item = S>) -> TempDir {
    let text = format!(
        "format = 1\nname = \"trial\"\nrules = \"io\"\n{settings}\n\n\
         [[criteria]]\nname = \"All\"\npoints = 100\ncases = \"cases/*.in\"\n"
    );
    let spec = folder(&[("whymark.toml", text)]);
    for input in inputs {
        let name = input.as_ref().split(' ').next().unwrap();
        write(spec.path().join(format!("cases/{name}.in")), format!("{}\n", input.as_ref()));
        write(spec.path().join(format!("cases/{name}.out")), "ok\n");
    }
    spec
}

fn report_of(command: &mut Command) -> Value {
    run(command.args(["--format", "json"])).json()
}

#[track_caller]
fn verdict<'a>(report: &'a Value, case: &str) -> &'a str {
    named(report, "cases", case)["verdict"].as_str().unwrap()
}

#[track_caller]
fn assert_verdicts(report: &Value, expected: &[(&str, &str)]) {
    for (input, wanted) in expected {
        let case = input.split(' ').next().unwrap();
        let (found, layers) = (named(report, "cases", case), &report["confinement"]);
        assert_eq!(
            verdict(report, case),
            *wanted,
            "under {layers}: {found:#}\n{}",
            report["fault"]
        );
    }
}

/// The number of the first line that holds `mark`.
fn line_of(mark: &str, source: &str) -> u64 {
    source.lines().position(|line| line.contains(mark)).unwrap() as u64 + 1
}

fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

/// A copy of the binary that runs as an ordinary user, whoever runs the tests.
struct OrdinaryUser(TempDir);

impl OrdinaryUser {
    const NOBODY: u32 = 65534;

    fn new() -> OrdinaryUser {
        let home = TempDir::new().unwrap();
        // A child does the copying: a file that this process had open for writing could be
        // inherited by another test's child for a moment, and would then refuse to run.
        let binary = env!("CARGO_BIN_EXE_whymark");
        run(Command::new("install").arg(binary).arg(home.path())).exits(0);
        // A fresh copy is cached in huge pages, which would make the helper larger than the tests'
        // memory limit. A peak below the helper's own size is seen only by sampling.
        let evict = "sync whymark && dd if=whymark iflag=nocache count=0";
        run(Command::new("sh").args(["-c", evict]).current_dir(home.path())).exits(0);
        OrdinaryUser::give(home.path());
        OrdinaryUser(home)
    }

    /// Makes a tree the user's own.
    fn give(top: &Path) {
        if is_root() {
            run(Command::new("chown").args(["-R", "65534:65534"]).arg(top)).exits(0);
        }
    }

    fn binary(&self) -> PathBuf {
        self.0.path().join("whymark")
    }

    fn check(&self, spec: &Path, source: &str) -> Command {
        let submission = self.0.path().join(source);
        write(&submission, read(program(source)));
        fs::set_permissions(&submission, Permissions::from_mode(0o644)).unwrap();
        OrdinaryUser::give(spec);
        let mut command = Command::new(self.binary());
        command.arg("check").arg(spec).arg(submission).arg("--no-cache").current_dir(self.0.path());
        command.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin").env("HOME", self.0.path());
        if is_root() {
            command.uid(OrdinaryUser::NOBODY).gid(OrdinaryUser::NOBODY);
        }
        command
    }
}
