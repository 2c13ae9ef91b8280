//! Which of several files is the work.

use serde_json::json;

use super::{GREETS, RIGHT, SQUARES, TWICE, decisions, flags, grade, spec};
use crate::support::{check_command, folder, run, score};

#[test]
fn the_file_that_does_best_is_graded_whatever_the_files_are_called() {
    let spec = spec(TWICE, &[]);
    for name in ["old/test_copy.py", "zadanie.py", "backup/draft (2).py"] {
        let report =
            grade(&spec, &[("twice.py", GREETS), ("main.js", "console.log(1)"), (name, RIGHT)]);
        assert_eq!((score(&report), &report["entry"]), (100.0, &json!(name)));
        assert_eq!(decisions(&report)[0], ("entry", name));
        assert_eq!(report["decisions"][0]["others"][0], json!({"choice": "twice.py", "score": 0}));
        assert!(flags(&report).is_empty());
    }
}

#[test]
fn work_that_passes_under_the_first_choice_has_no_decision() {
    let report = grade(&spec(TWICE, &[]), &[("twice.py", RIGHT), ("lab1.py", GREETS)]);
    assert_eq!((score(&report), decisions(&report)), (100.0, vec![]));
}

#[test]
fn a_module_that_a_demonstration_imports_can_be_the_program() {
    let work = "def main():\n    print(2 * int(input()))\nif __name__ == '__main__':\n    main()\n";
    let report =
        grade(&spec(TWICE, &[]), &[("main.py", "import work\nprint(input())"), ("work.py", work)]);
    assert_eq!(score(&report), 100.0);
}

#[test]
fn the_folder_is_named_when_the_rivals_lie_in_several() {
    let files = [("lab1/main.py", GREETS), ("lab2/main.py", SQUARES), ("lab3/main.py", "print(1)")];
    let report = grade(&spec(TWICE, &[]), &files);
    assert_eq!(score(&report), 25.0);
    assert_eq!(decisions(&report), [("entry", "lab2/main.py"), ("folder", "lab2")]);
}

#[test]
fn staff_are_asked_when_the_trials_do_not_settle_it() {
    let spec = spec(TWICE, &[]);
    for other in ["print(6)", "print(2 * int(input())"] {
        let report = grade(&spec, &[("a.py", SQUARES), ("b.py", other)]);
        assert_eq!((score(&report), flags(&report)), (25.0, vec!["entry"]), "{other}");
    }
}

#[test]
fn the_spec_can_make_the_choice() {
    let spec = spec(&format!("io.entry = 'a.py'\n{TWICE}"), &[]);
    let report = grade(&spec, &[("a.py", SQUARES), ("b.py", RIGHT)]);
    assert_eq!((score(&report), decisions(&report)), (25.0, vec![]));
}

#[test]
fn the_file_whose_functions_do_best_is_called() {
    let calls =
        "[[criteria]]\nname = 'All'\npoints = 100\ncases = [{ call = 'twice(3)', returns = '6' }]";
    let files =
        [("twice.py", "def twice(n): return n"), ("old/copy.py", "def twice(n): return 2 * n")];
    let report = grade(&spec(calls, &[]), &files);
    assert_eq!((score(&report), decisions(&report)[0]), (100.0, ("entry", "old/copy.py")));
}

#[test]
fn the_better_of_two_java_classes_of_one_name_is_built() {
    let main = "public class Main { public static void main(String[] args) {\n\
        System.out.println(Maths.twice(new java.util.Scanner(System.in).nextInt())); } }";
    let maths =
        |body: &str| format!("class Maths {{ static int twice(int n) {{ return {body}; }} }}");
    let (wrong, right) = (maths("n"), maths("2 * n"));
    let files = [("Main.java", main), ("Maths.java", &wrong), ("Maths (1).java", &right)];
    assert_eq!(score(&grade(&spec(TWICE, &[]), &files)), 100.0);
}

#[test]
fn one_case_alone_is_run_on_the_file_that_all_the_cases_choose() {
    let (spec, work) = (spec(TWICE, &[]), folder(&[("twice.py", SQUARES), ("other.py", RIGHT)]));
    let ran =
        run(check_command(spec.path(), work.path()).args(["--only", "d", "--format", "json"]));
    assert_eq!(ran.json()["entry"], "other.py");
}

#[test]
fn only_staff_see_what_a_rival_earns_on_hidden_cases() {
    let hidden = "[[criteria]]\nname = 'More'\npoints = 50\nhidden = true\ncases = [{ input = '0', output = '0' }]";
    let spec = spec(&format!("{TWICE}{hidden}"), &[]);
    let work = folder(&[("twice.py", SQUARES), ("other.py", RIGHT)]);
    let text = |flags: &[&str]| {
        run(check_command(spec.path(), work.path()).args(flags)).stdout.replace('\n', " ")
    };
    assert!(
        text(&[]).contains("other.py did best") && text(&[]).contains("twice.py (25)"),
        "{}",
        text(&[])
    );
    assert!(text(&["--staff"]).contains("twice.py (75)") && text(&["--staff"]).contains("[io]"));
}
