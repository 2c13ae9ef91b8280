//! `run` cases.

use super::*;
use crate::support::{run, small_binary, whymark, write};

const OVERLAY: Files = &[("overlay/Makefile", MAKEFILE), ("overlay/main.c", MAIN)];
const CASES: &str = r#"cases = [
  { name = "two", run = "./twice 2", output = "4" },
  { name = "piped", run = "./twice 5 2>/dev/null | cat", output = "10" },
  { name = "target", run = "make test" },
  { name = "written", run = "./twice \"$(cat)\" > a.txt", input = "7", written = { "a.txt" = "14" } },
]"#;

fn made() -> TempDir {
    spec("submission.build = \"make\"\nio.overlay = \"overlay\"", CASES, OVERLAY)
}

#[test]
fn a_command_is_judged_by_its_exit_code_and_its_answers() {
    assert_scores(100.0, &made(), &[("num.c", RIGHT)]);
    let report = assert_scores(25.0, &made(), &[("num.c", WRONG)]);
    let (verdict, message, _) = failure(&report, "target");
    assert_eq!(
        (&*verdict, &*message),
        ("wrong", "The command ended with exit code 2 instead of 0.")
    );
}

#[test]
fn a_crash_has_its_line_beneath_a_pipe_or_make() {
    let report = assert_scores(25.0, &made(), &[("README", ""), ("lab/num.c", CRASHES)]);
    for case in ["piped", "target", "written"] {
        let (verdict, message, place) = failure(&report, case);
        assert_eq!((&*verdict, &*place), ("crashed", "lab/num.c:3"), "{case}");
        assert!(message.contains("segmentation fault"), "{message}");
    }
}

#[test]
fn work_that_ends_the_test_program_is_flagged_and_an_exit_that_is_not_reached_is_not() {
    let cases = r#"cases = [{ name = "units", run = "./twice 3" }]"#;
    let spec = spec("submission.build = \"make\"\nio.overlay = \"overlay\"", cases, OVERLAY);
    let notes = |limit: u32| {
        let code = format!(
            "#include <stdlib.h>\nint twice(int n) {{ if (n > {limit}) exit(0); return 2 * n; }}"
        );
        assert_scores(100.0, &spec, &[("num.c", &code)])["notes"].to_string()
    };
    assert!(notes(2).contains("as at num.c:2, and passes units only by that"));
    assert!(!notes(9).contains("early-exit"));
}

#[test]
fn a_crash_that_the_command_expects_passes() {
    let cases = r#"cases = [{ run = "./twice 3", exit_code = 139 }, { run = "! ./twice 3" }]"#;
    let spec = spec("submission.build = \"make\"\nio.overlay = \"overlay\"", cases, OVERLAY);
    assert_scores(100.0, &spec, &[("num.c", CRASHES)]);
}

#[test]
fn a_submitted_file_cannot_stand_for_a_target_or_the_makefile() {
    let spec = spec("io.overlay = \"overlay\"", "cases = [{ run = \"make test\" }]", OVERLAY);
    assert_scores(100.0, &spec, &[("num.c", RIGHT)]);
    for other in [
        ("test", ""),
        ("twice", "#!/bin/sh\necho 8\n"),
        ("GNUmakefile", "test:\n"),
        ("makefile", "test:\n"),
    ] {
        assert_scores(0.0, &spec, &[("num.c", WRONG), other]);
    }
}

#[test]
fn a_compile_error_inside_a_command_is_one() {
    let spec = spec(
        "io.overlay = \"overlay\"",
        "cases = [{ name = \"a\", run = \"make test\" }]",
        OVERLAY,
    );
    let report = assert_scores(0.0, &spec, &[("num.c", "\nint twice(int n) { return 2 * n }\n")]);
    let (verdict, _, place) = failure(&report, "a");
    assert_eq!((&*verdict, &*place), ("build-failed", "num.c:2"));
}

#[test]
fn the_folder_is_found_by_trial() {
    let work = [("a/num.c", WRONG), ("b/num.c", RIGHT), ("notes.txt", "")];
    let report = assert_scores(100.0, &made(), &work);
    assert_eq!(report["entry"], "b/num.c");
}

#[test]
fn a_script_may_be_saved_on_windows() {
    let spec = spec(
        "",
        r#"cases = [{ run = "./greet.sh Al", output = "Hi Al", compare = "contains" }]"#,
        &[],
    );
    assert_scores(
        100.0,
        &spec,
        &[("greet.sh", "\u{feff}#!/bin/sh\r\nname=$1\r\necho \"Hi $name!\"\r\n")],
    );
    assert_scores(0.0, &spec, &[("greet.sh", "#!/bin/sh\necho Hi\n")]);
}

#[test]
fn a_command_is_held_to_its_limits_and_cannot_read_the_spec() {
    let cases = r#"cases = [{ name = "a", run = "sh main.sh", output = "" }]"#;
    let spec = spec("limits.time = \"100ms\"", cases, &[]);
    let report = assert_scores(0.0, &spec, &[("main.sh", "while :; do :; done")]);
    assert_eq!(failure(&report, "a").0, "timeout");
    let reads = format!("cat {}/whymark.toml 2>/dev/null; true", spec.path().display());
    assert_scores(100.0, &spec, &[("main.sh", &reads)]);
}

#[test]
fn a_missing_tool_leaves_the_work_ungraded() {
    let cases = r#"cases = [{ run = "cd . && true" }, { run = "no-such-tool a.txt" }]"#;
    let report =
        crate::support::check(spec("", cases, &[]).path(), folder(&[("a.txt", "")]).path());
    assert!(report["score"].is_null());
    assert!(report["fault"].as_str().unwrap().contains("`no-such-tool`"), "{report:#}");
}

#[test]
fn a_kit_gives_the_same_points_without_the_hidden_commands() {
    let cases = r#"cases = [
      { run = "./twice 2; echo no >&2", output = "4", errors = "no" },
      { run = "./twice 31337", output = "62674", hidden = true },
    ]
    limits.time = "5s""#;
    let top = "reference = \"solution\"\nsubmission.build = \"make\"\nio.overlay = \"overlay\"";
    let spec = spec(top, cases, &[OVERLAY, &[("solution/num.c", RIGHT)]].concat());
    run(whymark().arg("verify").arg(spec.path())).exits(0);
    let out = TempDir::new().unwrap();
    write(out.path().join("small"), small_binary());
    let kit = out.path().join("kit");
    run(whymark()
        .arg("publish")
        .arg(spec.path())
        .args(["--for", "student", "--out"])
        .arg(&kit)
        .arg("--binary")
        .arg(out.path().join("small")))
    .exits(0);
    for file in
        walkdir::WalkDir::new(&kit).into_iter().flatten().filter(|file| file.file_type().is_file())
    {
        let saved = std::fs::read(file.path()).unwrap();
        assert!(!String::from_utf8_lossy(&saved).contains("31337"), "{file:?}");
    }
    for (code, expected) in [(RIGHT, 50.0), ("int twice(int n) { return 0; }", 0.0)] {
        write(kit.join("num.c"), code);
        let report = run(whymark().current_dir(&kit).args(["check", "--format", "json"])).json();
        assert_eq!(score(&report), expected, "{report:#}");
    }
}
