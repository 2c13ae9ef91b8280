//! All three kinds in `verify`, a kit, a bundle, a class and its marks.

use tempfile::TempDir;

use super::{assert_holds, report, whymark_in};
use crate::support::{folder, named, project, read, score, small_binary, write};

/// The example, with one bug of staff's in place of twenty slips, and its wrong work as `class/ada`.
fn assignment() -> TempDir {
    let example = project("examples/assignments/duplicates");
    let text = read(example.join("whymark.toml"))
        .replace("\"test_*.py\" }", "\"test_*.py\", bugs = \"bug.py\" }");
    let right = read(example.join("solution/duplicates.py"));
    let place = folder(&[
        ("whymark.toml", text.replace("score = 67", "score = 56")),
        ("bug.py", right.replace("== 2", "== 3")),
    ]);
    for entry in
        walkdir::WalkDir::new(&example).into_iter().flatten().filter(|it| it.file_type().is_file())
    {
        let path = entry.path().strip_prefix(&example).unwrap();
        let in_class = path
            .strip_prefix("wrong/slow-and-untidy")
            .map(|name| place.path().join("class/ada").join(name));
        for copy in in_class.into_iter().chain([place.path().join(path)]).filter(|it| !it.exists())
        {
            write(copy, read(entry.path()));
        }
    }
    place
}

#[test]
fn a_bundle_grades_alike_and_a_kit_holds_no_solution() {
    let place = assignment();
    let verified = whymark_in(place.path(), "verify .").exits(0).stdout;
    assert_holds(&verified, "full marks");
    assert_holds(&verified, "earns 0 of 100");

    write(place.path().join("binary"), small_binary());
    whymark_in(place.path(), "publish . --for student --binary binary --out kit").exits(0);
    let kit = walkdir::WalkDir::new(place.path().join("kit")).into_iter().flatten();
    let stored = kit.filter(|it| it.file_name() == "solutions.json").map(|it| read(it.path()));
    assert_eq!(Vec::from_iter(stored), [r#"{"bugs":[],"reference":{}}"#]);
    let own = whymark_in(place.path(), "check kit solution --format json").exits(0).json();
    assert_eq!((score(&own), &own["unassessed_points"]), (80.0, &20.into()));
    assert_holds(named(&own, "cases", "Your tests"), "2 tests pass on your own code");
    assert_eq!(score(&report(&place.path().join("kit"), "../class/ada")), 56.0);

    whymark_in(place.path(), "publish . --for gradescope --binary binary --out bundle").exits(0);
    let bundle = TempDir::new().unwrap();
    zip::ZipArchive::new(std::fs::File::open(place.path().join("bundle/autograder.zip")).unwrap())
        .unwrap()
        .extract(&bundle)
        .unwrap();
    let mut files = walkdir::WalkDir::new(&bundle).into_iter().flatten();
    let spec = files.find(|it| it.file_name() == "whymark.toml").unwrap().into_path();
    let graded = |work: &str| {
        score(&report(spec.parent().unwrap(), place.path().join(work).to_str().unwrap()))
    };
    assert_eq!([graded("solution"), graded("class/ada")], [100.0, 56.0]);
}

#[test]
fn a_stored_kit_still_grades() {
    let work = project("examples/assignments/duplicates/wrong/slow-and-untidy");
    let report = report(&project("tests/data/kit-criteria"), work.to_str().unwrap());
    assert_eq!((score(&report), &report["unassessed_points"]), (56.0, &20.into()));
    assert_holds(named(&report, "cases", "Fast enough"), "the reference's");
}

#[test]
fn a_dismissed_finding_stays_dismissed_after_a_regrade_of_changed_code() {
    let place = assignment();
    whymark_in(place.path(), "grade . class --out out").exits(0);
    let rules = || read(place.path().join("out/index.html")).matches("<code>F401</code>").count();
    assert_eq!(rules(), 1);
    let stored = project("tests/data/marks-3");
    for file in walkdir::WalkDir::new(&stored).min_depth(2).into_iter().flatten() {
        write(
            place.path().join("out/marks").join(file.path().strip_prefix(&stored).unwrap()),
            read(file.path()),
        );
    }
    let work = place.path().join("class/ada/duplicates.py");
    write(&work, format!("# By Ada.\n{}", read(&work)));
    whymark_in(place.path(), "regrade out").exits(0);
    let report =
        serde_json::from_str(&read(place.path().join("out/students/ada/report.json"))).unwrap();
    assert_eq!(
        (score(&report), &named(&report, "criteria", "Style")["score"], rules()),
        (58.0, &8.into(), 0)
    );
    assert!(!report.to_string().contains("F401"));
}
