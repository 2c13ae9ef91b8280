//! A property: changes that leave a program's behaviour alone leave its score alone.
//!
//! Every example is changed once for each seed. `WHYMARK_TEST_SEEDS=20` tries more seeds than one.

mod changes;
mod variables;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{project, read, run, seeds, whymark, write};
use changes::{Assignment, Upload, with_harmless_changes};

fn load(path: &Path) -> Upload {
    let top = if path.is_dir() { path } else { path.parent().unwrap() };
    let entries = walkdir::WalkDir::new(path).into_iter().map(Result::unwrap);
    let files =
        entries.filter(|entry| entry.path().is_file() && entry.file_name() != "expected.txt");
    let name = |path: &Path| path.strip_prefix(top).unwrap().to_str().unwrap().to_owned();
    files.map(|file| (name(file.path()), std::fs::read(file.path()).unwrap())).collect()
}

/// The examples and their changed copies are graded as one class, which shares a compiler.
fn scores_stay_the_same(spec: &Path, folders: &[PathBuf], assignment: Assignment) {
    let lists = folders.iter().filter(|folder| folder.is_dir()).map(|f| f.read_dir().unwrap());
    let mut examples: Vec<PathBuf> = lists.flatten().map(|entry| entry.unwrap().path()).collect();
    examples.sort();
    assert!(!examples.is_empty());

    let (place, mut uploads) = (TempDir::new().unwrap(), BTreeMap::new());
    let id = |number: usize, seed: Option<u64>| match seed {
        Some(seed) => format!("example{number}seed{seed}"),
        None => format!("example{number}plain"),
    };
    for (number, path) in examples.iter().enumerate() {
        let plain = load(path);
        for seed in seeds() {
            let mut rng = ChaCha8Rng::seed_from_u64(seed << 16 | number as u64);
            let changed = with_harmless_changes(&plain, assignment, &mut rng);
            assert_ne!(changed, plain);
            uploads.insert(id(number, Some(seed)), changed);
        }
        uploads.insert(id(number, None), plain);
    }
    for (id, upload) in &uploads {
        for (name, contents) in upload {
            write(place.path().join("class").join(id).join(name), contents);
        }
    }
    let mut grade = whymark();
    grade.current_dir(&place).arg("grade").arg(spec).args([
        "class",
        "--out",
        "results",
        "--no-cache",
    ]);
    run(&mut grade).exits(0);

    let score = |id: &str| {
        let report = read(place.path().join("results/students").join(id).join("report.json"));
        serde_json::from_str::<Value>(&report).unwrap()["score"].as_f64().unwrap()
    };
    let mut differences = Vec::new();
    for (number, path) in examples.iter().enumerate() {
        for changed in seeds().map(|seed| id(number, Some(seed))) {
            let (before, after) = (score(&id(number, None)), score(&changed));
            if before != after {
                let names = uploads[&changed].keys();
                differences
                    .push(format!("{}: {before}, but {changed} {names:?} {after}", path.display()));
            }
        }
    }
    assert!(differences.is_empty(), "in {}:\n{}", place.keep().display(), differences.join("\n"));
}

fn bundled(name: &'static str, kinds: &[&str]) {
    let folders: Vec<PathBuf> =
        kinds.iter().map(|kind| project(&format!("examples/{name}/{kind}"))).collect();
    scores_stay_the_same(
        Path::new(name),
        &folders,
        Assignment { name, names_files: false, ignores_prompts: false },
    );
}

#[test]
fn cave() {
    bundled("cave", &["right", "wrong"]);
}

#[test]
fn cave_maze() {
    bundled("cave-maze", &["wrong"]);
}

#[test]
fn match3() {
    bundled("match3", &["right", "wrong"]);
}

/// A wrong program's score here depends on the colours that it draws.
#[test]
fn match3_random() {
    bundled("match3-random", &["right"]);
}

#[test]
fn instructors_own_assignments() {
    for entry in project("examples/assignments").read_dir().unwrap() {
        let spec = entry.unwrap().path();
        let document: toml::Table = read(spec.join("whymark.toml")).parse().unwrap();
        // These changes are to the very things that a linter grades.
        if document["criteria"].as_array().unwrap().iter().any(|table| table.get("lint").is_some())
        {
            continue;
        }
        let has = |key: &str| document.get("io").is_some_and(|io| io.get(key).is_some());
        let name = document["name"].as_str().unwrap();
        let assignment =
            Assignment { name, names_files: has("overlay"), ignores_prompts: has("prompts") };
        scores_stay_the_same(&spec, &[spec.join("right"), spec.join("wrong")], assignment);
    }
}
