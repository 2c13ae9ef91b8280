//! Each bundle, laid out as its platform lays it out and started by its own entry script.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;
use serde_json::{Value, json};

use super::{BROKEN, HANGING, HIDDEN_INPUT, RIGHT, WRONG, assignment, publish, script};
use crate::support::{Ran, check, folder, read, run, score, whymark, write};

fn json(path: &Path) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

fn sum(tests: &Value, key: &str) -> f64 {
    tests.as_array().unwrap().iter().map(|test| test[key].as_f64().unwrap()).sum()
}

/// Builds Gradescope's image in `scratch` from a bundle with these flags, and returns its folder.
fn gradescope_image(spec: &Path, flags: &[&str], scratch: &Path) -> PathBuf {
    let (root, out) = (scratch.join("autograder"), scratch.join("out"));
    let target = ["--for", "gradescope", "--out"];
    run(whymark().arg("publish").arg(spec).args(target).arg(&out).args(flags)).exits(0);
    fs::create_dir_all(root.join("source")).unwrap();
    run(Command::new("unzip")
        .arg("-q")
        .arg(out.join("autograder.zip"))
        .arg("-d")
        .arg(root.join("source")))
    .exits(0);
    fs::copy(root.join("source/run_autograder"), root.join("run_autograder")).unwrap();
    run(script("bash").arg(root.join("source/setup.sh"))).exits(0);
    root
}

fn submit_to(root: &Path, (name, source): (&str, &str)) -> Ran {
    let _ = fs::remove_dir_all(root.join("submission"));
    write(root.join("submission").join(name), source);
    run(script("bash").args(["-c", "./run_autograder"]).current_dir(root))
}

#[test]
fn beyond_gradescopes_limit_the_earlier_result_stands() {
    let ((_files, spec), scratch) = (assignment(), folder::<&str>(&[]));
    let root = gradescope_image(&spec, &["--submission-limit", "2/24h"], scratch.path());
    let mut previous: Vec<Value> = Vec::new();
    let mut submit = |time: &str, program| {
        let time = format!("2026-03-{time}:30.365935-07:00");
        let metadata = json!({"created_at": time, "previous_submissions": previous});
        write(root.join("submission_metadata.json"), metadata.to_string());
        submit_to(&root, program).exits(0);
        let results = json(&root.join("results/results.json"));
        previous.iter_mut().for_each(|older| older["results"] = Value::Null);
        previous
            .push(json!({"submission_time": time, "score": results["score"], "results": results}));
        (score(&results), results["output"].as_str().unwrap().to_owned())
    };
    assert!(submit("02T10:00", BROKEN).1.contains("2 submissions in 24h. You have 1 left."));
    let (standing, _) = submit("02T12:00", WRONG);
    for time in ["02T13:00", "03T09:59"] {
        let (score, output) = submit(time, RIGHT);
        assert!(score == standing && standing < 10.0, "{score}");
        assert!(output.starts_with("This submission does not count"), "{output}");
        assert_eq!(output.matches("next one counts from 2026-03-03 10:01 (UTC-07)").count(), 1);
    }
    assert_eq!(submit("03T10:01", RIGHT).0, 10.0);
    assert_eq!(submit("03T10:02", BROKEN).0, 10.0);

    let bundled = root.join("source/spec/inner/whymark.toml");
    write(&bundled, read(&bundled).replace("points = 8", "points = 9"));
    assert_eq!(submit("03T10:03", RIGHT).0, 11.0);
    write(root.join("submission_metadata.json"), "{}");
    assert!(submit_to(&root, RIGHT).exits(0).stderr.contains("submissions are not limited"));
    assert_eq!(score(&json(&root.join("results/results.json"))), 11.0);

    let kit = ["publish", "cave", "--for", "student", "--out", "kit", "--submission-limit", "2/1d"];
    let refused = run(whymark().args(kit).current_dir(scratch.path())).exits(2);
    assert!(refused.stderr.contains("only a Gradescope bundle"));
}

#[test]
fn gradescope_gives_the_local_score() {
    let ((_files, spec), scratch) = (assignment(), folder::<&str>(&[]));
    let root = gradescope_image(&spec, &[], scratch.path());
    let results_file = root.join("results/results.json");
    let submit = |program| submit_to(&root, program);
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
fn a_public_bundle_has_no_hidden_case_and_right_work_loses_nothing() {
    let ((_files, spec), bundle, work) = (assignment(), folder::<&str>(&[]), folder(&[RIGHT]));
    publish(&spec, "classroom50", bundle.path()).exits(0);
    for entry in walkdir::WalkDir::new(bundle.path()).into_iter().flatten() {
        let text =
            String::from_utf8_lossy(&fs::read(entry.path()).unwrap_or_default()).into_owned();
        assert!(!text.contains(HIDDEN_INPUT), "{entry:?}");
    }
    run(script("python3").arg(bundle.path().join("autograder.py")).current_dir(work.path()))
        .exits(0);
    let result = json(&work.path().join("result.json"));
    assert_eq!(result["score"], result["max-score"]);
    assert!((1..10).contains(&result["score"].as_i64().unwrap()), "{result}");
}

#[test]
fn classroom50_gives_the_local_score_in_whole_points() {
    let ((_files, spec), bundle) = (assignment(), folder::<&str>(&[]));
    assert!(
        publish(&spec, "classroom50 --include-hidden", bundle.path())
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
