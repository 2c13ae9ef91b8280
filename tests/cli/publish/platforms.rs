//! Each bundle, laid out as its platform lays it out and started by its own entry script.

use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;
use serde_json::Value;

use super::{BROKEN, HANGING, HIDDEN_INPUT, RIGHT, WRONG, assignment, publish, script};
use crate::support::{check, folder, read, run, score, whymark, write};

fn json(path: &Path) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

fn sum(tests: &Value, key: &str) -> f64 {
    tests.as_array().unwrap().iter().map(|test| test[key].as_f64().unwrap()).sum()
}

#[test]
fn gradescope_gives_the_local_score() {
    let ((_files, spec), scratch) = (assignment(), folder::<&str>(&[]));
    let (root, out) = (scratch.path().join("autograder"), scratch.path().join("out"));
    publish(&spec, "gradescope", &out).exits(0);
    fs::create_dir_all(root.join("source")).unwrap();
    run(Command::new("unzip")
        .arg("-q")
        .arg(out.join("autograder.zip"))
        .arg("-d")
        .arg(root.join("source")))
    .exits(0);
    fs::copy(root.join("source/run_autograder"), root.join("run_autograder")).unwrap();
    run(script("bash").arg(root.join("source/setup.sh"))).exits(0);

    let results_file = root.join("results/results.json");
    let submit = |(name, source): (&str, &str)| {
        let _ = fs::remove_dir_all(root.join("submission"));
        write(root.join("submission").join(name), source);
        run(script("bash").args(["-c", "./run_autograder"]).current_dir(&root))
    };
    for program in [RIGHT, WRONG, BROKEN, HANGING] {
        submit(program).exits(0);
        let results = json(&results_file);
        assert_eq!(score(&results), score(&check(&spec, root.join("submission"))), "{program:?}");
        assert_eq!(
            (sum(&results["tests"], "score"), sum(&results["tests"], "max_score")),
            (score(&results), 10.0)
        );
        assert_eq!(results["output_format"], "text");
        assert_eq!(
            (&results["tests"][1]["number"], &results["tests"][1]["visibility"]),
            (&"2".into(), &"after_published".into())
        );
        assert!(!results.to_string().contains(HIDDEN_INPUT));
    }
    submit(("essay.docx", "words")).exits(0);
    assert!(json(&results_file)["output"].as_str().unwrap().contains("essay.docx"));
    submit(("work.zip", "not an archive")).exits(3);
    assert!(!results_file.exists());
}

#[test]
fn classroom50_gives_the_local_score_in_whole_points() {
    let ((_files, spec), bundle) = (assignment(), folder::<&str>(&[]));
    assert!(
        publish(&spec, "classroom50", bundle.path())
            .exits(0)
            .stderr
            .contains("students can read its 1 hidden case")
    );
    let entry = |checkout: &Path| {
        let mut command = script("python3");
        command.envs([
            ("CLASSROOM", "cs1"),
            ("ASSIGNMENT", "lab"),
            ("SUBMISSION_TAG", "submit/1"),
            ("OWNER", "student-a"),
        ]);
        command.envs(
            ["COMMIT_URL", "RELEASE_URL", "REVIEW_URL"].map(|name| (name, "https://example.org/a")),
        );
        run(command.arg(bundle.path().join("autograder.py")).current_dir(checkout))
    };
    let whole_seconds = Regex::new(r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$").unwrap();
    for program in [RIGHT, WRONG, BROKEN, HANGING] {
        let checkout = folder(&[program, ("result.json", "{\"score\": 99}")]);
        let local = score(&check(&spec, checkout.path()));
        entry(checkout.path()).exits(0);
        let result = json(&checkout.path().join("result.json"));
        let mut keys: Vec<&str> = result.as_object().unwrap().keys().map(String::as_str).collect();
        keys.sort_unstable();
        assert_eq!(
            keys.join(" "),
            "assignment assignment_type classroom commit datetime max-score owner release review schema score submission tests"
        );
        assert_eq!(
            (&result["schema"], &result["classroom"], &result["assignment"]),
            (&"classroom50/result/v1".into(), &"cs1".into(), &"lab".into())
        );
        assert!(whole_seconds.is_match(result["datetime"].as_str().unwrap()));
        assert_eq!(
            (result["score"].as_i64(), result["max-score"].as_i64()),
            (Some(local.round() as i64), Some(10))
        );
        assert_eq!(sum(&result["tests"], "score"), local.round());
        for test in result["tests"].as_array().unwrap() {
            assert!(
                test["score"].as_u64().unwrap() <= test["max-score"].as_u64().unwrap()
                    && test["passed"].is_boolean()
            );
        }
        assert!(read(checkout.path().join("release-body.md")).starts_with("## sum: "));
    }

    fs::write(bundle.path().join("whymark.toml"), "not a spec").unwrap();
    let checkout = folder(&[RIGHT, ("result.json", "{\"score\": 99}")]);
    entry(checkout.path()).exits(3);
    assert!(!checkout.path().join("result.json").exists());
}

#[test]
fn a_binary_that_would_not_start_is_refused() {
    let ours = fs::read(env!("CARGO_BIN_EXE_whymark")).unwrap();
    let mut for_arm = ours.clone();
    for_arm[18] = 183;
    let too_new = regex::bytes::Regex::new(r"GLIBC_2\.3\d")
        .unwrap()
        .replace_all(&ours, &b"GLIBC_2.99"[..])
        .into_owned();
    let wrong: [(&[u8], &str); 4] = [
        (b"MZ\x90\0", "not a program for x86-64 Linux"),
        (b"\xCF\xFA\xED\xFE", "not a program for x86-64 Linux"),
        (&for_arm, "not a program for x86-64 Linux"),
        (&too_new, "needs glibc 2.99"),
    ];
    for (bytes, why) in wrong {
        let scratch = folder(&[("binary", bytes)]);
        let arguments =
            ["publish", "cave", "--for", "gradescope", "--out", "out", "--binary", "binary"];
        assert!(
            run(whymark().args(arguments).current_dir(scratch.path()))
                .exits(2)
                .stderr
                .contains(why)
        );
        assert!(!scratch.path().join("out").exists());
    }
}

#[test]
fn a_folder_that_has_files_is_left_alone() {
    let out = folder(&[("mine.txt", "")]);
    assert!(publish("cave", "student", out.path()).exits(2).stderr.contains("not an empty folder"));
}
