use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::{BROKEN, HIDDEN_INPUT, RIGHT, WRONG, assignment};
use crate::support::{Ran, check_command, folder, read, run};

const HOSTILE: (&str, &str) = (
    "sum.py",
    r#"text = "::error::forged\n  ::set-output name=a::b\nx ##[error]forged ```\n````\n]]></failure><b>&\0\x1b[2J</details>\n"
print(text)
raise ValueError(text)
"#,
);

fn checked(
    program: (&str, &str),
    flags: &[&str],
    prepare: impl Fn(&mut Command, &Path),
) -> (Ran, tempfile::TempDir) {
    let ((_files, spec), work) =
        (assignment(), folder(&[(&*format!("lab/one/{}", program.0), program.1)]));
    let mut command = check_command(spec, "lab");
    prepare(
        command.args(flags).current_dir(work.path()).env_remove("GITHUB_WORKSPACE"),
        work.path(),
    );
    (run(&mut command), work)
}

fn printed(program: (&str, &str), format: &str) -> String {
    checked(program, &["--format", format], |_, _| {}).0.stdout
}

/// What Python's own XML parser reads: each case's outcome and text, and the suite's properties.
fn read_back(xml: &str) -> Value {
    let reader = "import json, sys, xml.etree.ElementTree as x
suite = x.parse(sys.argv[1]).find('testsuite')
cases = {c.get('name'): [[part.tag, part.text] for part in c] for c in suite.iter('testcase')}
print(json.dumps({'counts': suite.attrib, 'cases': cases, **{p.get('name'): p.get('value') for p in suite.iter('property')}}))";
    let file = folder(&[("report.xml", xml)]);
    run(Command::new("python3").args(["-c", reader]).arg(file.path().join("report.xml")))
        .exits(0)
        .json()
}

#[test]
fn junit_is_read_back_by_another_parser() {
    let read = read_back(&printed(WRONG, "junit"));
    assert_eq!(
        (&read["counts"]["tests"], &read["counts"]["failures"], &read["score"]),
        (&"4".into(), &"2".into(), &"1.33".into())
    );
    assert_eq!(read["cases"]["small-1"], serde_json::json!([]));
    assert!(read["cases"]["small-3"][0][1].as_str().unwrap().contains("-1 2"));
    assert_eq!(
        read["cases"]["large"],
        serde_json::json!([["failure", "wrong (a hidden case): 0 of 8 points\n"]])
    );
    assert!(
        read_back(&printed(HOSTILE, "junit"))["cases"]["small-1"][0][1]
            .as_str()
            .unwrap()
            .contains("ValueError")
    );
}

#[test]
fn several_formats_come_from_one_run_and_agree() {
    let formats = ["json", "junit", "markdown", "gradescope", "classroom50", "text"];
    let flags = formats.map(|format| format!("--report={format}={format}.out"));
    let (ran, work) = checked(RIGHT, &flags.each_ref().map(String::as_str), |_, _| {});
    ran.exits(0);
    let [json, junit, markdown, gradescope, classroom50, text] =
        formats.map(|format| read(work.path().join(format!("{format}.out"))));
    for (record, list) in [(json, "criteria"), (gradescope, "tests"), (classroom50, "tests")] {
        assert_eq!(serde_json::from_str::<Value>(&record).unwrap()[list][0]["score"], 2);
    }
    assert_eq!(read_back(&junit)["score: Small"], "2");
    assert!(markdown.contains("| ok | Small | 2 / 2 |") && text.contains("2 / 2"));
}

#[test]
fn a_student_cannot_issue_a_workflow_command() {
    for format in ["github", "text", "json", "junit", "markdown"] {
        let log = checked(HOSTILE, &["--format", format, "--only", "small-1"], |_, _| {}).0.stdout;
        assert!(log.contains("forged") && !log.contains("##["), "{format}: {log}");
        for command in log.lines().filter(|line| line.trim_start().starts_with("::")) {
            assert!(
                command.starts_with("::error file=lab/one/sum.py,")
                    || command.starts_with("::notice title=Score::"),
                "{command}"
            );
        }
    }
}

#[test]
fn a_student_cannot_leave_a_markdown_fence() {
    let page = printed(("sum.py", &HOSTILE.1.replace("raise ValueError(text)", "")), "markdown");
    let mut fence: Option<&str> = None;
    for line in page.lines() {
        match fence {
            Some(open) if line.trim().starts_with(open) => fence = None,
            None if line.starts_with("```") => fence = line.strip_suffix("text"),
            None => assert!(!line.contains("forged") && !line.contains("<b>"), "{line}"),
            Some(_) => {}
        }
    }
    assert!(fence.is_none() && page.contains("<b>"), "{page}");
}

#[test]
fn github_annotates_the_line_and_adds_to_the_summary() {
    let (ran, work) = checked(BROKEN, &["--format", "github"], |command, work| {
        std::fs::write(work.join("summary.md"), "earlier\n").unwrap();
        command.env("GITHUB_STEP_SUMMARY", work.join("summary.md"));
    });
    assert!(
        ran.exits(1)
            .stdout
            .contains("\n::error file=lab/one/sum.c,line=2,title=Nothing could be run::")
    );
    assert!(read(work.path().join("summary.md")).starts_with("earlier\n## sum: 0 / 10\n"));
}

#[test]
fn no_format_tells_a_student_a_hidden_input() {
    for format in ["junit", "markdown", "github", "gradescope", "classroom50"] {
        let report = printed(WRONG, format);
        assert!(report.contains("Large") && !report.contains(HIDDEN_INPUT), "{format}: {report}");
    }
    let results = checked(WRONG, &["--format", "gradescope", "--staff"], |_, _| {}).0.json();
    let seen =
        results["tests"].as_array().unwrap().iter().filter(|test| test["visibility"] != "hidden");
    assert!(seen.chain([&results["output"]]).all(|part| !part.to_string().contains(HIDDEN_INPUT)));
    assert!(results.to_string().contains(HIDDEN_INPUT));
}

#[test]
fn a_grader_fault_is_never_a_zero() {
    let without_python = |command: &mut Command, work: &Path| {
        command.env("PATH", work);
    };
    let faulted = |format| checked(RIGHT, &["--format", format], without_python).0.exits(3);
    assert_eq!(faulted("classroom50").stdout, "");
    let results = faulted("gradescope").json();
    assert!(results.get("score").is_none() && results.get("tests").is_none());
    let junit = read_back(&faulted("junit").stdout);
    assert_eq!(
        (&junit["counts"]["errors"], &junit["counts"]["failures"], junit.get("score")),
        (&"4".into(), &"0".into(), None)
    );
    assert!(faulted("markdown").stdout.contains("This is not a zero"));
    assert!(faulted("github").stdout.contains("::error title=Not graded"));
}
