//! What a student is told, and what only staff are.

use super::*;
use crate::support::{read, score, whymark};

const SOURCE: &str = "n = int(input())\nprint('big' if n > 10 else 'small')\n";
const VISIBLE: [(&str, &str); 3] = [("3\n", "small\n"), ("10\n", "big\n"), ("50\n", "big\n")];

#[test]
fn the_spec_says_how_much_of_a_fix_a_student_sees() {
    for (table, count, has_diff) in [
        ("", 1, false),
        ("[explain]\nreveal = 'fix'\n", 1, true),
        ("[explain]\nreveal = 'nothing'\n", 0, false),
    ] {
        let spec = spec(&format!("{table}{}", io_cases(&VISIBLE)), &[]);
        let student = report(&spec, "a.py", SOURCE, &["--explain"]);
        assert_eq!(
            (of_kind(&student, "fix").len(), student.to_string().contains(">= 10")),
            (count, has_diff),
            "{table}"
        );
        let staff = report(&spec, "a.py", SOURCE, &["--explain", "--staff"]);
        assert_eq!(of_kind(&staff, "fix")[0]["fix"]["score"], 100);
        assert_eq!([score(&student), score(&staff)], [66.67; 2]);
    }
}

#[test]
fn the_text_report_gives_the_line_and_the_kind_of_slip() {
    let (spec, work) = (spec(&io_cases(&VISIBLE), &[]), folder(&[("a.py", SOURCE)]));
    for format in ["text", "markdown", "html", "github", "junit", "gradescope"] {
        let shown =
            run(check_command(spec.path(), work.path()).args(["--explain", "--format", format]))
                .exits(1)
                .stdout;
        assert!(
            shown.contains("Look at the comparison on line 2")
                && !shown.replace("n = 10", "").contains("= 10"),
            "{shown}"
        );
    }
}

#[test]
fn hidden_cases_shape_nothing_that_a_student_is_told() {
    let hidden = |output: &str| {
        format!(
            "[[criteria]]\nname = 'More'\npoints = 50\nhidden = true\ncases = [{{ name = 'h', input = '10', output = '{output}' }}]\n"
        )
    };
    let passed = io_cases(&[VISIBLE[0], VISIBLE[2]]);
    let only_hidden = spec(&(passed + &hidden("big")), &[]);
    assert_eq!(
        report(&only_hidden, "a.py", SOURCE, &["--explain"])["explanations"],
        serde_json::json!([])
    );
    assert_eq!(
        told(&report(&only_hidden, "a.py", SOURCE, &["--explain", "--staff"]), "fix"),
        ["comparison:2"]
    );

    let [one, other] = ["big", "small"].map(|output| {
        report(&spec(&(io_cases(&VISIBLE) + &hidden(output)), &[]), "a.py", SOURCE, &["--explain"])
            ["explanations"]
            .clone()
    });
    assert_eq!((&one, &one[0]["kind"]), (&other, &"fix".into()));
}

#[test]
fn code_from_the_reference_is_shown_to_staff_alone() {
    let cases = io_cases(&[("3\n", "15\n"), ("10\n", "327\n"), ("7\n", "561\n")]);
    let reference = [("right.py", "value = int(input())\nprint(pow(value, 5, 1009) * 3 % 714)\n")];
    let spec =
        spec(&format!("reference = 'right.py'\n[explain]\nreveal = 'fix'\n{cases}"), &reference);
    let source = "n = int(input())\nprint(n)\n";
    let student = report(&spec, "a.py", source, &["--explain"]);
    assert!(
        told(&student, "fix") == ["statement:2"] && !student.to_string().contains("1009"),
        "{student}"
    );
    assert!(
        report(&spec, "a.py", source, &["--explain", "--staff"])
            .to_string()
            .contains("pow(n, 5, 1009)")
    );
}

#[test]
fn a_kit_searches_for_a_fix_only_if_it_was_published_so() {
    let (spec, out) = (spec(&io_cases(&VISIBLE), &[]), TempDir::new().unwrap());
    for flags in [&["--explain"][..], &[]] {
        let (kit, mut command) = (out.path().join(flags.len().to_string()), whymark());
        run(command
            .arg("publish")
            .arg(spec.path())
            .args(["--for", "student", "--out"])
            .arg(&kit)
            .args(flags))
        .exits(0);
        let script = read(kit.join(".whymark/ci"));
        assert_eq!(
            (script.contains("check --explain "), script.contains("@FLAGS@")),
            (!flags.is_empty(), false)
        );
    }
}
