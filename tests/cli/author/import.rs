//! `whymark new --from` a problem package.

use std::process::Command;

use super::*;
use crate::support::{read, score};

const TESTS: [(&str, &str); 8] = [
    ("data/sample/1.in", "1 2\n"),
    ("data/sample/1.ans", "3\n"),
    ("data/secret/plus/1.in", "5 6\n"),
    ("data/secret/plus/1.ans", "11\n"),
    ("data/secret/signs/1.in", "-5 6\n"),
    ("data/secret/signs/1.ans", "1\n"),
    ("data/secret/signs/2.in", "0 6\n"),
    ("data/secret/signs/2.ans", "6\n"),
];

fn package(problem: &str, files: &[(&str, &str)]) -> TempDir {
    let place = folder(&[
        ("package/problem.yaml", problem),
        ("package/submissions/accepted/adds.py", ADDS),
    ]);
    for (name, contents) in TESTS.iter().chain(files) {
        write(place.path().join("package").join(name), contents);
    }
    place
}

fn imported(problem: &str, files: &[(&str, &str)]) -> TempDir {
    let place = package(problem, files);
    in_folder(&place, "new spec --from package").exits(0);
    place
}

#[test]
fn a_zipped_pass_fail_problem_keeps_its_limits_flags_and_submissions() {
    let files = [
        ("submissions/wrong_answer/signs/main.py", DROPS_SIGNS),
        ("submissions/run_time_error/fails.py", "exit(1)"),
        ("submissions/accepted/adds.hs", ""),
        ("problem_statement/problem.en.tex", "Add them."),
    ];
    let place = package(
        "name: Sums\nvalidator_flags: float_tolerance 1e-3\nlimits:\n  memory: 300\nsurprise: 1",
        &files,
    );
    run(Command::new("python3")
        .args(["-m", "zipfile", "-c", "sums.kpp", "package"])
        .current_dir(&place))
    .exits(0);
    let notes = in_folder(&place, "new spec --from sums.kpp").exits(0).stderr;
    assert_says(&notes, "accepted/adds.hs");
    assert_says(&notes, "`surprise`");
    assert_says(&read(place.path().join("spec/whymark.toml")), "time = \"1s\" memory = \"300MiB\"");
    assert_says(
        &in_folder(&place, "verify spec").exits(0).stdout,
        "wrong_answer/signs 0 of 100, wrong",
    );
    assert_eq!(score(&report(&place, &ADDS.replace("print(", "print('\\n', 0.0001 + "))), 100.0);
    assert_eq!(in_folder(&place, "show spec").stdout, "Add them.");
}

#[test]
fn legacy_groups_score_as_their_grader_would() {
    let groups = [
        ("data/testdata.yaml", "grader_flags: ignore_sample\non_reject: continue"),
        ("data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted"),
        ("data/secret/plus/testdata.yaml", "accept_score: 30\ngrader_flags: min"),
    ];
    for (signs, earned) in [
        ("accept_score: 70\ngrader_flags: min", 30.0),
        ("accept_score: 35\ngrader_flags: sum always_accept", 65.0),
    ] {
        let place = imported(
            "type: scoring",
            &[&groups[..], &[("data/secret/signs/testdata.yaml", signs)]].concat(),
        );
        let report = report(&place, DROPS_SIGNS);
        assert_eq!((score(&report), &report["max_score"]), (earned, &100.into()));
    }
}

#[test]
fn later_groups_keep_requirements_arguments_and_a_validators_scores() {
    let validator = "import sys\nright = input() == open(sys.argv[2]).read().strip()\n\
        if not right and sys.argv[4:] != ['lenient']:\n    sys.exit(43)\n\
        if not right:\n    open(sys.argv[3] + 'score.txt', 'w').write('{{few}}')\nsys.exit(42)\n";
    let files = [
        ("output_validator/validate.py", validator),
        ("data/secret/plus/test_group.yaml", "max_score: 40\nargs: [--plus]"),
        (
            "data/secret/signs/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/plus\noutput_validator_args: [lenient]",
        ),
    ];
    let place = imported(
        "problem_format_version: 2025-09\ntype: [scoring]\nlimits: {time_limit: 1.5}\nconstants: {few: 3}",
        &files,
    );
    assert_says(&read(place.path().join("spec/whymark.toml")), "time = \"1.5s\"");
    assert_eq!(score(&report(&place, DROPS_SIGNS)), 73.0);
    assert_eq!(
        score(&report(&place, &format!("import sys\nassert not sys.argv[1:]\n{ADDS}"))),
        0.0
    );
}

#[test]
fn what_cannot_be_carried_over_is_refused_by_name() {
    let scoring = |flags| ("type: scoring", ("data/secret/testdata.yaml", flags));
    let refusals = [
        (("validation: custom interactive", ("notes", "")), "an interactive problem"),
        (("type: [pass-fail, multi-pass]", ("notes", "")), "a multi-pass problem"),
        (("validator_flags: fuzzy", ("notes", "")), "the validator flag `fuzzy`"),
        (("validation: custom", ("output_validators/v/run", "")), "`run` script"),
        (("name: [", ("notes", "")), "problem.yaml:"),
        (("a: &a [1]\nb: *a", ("notes", "")), "aliases"),
        (("", ("data/secret/lone.in", "")), "no .ans file"),
        (scoring("grading: custom"), "a custom grader"),
        (scoring("grader_flags: always_accept"), "stops at the first failure"),
    ];
    for ((problem, file), named) in refusals {
        let place = package(problem, &[file]);
        assert_says(&in_folder(&place, "new spec --from package").exits(2).stderr, named);
        assert!(!place.path().join("spec").exists());
    }
}
