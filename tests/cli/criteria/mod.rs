//! The criteria that grade more than answers: `student_tests`, `lint` and `growth`.

mod copies;
mod growth;
mod lint;
mod student_tests;

use std::path::Path;

use serde_json::Value;

use crate::support::{Ran, run, with_pytest};

/// A spec with one criterion of 10 points, `It`.
fn spec(top: &str, criterion: &str) -> String {
    format!("format = 1\nname = 'a'\n{top}\n[[criteria]]\nname = 'It'\npoints = 10\n{criterion}\n")
}

fn whymark_in(folder: &Path, line: &str) -> Ran {
    run(with_pytest().current_dir(folder).args(line.split(' ')))
}

/// The student's report on the folder `work` beside the spec.
fn report(folder: &Path, work: &str) -> Value {
    whymark_in(folder, &format!("check . {work} --format json")).json()
}

#[track_caller]
fn assert_holds(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "no {part:?} in {text}");
}
