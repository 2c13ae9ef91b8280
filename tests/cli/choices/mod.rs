//! What whymark chooses by trial: the entry, the folder, data files, line ends and prompts.

mod data_files;
mod entry;
mod line_end;
mod no_gain;
mod prompts;
mod selection;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{check, folder, write};

/// "Print twice the number", out of 100.
const TWICE: &str = "[[criteria]]\nname = 'All'\npoints = 100\ncases = [\n\
    { name = 'a', input = '3', output = '6' }, { name = 'b', input = '21', output = '42' },\n\
    { name = 'c', input = '5', output = '10' }, { name = 'd', input = '2', output = '4' }]\n";
const RIGHT: &str = "print(2 * int(input()))\n";
/// Right on case `d` alone.
const SQUARES: &str = "print(int(input()) ** 2)\n";
const GREETS: &str = "print('Hello', input())\n";

/// A folder with a spec, whose text goes on from its name, and these files beside it.
fn spec(text: &str, files: &[(&str, &str)]) -> TempDir {
    let place = folder(&[("whymark.toml", format!("format = 1\nname = 'twice'\n{text}"))]);
    files.iter().for_each(|(name, contents)| write(place.path().join(name), contents));
    place
}

fn grade(spec: &TempDir, files: &[(&str, &str)]) -> Value {
    check(spec.path(), folder(files).path())
}

fn list<'a>(report: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> {
    report[key].as_array().into_iter().flatten()
}

/// The code of each decision, with what was chosen.
fn decisions(report: &Value) -> Vec<(&str, &str)> {
    let all = list(report, "decisions");
    all.map(|one| (one["code"].as_str().unwrap(), one["chosen"].as_str().unwrap())).collect()
}

/// The codes of the notes that ask for staff.
fn flags(report: &Value) -> Vec<&str> {
    let flagged = list(report, "notes").filter(|note| note["review"] == true);
    flagged.map(|note| note["code"].as_str().unwrap()).collect()
}
