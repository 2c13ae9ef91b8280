//! check50's checks, which check50 itself runs.

use super::harness::{Harness, Style, imports_any};
use crate::languages::paths::file_name;
use crate::languages::suite::{self, Framework, Marks, Packages};
use crate::model::Files;
use crate::syntax::ParsedFile;
use crate::text;

const CONFIG_FILES: [&str; 3] = [".cs50.yml", ".cs50.yaml", ".check50.yaml"];

pub static CHECK50: Framework = Framework {
    name: "check50",
    language: Some("python"),
    recognizes,
    companions: &CONFIG_FILES,
    packages: |files, _| Packages {
        pip: vec!["check50"],
        apt: programs(files),
        ..Packages::default()
    },
    subjects: suite::subjects,
    arrange: suite::by_path,
    build: |context| {
        let (script, style) = (include_str!("whymark_check50.py"), Style::Terminal(programs));
        Harness { script, package: Some("check50"), style }.build(context)
    },
    marks: Marks::NONE,
    plain: None,
    embedded: None,
};

/// Simple checks are written in the settings themselves.
fn recognizes(path: &str, text: &str) -> bool {
    if CONFIG_FILES.contains(&file_name(path)) {
        return text::yaml_as_json(text).is_ok_and(|it| it["check50"]["checks"].is_object());
    }
    path.ends_with(".py")
        && text.contains("check50")
        && imports_any(&ParsedFile::new(path, text), &["check50"])
}

/// What check50's own functions start, for these checks. Each is in the package of its name.
fn programs(files: &Files) -> Vec<&'static str> {
    let is_called = |function: &str| {
        let code = files.iter().filter(|(path, _)| path.ends_with(".py"));
        code.into_iter().any(|(_, saved)| String::from_utf8_lossy(saved).contains(function))
    };
    let all = [("check50.c.compile(", "clang"), ("check50.c.valgrind(", "valgrind")];
    all.into_iter()
        .filter(|(function, _)| is_called(function))
        .map(|(_, program)| program)
        .collect()
}
