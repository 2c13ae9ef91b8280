//! Every example submission, and every program of the blind corpus, gets its known result.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::support::{check, codes, project, read, run, score, whymark};

fn programs(folder: &str) -> Vec<PathBuf> {
    let programs: Vec<PathBuf> =
        fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!programs.is_empty());
    programs
}

fn get_everything(spec: &str, programs: &[PathBuf]) {
    for program in programs {
        let report = check(spec, program);
        assert_eq!((score(&report), codes(&report)), (100.0, vec![]), "{}", program.display());
    }
}

fn get_their_results(spec: &str, corpus: &str) {
    get_everything(spec, &programs(&format!("{corpus}/{spec}/right")));
    get_their_codes(spec, &format!("{corpus}/{spec}/wrong"));
}

/// As a class, which is quicker: it shares a compiler, and shrinks nothing.
fn get_their_codes(spec: &str, folder: &str) {
    let results = TempDir::new().unwrap();
    let mut grade = whymark();
    grade.args(["grade", spec, "--no-cache", "--out"]).arg(results.path()).arg(project(folder));
    run(&mut grade).exits(0);
    for program in programs(folder) {
        let papers = results.path().join("students").join(program.file_name().unwrap());
        let report = serde_json::from_str(&read(papers.join("report.json"))).unwrap();
        let expected = read(program.join("expected.txt"));
        let mut expected: Vec<&str> = expected.split_whitespace().collect();
        expected.sort_unstable();
        assert_eq!(codes(&report), expected, "{}", program.display());
        assert!(score(&report) < 100.0, "{}", program.display());
    }
}

#[test]
fn cave() {
    get_their_results("cave", "examples");
}

#[test]
fn cave_maze() {
    let mut searches = programs("examples/cave/right");
    searches.retain(|program| !program.ends_with("java-walk"));
    get_everything("cave-maze", &searches);
    get_their_codes("cave-maze", "examples/cave-maze/wrong");
}

#[test]
fn match3() {
    get_their_results("match3", "examples");
}

#[test]
fn match3_random() {
    get_their_results("match3-random", "examples");
}

#[test]
fn blind_cave() {
    get_their_results("cave", "tests/data/blind");
}

#[test]
fn blind_cave_maze() {
    get_their_results("cave-maze", "tests/data/blind");
}

#[test]
fn blind_match3() {
    get_their_results("match3", "tests/data/blind");
}
