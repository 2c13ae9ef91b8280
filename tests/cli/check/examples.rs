//! Every example submission gets its known result.

use std::fs;
use std::path::PathBuf;

use crate::support::{check, codes, project, read, score};

fn examples(spec: &str, kind: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(project("examples").join(spec).join(kind)).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn right_ones_get_everything(spec: &str, folder: &str, except: &str) {
    for example in examples(folder, "right").iter().filter(|example| !example.ends_with(except)) {
        let report = check(spec, example);
        assert_eq!((score(&report), codes(&report)), (100.0, vec![]), "{}", example.display());
    }
}

fn wrong_ones_get_their_codes(spec: &str) {
    for example in examples(spec, "wrong") {
        let (report, expected) = (check(spec, &example), read(example.join("expected.txt")));
        let mut expected: Vec<&str> = expected.split_whitespace().collect();
        expected.sort_unstable();
        assert_eq!(codes(&report), expected, "{}", example.display());
        assert!(score(&report) < 100.0, "{}", example.display());
    }
}

#[test]
fn right_cave_explorers() {
    right_ones_get_everything("cave", "cave", "none");
}

#[test]
fn right_maze_explorers() {
    right_ones_get_everything("cave-maze", "cave", "java-walk");
}

#[test]
fn right_match3_games() {
    right_ones_get_everything("match3", "match3", "none");
}

#[test]
fn right_random_games() {
    right_ones_get_everything("match3-random", "match3-random", "none");
}

#[test]
fn wrong_cave_explorers() {
    wrong_ones_get_their_codes("cave");
}

#[test]
fn wrong_maze_explorers() {
    wrong_ones_get_their_codes("cave-maze");
}

#[test]
fn wrong_match3_games() {
    wrong_ones_get_their_codes("match3");
}

#[test]
fn wrong_random_games() {
    wrong_ones_get_their_codes("match3-random");
}
