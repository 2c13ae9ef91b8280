//! `[submission] folder` and `files`.

use super::{RIGHT, SQUARES, TWICE, flags, grade, spec};
use crate::support::{check, check_command, folder, project, run, score};

#[test]
fn the_folder_of_that_name_is_the_work_wherever_it_lies() {
    let spec = spec(&format!("submission.folder = 'proj1'\n{TWICE}"), &[]);
    for path in ["proj1/a.py", "repo-main/work/Proj1/src/a.py"] {
        let report = grade(&spec, &[(path, SQUARES), ("proj2/twice.py", RIGHT), ("README.md", "")]);
        assert_eq!((score(&report), flags(&report)), (25.0, vec![]), "{path}");
    }
    assert_eq!(score(&grade(&spec, &[("proj1/a.py", RIGHT)])), 100.0);
}

#[test]
fn staff_are_asked_about_an_upload_without_the_folder() {
    let spec = spec(&format!("submission.folder = 'proj1'\n{TWICE}"), &[]);
    let report = grade(&spec, &[("a.py", RIGHT)]);
    assert_eq!((score(&report), flags(&report)), (100.0, vec!["folder-missing"]));
    let report = grade(&spec, &[("proj0/a.py", RIGHT), ("proj2/a.py", RIGHT)]);
    assert_eq!((score(&report), flags(&report)), (0.0, vec!["folder-missing"]));
    assert!(report["build_error"]["message"].as_str().unwrap().contains("folder named proj1"));
}

#[test]
fn only_the_named_files_are_taken_and_the_starter_supplies_the_rest() {
    let main = "from maths.twice import twice\nprint(twice(int(input())))";
    let rule = "[[criteria]]\nname = 'Quiet'\npoints = 10\nsource.forbid.names = ['print']";
    let spec = spec(
        &format!("starter = 'starter'\nsubmission.files = ['maths/*.py']\n{TWICE}{rule}"),
        &[("starter/main.py", main), ("starter/maths/twice.py", "def twice(n): pass")],
    );
    let (right, wrong) = ("def twice(n): return 2 * n", "def twice(n): return n * n");
    assert_eq!(score(&grade(&spec, &[("maths/twice.py", right), ("main.py", "oops(")])), 110.0);
    assert_eq!(score(&grade(&spec, &[("twice.py", right)])), 110.0);
    assert_eq!(
        score(&grade(
            &spec,
            &[("hw/maths/twice.py", wrong), ("hw/main.py", RIGHT), ("notes.txt", "")]
        )),
        35.0
    );
}

#[test]
fn a_bad_folder_or_glob_is_the_authors_error() {
    for (table, words) in
        [("folder = '../a'", "not the name of a folder"), ("files = ['a[']", "not a glob")]
    {
        let (spec, work) =
            (spec(&format!("submission.{table}\n{TWICE}"), &[]), folder(&[("a.py", RIGHT)]));
        let said = run(&mut check_command(spec.path(), work.path())).exits(2).stderr;
        assert!(said.contains(words) && said.contains("whymark.toml:3"), "{said}");
    }
}

#[test]
fn the_stored_spec_with_a_submission_table_grades_as_it_did() {
    let sample = project("tests/data/submission-1");
    let report = check(sample.join("spec"), sample.join("repository"));
    assert_eq!((score(&report), &report["max_score"]), (12.0, &10.into()));
}
