//! Explanations across a class.

use super::*;
use crate::support::{read, whymark, write};

#[test]
fn students_are_grouped_by_fix_and_a_classmate_lends_what_is_missing() {
    let cases = io_cases(&[
        ("1\n", "no\n"),
        ("10\n", "yes\n"),
        ("010\n", "yes\n"),
        ("0010\n", "yes\n"),
        ("23\n", "no\n"),
        ("12\n", "yes\n"),
    ]);
    let spec = spec(&cases, &[]);
    let program = |name: &str, test: &str| {
        format!(
            "{name} = int(input())\nif {}:\n    print('yes')\nelse:\n    print('no')\n",
            test.replace('@', name)
        )
    };
    let class = folder(&[
        ("ann/a.py", program("n", "@ > 10 and @ < 20")),
        ("bo/a.py", program("count", "@ > 10 and @ < 21")),
        ("cy/a.py", program("k", "str(@)[:-1] == '1'")),
        ("di/a.py", program("x", "@ is None")),
    ]);
    let out = TempDir::new().unwrap();
    let mut command = whymark();
    let said = run(command
        .arg("grade")
        .args([spec.path(), class.path()])
        .arg("--explain")
        .arg("--out")
        .arg(out.path()))
    .exits(0)
    .stdout;
    let summary: Value = serde_json::from_str(&read(out.path().join("class.json"))).unwrap();
    let group = summary["explanations"]
        .as_array()
        .unwrap()
        .iter()
        .find(|group| group["code"] == "fix: comparison, > to >=");
    assert_eq!(group.unwrap()["students"], serde_json::json!(["ann", "bo"]));
    // Theirs cost exactly half.
    let slips = summary["costly_slips"].as_array().unwrap();
    assert_eq!(
        (slips.len(), &slips[0]["student"], &slips[0]["fixed_score"]),
        (1, &"di".into(), &100.into())
    );
    assert!(said.contains("di: 33.33, and 100 with the fix"), "{said}");
    let page = read(out.path().join("index.html"));
    assert!(
        page.contains("One small slip cost over half the points")
            && page.contains("The class by explanation")
    );
    assert!(read(out.path().join("staff/reports/di.html")).contains("str(x)[:-1]"));
    for own in ["report.html", "report.json"] {
        let shown = read(out.path().join("students/di").join(own));
        assert!(shown.contains("condition on line 2") && !shown.contains("[:-1]"));
    }
    write(out.path().join("adjustments.csv"), "student,score,reason\ndi,90,One slip\n");
    let said = run(whymark().arg("regrade").arg(out.path())).exits(0).stdout;
    assert!(!said.contains("with the fix"), "{said}");
}

#[test]
fn a_regrade_runs_no_version_again() {
    let spec = spec(&io_cases(&[("1\n", "1\n"), ("2\n", "3\n"), ("4\n", "10\n")]), &[]);
    // Every version fails where it is run under `nice`.
    let program = "import os\nassert os.nice(0) < 19\nn = int(input())\nprint(sum(range(n)))\n";
    let place = folder(&[("class/ann/a.py", program)]);
    let has_fix = |start: &str, arguments: &str| {
        let mut command = std::process::Command::new("nice");
        command.envs(whymark().get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.args([start, env!("CARGO_BIN_EXE_whymark")]).current_dir(&place);
        let spec = spec.path().to_string_lossy();
        run(command.args(arguments.replace("SPEC", &spec).split(' '))).exits(0);
        read(place.path().join("out/students/ann/report.json")).contains("passes 3 more cases")
    };
    assert!(has_fix("-n0", "grade SPEC class --out out --explain"));
    assert!(has_fix("-n19", "regrade out"));
    assert!(!has_fix("-n19", "regrade out --no-cache"));
}
