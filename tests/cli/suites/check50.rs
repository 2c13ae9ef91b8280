//! check50's checks, through check50 itself.

use super::*;

const CONFIG: &str = "check50:\n  files:\n    - !exclude \"*\"\n    - !require twice.py\n";
const CHECKS: &str = r#"import check50

@check50.check()
def starts():
    """twice.py starts"""
    check50.run("python3 -m py_compile twice.py").exit(0)
    return "8"

@check50.check(starts)
def doubles(answer):
    """4 gives 8"""
    output = check50.run("python3 twice.py").stdin("4", prompt=False).stdout().strip()
    if output != answer:
        raise check50.Mismatch(answer, output, help="Did you multiply?")

@check50.check(starts)
@check50.hidden("it fails on a secret number")
def secret():
    """doubles another number"""
    check50.include("number.txt")
    check50.run("python3 twice.py").stdin(open("number.txt").read(), prompt=False).stdout("15838").exit(0)
"#;
const RIGHT: &str = "import os\nassert os.isatty(0)\nprint(2 * int(input()))\n";

#[test]
fn each_check_is_a_case_with_its_rationale_and_help() {
    let course = Course::imported(&[
        (".cs50.yml", CONFIG),
        ("__init__.py", CHECKS),
        ("number.txt", "7919"),
        ("solution/twice.py", RIGHT),
    ]);
    assert_eq!(score(&course.report(&[("twice.py", RIGHT)])), 100.0);

    let report = course.report(&[("twice.py", "print(input())")]);
    assert_eq!(failures(&report), ["doubles: wrong", "secret: wrong"]);
    assert_has(
        finding(&report, "doubles"),
        r#"4 gives 8: expected \"8\", not \"4\". Did you multiply?"#,
    );
    assert_has(finding(&report, "doubles"), "sending input 4");
    assert_has(finding(&report, "secret"), "it fails on a secret number");
    assert!(!report.to_string().contains("7919"), "{report:#}");

    let report = course.report(&[("twice.py", "print(")]);
    assert_has(finding(&report, "doubles"), r#"until the check \"twice.py starts\" passes"#);
}

#[test]
fn checks_are_imported_from_the_problem_beside() {
    let imports = "less = __import__('check50').import_checks('../less')\nfrom less import *\n";
    let course = Course::imported(&[
        ("../less/.cs50.yml", CONFIG),
        ("../less/__init__.py", CHECKS),
        (".cs50.yml", CONFIG),
        ("__init__.py", imports),
        ("number.txt", "7919"),
        ("solution/twice.py", RIGHT),
    ]);
    assert_eq!(failures(&course.report(&[("twice.py", "print(8)")])), ["secret: wrong"]);
}

#[test]
fn simple_checks_are_read_from_the_settings_and_see_no_terminal_of_the_machine() {
    let config = "check50:\n  checks:\n    lists:\n      - run: sh list.sh\n        stdout: 0 ptmx\n        exit: 0\n";
    let work = [("solution/list.sh", "echo $(ls /dev/pts)")];
    let course = Course::imported(&[(".cs50.yml", config), work[0]]);
    assert_eq!(score(&course.report(&[("list.sh", work[0].1)])), 100.0);
    assert_eq!(failures(&course.report(&[("list.sh", "echo none")])), ["lists: wrong"]);
}
