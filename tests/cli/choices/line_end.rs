//! Inputs that were saved without a last line end.

use tempfile::TempDir;

use super::{decisions, flags, grade, spec};
use crate::support::score;

const COUNTS_ALL: &str = "import sys\nprint(len(sys.stdin.read()))\n";
const COUNTS_TO_LINE_END: &str = "import sys\nprint(sys.stdin.read().index('\\n'))\n";

fn lengths(top: &str, reference: &str) -> TempDir {
    let text = format!("{top}\n[[criteria]]\nname = 'All'\npoints = 100\ncases = '*.in'");
    let cases = [
        ("a.in", "abc"),
        ("a.out", "3"),
        ("b.in", "hello"),
        ("b.out", "5"),
        ("c.in", "x"),
        ("c.out", "1"),
    ];
    spec(&text, &[&cases[..], &[("reference.py", reference)]].concat())
}

#[test]
fn a_program_gets_the_form_that_it_does_better_on() {
    for top in ["", "io.prompts = 'ignore'"] {
        let spec = lengths(top, "");
        let report = grade(&spec, &[("a.py", COUNTS_ALL)]);
        assert_eq!((score(&report), decisions(&report)), (100.0, vec![("line-end", "as saved")]));
        let report = grade(&spec, &[("a.py", COUNTS_TO_LINE_END)]);
        assert_eq!((score(&report), decisions(&report)), (100.0, vec![]));
    }
}

#[test]
fn a_case_that_passes_with_the_line_end_is_never_given_up() {
    let program = "import sys\ntext = sys.stdin.read()\nprint(len(text) - text.startswith('x'))";
    let report = grade(&lengths("", ""), &[("a.py", program)]);
    assert_eq!((score(&report), flags(&report)), (33.33, vec!["line-end"]));
}

#[test]
fn an_input_that_is_typed_in_the_spec_always_has_its_line_end() {
    let spec = spec(
        "[[criteria]]\nname = 'All'\npoints = 100\ncases = [{ input = 'abc', output = '3' }]",
        &[],
    );
    assert_eq!(score(&grade(&spec, &[("a.py", COUNTS_ALL)])), 0.0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_class_is_graded_only_if_the_reference_gives_the_stored_answers_in_one_of_the_forms() {
    use crate::support::{folder, read, run, whymark};

    let class = folder(&[("work/ann/a.py", COUNTS_ALL)]);
    let grade = |reference: &str, out: &str| {
        let spec = lengths("reference = 'reference.py'", reference);
        run(whymark()
            .current_dir(&class)
            .arg("grade")
            .arg(spec.path())
            .args(["work", "--out", out]))
    };
    grade(COUNTS_ALL, "sound").exits(0);
    assert!(read(class.path().join("sound/grades.csv")).contains("ann,100"));

    let said = grade("print(3)", "unsound").exits(3).stderr;
    assert!(
        said.contains("reference solution failed on b") && said.contains("nobody is graded"),
        "{said}"
    );
    assert!(!class.path().join("unsound/grades.csv").exists());
}
