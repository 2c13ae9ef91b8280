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
    run(Command::new(crate::support::PYTHON)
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
        (("type: interactive", ("notes", "")), "an interactive problem without a validator"),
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

#[test]
fn a_package_with_samples_only_is_imported_with_a_warning() {
    let place = package("limits: {time_limit: 1}", &[]);
    std::fs::remove_dir_all(place.path().join("package/data/secret")).unwrap();
    assert_says(&in_folder(&place, "new spec --from package").exits(0).stderr, "no secret tests");
    assert_eq!([ADDS, "print(0)"].map(|program| score(&report(&place, program))), [100.0, 0.0]);
}

#[test]
fn without_a_time_limit_or_an_accepted_submission_the_default_is_noted() {
    let place = package("", &[("submissions/accepted/adds.py", "print(0)")]);
    assert_says(&in_folder(&place, "new spec --from package").exits(0).stderr, "so it is 2 s");
    let place = imported("", &[(".timelimit", "3\n")]);
    assert_says(&read(place.path().join("spec/whymark.toml")), "time = \"3s\"");
}

#[test]
fn shared_tests_variants_of_constants_and_stated_verdicts_verify() {
    let files = [
        ("data/secret/again/1.in", "5 6\n"),
        ("data/secret/again/1.ans", "11\n"),
        (
            "output_validator/v.py",
            "import sys\nsame = sys.stdin.buffer.read() == open(sys.argv[2], 'rb').read()\n\
             sys.exit({{CODE}} if same else {{CODE.NO}})",
        ),
        ("submissions/accepted/signs.py", DROPS_SIGNS),
        ("submissions/other/adds.py", ADDS),
        (
            "submissions/submissions.yaml",
            "accepted/s*.{py,c}: {permitted: [WA]}\nother: {permitted: [AC]}",
        ),
    ];
    let problem = "problem_format_version: 2025-09\nconstants: {CODE: {value: 42, NO: '43'}}";
    let shown = in_folder(imported(problem, &files), "verify spec").exits(0).stdout;
    assert_says(&shown, "accepted/signs.py 0 of 100, wrong");
    assert_says(&shown, "other/adds.py 100 of 100");
}

#[test]
fn programs_get_the_saved_bytes_of_a_packages_inputs() {
    let files = [("data/sample/2.in", "4 4"), ("data/sample/2.ans", "8")];
    let strict = format!(
        "import sys\ntext = sys.stdin.read()\nassert text != '4 4\\n'\n{}",
        ADDS.replace("input()", "text")
    );
    assert_eq!(score(&report(&imported("limits: {time_limit: 1}", &files), &strict)), 100.0);
}

#[cfg(unix)]
mod links {
    use super::*;

    fn linked(links: &[(&str, &str)]) -> TempDir {
        let place =
            package("limits: {time_limit: 1}", &[("extra/1.in", "1 1"), ("extra/1.ans", "3")]);
        write(place.path().join("shared.py"), ADDS);
        write(place.path().join("private"), "a secret");
        for (link, target) in links {
            let link = place.path().join("package").join(link);
            std::fs::create_dir_all(link.parent().unwrap()).unwrap();
            std::os::unix::fs::symlink(target, link).unwrap();
        }
        place
    }

    #[test]
    fn a_linked_folder_of_tests_counts_and_an_unused_link_does_not_matter() {
        let place = linked(&[
            ("data/secret/more", "../../extra"),
            ("input_validators/v.h", "../../nowhere.h"),
            ("data/sample/1.png", "nowhere.png"),
        ]);
        run(Command::new("tar").args(["cf", "package.tar", "package"]).current_dir(&place))
            .exits(0);
        for from in ["package", "package.tar"] {
            let _ = std::fs::remove_dir_all(place.path().join("spec"));
            in_folder(&place, &format!("new spec --from {from}")).exits(0);
            assert_eq!(verdict(&report(&place, ADDS), "more/1"), "wrong", "{from}");
        }
    }

    #[test]
    fn only_source_and_tests_are_copied_from_outside() {
        let place = linked(&[("submissions/accepted/shared.py", "../../../shared.py")]);
        let notes = in_folder(&place, "new spec --from package").exits(0).stderr;
        assert_says(&notes, "where their links lead: submissions/accepted/shared.py");
        for link in [
            ("data/sample/9.in", "../../../private"),
            ("data/secret/up", "../../.."),
            ("data/secret/loop", ".."),
        ] {
            let refusal = in_folder(linked(&[link]), "new spec --from package").exits(2).stderr;
            assert_says(&refusal, &format!("{} is a link", link.0));
        }
    }
}
