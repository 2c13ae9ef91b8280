//! What the text report looks like, and what may never be in it.

use std::path::Path;

use super::edited;
use crate::support::{check_command, folder, named, project, read, run, whymark};

/// The report without its first two lines, which name this machine's toolchain and confinement.
fn body(spec: &str, example: &str, flags: &[&str]) -> String {
    let mut command = check_command(spec, ".");
    let ran = run(command
        .args(flags)
        .current_dir(project("examples").join(spec).join("wrong").join(example)))
    .exits(1);
    ran.stdout.lines().skip(3).map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_named_mistake_comes_with_one_picture() {
    insta::assert_snapshot!(body("cave", "reversed", &[]));
}

#[test]
fn an_unnamed_failure_shows_where_it_first_goes_wrong() {
    insta::assert_snapshot!(body("cave", "west-written-as-north", &[]));
}

#[test]
fn a_difference_that_cannot_be_seen_is_spelt_out() {
    insta::assert_snapshot!(body("cave", "joined-rows", &[]));
}

#[test]
fn only_opens_a_case_in_full() {
    insta::assert_snapshot!(body("cave", "marks-with-rock", &["--only", "example"]));
}

#[test]
fn a_failing_report_fits_two_screens() {
    for example in ["capitals-reversed-no-bounds", "null-in-front", "one-digit-sizes"] {
        let report = body("cave", example, &[]);
        assert!(report.lines().count() <= 60, "{report}");
    }
}

#[test]
fn control_bytes_reach_no_format() {
    let source = edited(
        "python/explorer.py",
        &[(
            "print(\"Path:\", path)",
            r"sys.stdout.flush(); sys.stdout.buffer.write(b'ww\xff\0\x0b\x0c\x1b[2J')",
        )],
    );
    let work = folder(&[("main.py", source)]);
    for format in ["text", "json", "html"] {
        let ran =
            run(check_command("cave", work.path()).args(["--only", "example", "--format", format]))
                .exits(1);
        assert!(!ran.stdout.contains(|c: char| c.is_control() && c != '\n'), "{format}");
        assert!(ran.stdout.contains("xFF"), "{format}: {}", ran.stdout);
    }
}

#[test]
fn a_big_failure_is_cut_and_its_input_can_be_had() {
    let work = folder(&[(
        "main.py",
        "import sys\nrows = sys.stdin.read().split()[2:]\nprint('\\n'.join(rows * 2), '\\nees')",
    )]);
    let spec = folder(&[("whymark.toml", big_spec(false))]);
    let ran = run(check_command(spec.path(), work.path()).args(["--format", "json"])).exits(1);
    let findings = &named(&ran.json(), "cases", "generated-corridor-70-1")["findings"].clone();
    assert!(
        findings[0]["message"].as_str().unwrap().starts_with("Cut down to a smaller input"),
        "{findings}"
    );
    let input =
        run(whymark().arg("show").arg(spec.path()).args(["--case", "generated-corridor-70-1"]))
            .exits(0)
            .stdout;
    let rows = findings[1]["evidence"][0]["pictures"][0]["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row.as_str().unwrap());
    assert!(input.lines().skip(1).eq(rows));
}

fn big_spec(hidden: bool) -> String {
    format!(
        "format = 1\nname = 'big'\nrules = 'cave'\ncontract = 'program'\nseed = 'x'\n\
         [[criteria]]\nname = 'Path'\npoints = 2\nchecks = 'path'\nhidden = {hidden}\ngenerate = {{ count = 3, size = 70 }}\n"
    )
}

#[test]
fn hidden_cases_show_only_verdicts_and_points() {
    let work = folder(&[(
        "main.py",
        "import sys\ncave = sys.stdin.read()\nprint(cave)\nint('SE' + 'EN' + cave)",
    )]);
    let spec = folder(&[("whymark.toml", big_spec(true))]);
    let page = |name: &str| spec.path().join(name);
    let report = |flags: &[&str], html: &Path| {
        let mut command = check_command(spec.path(), work.path());
        command
            .args(flags)
            .arg(format!("--report=html={}", html.display()))
            .arg(format!("--report=json={}", page("r.json").display()));
        run(&mut command).exits(1).stdout + &read(html) + &read(page("r.json"))
    };
    let for_student = report(&[], &page("student.html"));
    assert!(for_student.contains("Hidden cases (crashed)"));
    assert!(
        !for_student.contains("SEEN")
            && !for_student.contains("RRRR")
            && !for_student.contains("ValueError")
    );
    assert!(report(&["--staff"], &page("staff.html")).contains("SEEN"));
}
