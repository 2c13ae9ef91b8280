//! `grade`, `mark`, `regrade` and `merge`, on a small assignment of adding two numbers.

mod damage;
mod feedback;
mod format_1;
mod format_2;
mod gradebooks;
mod ids;
mod large;
mod limits;
mod marking;
mod merge;
mod pages;
mod policy;
mod regrade;
mod remembered;
mod sheets;
mod slip_days;
mod tables;
mod together;
mod uploads;
mod worksheets;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::marker::Marker;
use crate::support::{Ran, folder, read, run, whymark, write};

/// The shell starts faster than any other language.
const SPEC: &str = r#"
format = 1
name = "sum"
rules = "io"

[limits]
time = "1s"

[language.shell]
extensions = ["sh"]
run = "sh {entry}"

[[criteria]]
name = "Small"
points = 40
cases = "small.in"

[[criteria]]
name = "Negative"
points = 60
cases = "negative.in"
hidden = true
"#;

/// A criterion to add to `SPEC`.
const STYLE: &str = "[[criteria]]\nname = \"Style\"\npoints = 10\nmanual = true\n";

const RIGHT: &str = "read a b\necho $((a + b))\n";
/// Scores 40.
const UNSIGNED: &str = "read a b\necho $((${a#-} + b))\n";
/// Scores 0.
const PRODUCT: &str = "read a b\necho $((a * b))\n";

/// A working folder with the spec in `spec/`, where commands are run.
struct Course(TempDir);

impl Course {
    fn new() -> Course {
        Course(folder(&[
            ("spec/whymark.toml", SPEC),
            ("spec/small.in", "2 3\n"),
            ("spec/small.out", "5\n"),
            ("spec/negative.in", "-70701 1\n"),
            ("spec/negative.out", "-70700\n"),
        ]))
    }

    /// With these files in `class/`.
    fn with(submissions: &[(&str, &str)]) -> Course {
        let course = Course::new();
        for (name, contents) in submissions {
            course.write(&format!("class/{name}"), contents);
        }
        course
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        write(self.path(name), contents);
    }

    /// Lays one folder's files over another's.
    fn copy(&self, from: impl AsRef<Path>, to: impl AsRef<Path>) {
        for (path, contents) in bytes_tree(&self.0.path().join(from)) {
            write(self.0.path().join(&to).join(path), contents);
        }
    }

    fn read(&self, name: &str) -> String {
        read(self.path(name))
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// `line` is split as a shell would split it.
    fn command(&self, line: &str) -> Command {
        let mut command = whymark();
        command.current_dir(self.0.path()).args(shlex::split(line).unwrap());
        command
    }

    fn whymark(&self, line: &str) -> Ran {
        run(&mut self.command(line))
    }

    fn grade(&self, flags: &str) -> Ran {
        self.whymark(&format!("grade ./spec class --out results {flags}"))
    }

    /// The rows of `results/grades.csv`, by student and then by column.
    fn grades(&self) -> BTreeMap<String, BTreeMap<String, String>> {
        let mut table = csv::Reader::from_path(self.path("results/grades.csv")).unwrap();
        let rows = table.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
        rows.map(|row| (row["student"].clone(), row)).collect()
    }

    /// Such as "ann=100 bo=40".
    fn scores(&self) -> String {
        let scores = self.grades().into_iter().map(|(id, row)| format!("{id}={}", row["score"]));
        scores.collect::<Vec<_>>().join(" ")
    }
}

impl Marker {
    fn start(course: &Course, results: &str) -> Marker {
        Marker::run(course.command(&format!("mark {results} --no-open")))
    }
}

fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        writer.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(contents.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Every file beneath a folder, by relative path.
fn bytes_tree(top: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(top).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|file| file.into_path());
    files
        .map(|file| (file.strip_prefix(top).unwrap().into(), std::fs::read(&file).unwrap()))
        .collect()
}

/// The same, where all are text.
fn tree(top: &Path) -> BTreeMap<PathBuf, String> {
    let files = bytes_tree(top).into_iter();
    files.map(|(path, contents)| (path, String::from_utf8(contents).unwrap())).collect()
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in:\n{text}");
}
