//! The instructor's own programs: the reference, the generator, the checker and wrong solutions.

use super::*;
use crate::support::{codes, read, score};

pub const GENERATOR: &str = "import random, sys\nrandom.seed(sys.argv[1])\n\
    print(*(random.randint(1, 9) for _ in range(int(sys.argv[2]))))\n";

pub fn generated() -> TempDir {
    let spec = r#"
seed = "s3cret"
[io]
reference = "right.py"
generator = "generate.py"

[[criteria]]
name = "Sums"
points = 5
cases = [{ input = "1 2" }, { name = "negative", input = "-1 2" }, { input = "-4 -4" }]
generate = { count = 2, size = 9 }

[[criteria]]
name = "Long sums"
points = 5
generate = { count = 2 }
hidden = true

[[mistakes]]
code = "drops-signs"
solution = "wrong.py"
message = "You ignore minus signs"
hint = "Try -1 + 2 on paper."
"#;
    assignment(spec, &[("right.py", ADDS), ("generate.py", GENERATOR), ("wrong.py", DROPS_SIGNS)])
}

#[test]
fn the_reference_answers_generated_and_brought_inputs() {
    let place = generated();
    assert_eq!(score(&report(&place, ADDS)), 10.0);
    assert_eq!(
        in_folder(&place, "show spec --case generated-9-1").exits(0).stdout.split(' ').count(),
        9
    );
    write(place.path().join("mine.txt"), "5 -7");
    assert_eq!(in_folder(&place, "solve spec mine.txt").exits(0).stdout, "-2\n");
    assert_says(
        &submit(&place, DROPS_SIGNS, "--input mine.txt").exits(1).stdout,
        "expected 1 | -2",
    );
    write(place.path().join("mine.txt"), "five");
    assert_says(
        &in_folder(&place, "solve spec mine.txt").exits(2).stderr,
        "check that the input is a valid one",
    );
}

#[test]
fn hunt_reports_the_smallest_size_that_fails() {
    let place = generated();
    write(place.path().join("work/main.py"), ADDS.replace("split()", "split()[:7]"));
    let shown = in_folder(&place, "hunt spec work --save found.txt --time 5m").exits(1).stdout;
    assert_says(&shown, "The smallest size that fails is 8");
    assert_eq!(read(place.path().join("found.txt")).split(' ').count(), 8);
    in_folder(&place, "check spec work --input found.txt").exits(1);
    write(place.path().join("work/main.py"), ADDS);
    assert_says(&in_folder(&place, "hunt spec work --time 0s").exits(0).stdout, "No failure");
}

#[test]
fn a_mistake_is_named_for_the_same_behaviour_and_no_other() {
    let place = generated();
    let alike = report(&place, "import re\nprint(sum(map(int, re.findall('[0-9]+', input()))))");
    assert_eq!(codes(&alike), ["drops-signs"]);
    assert_eq!(alike["mistakes"][0]["cases"].as_array().unwrap().len(), 2);
    for other in ["print(3)", "print(abs(sum(map(int, input().split()))))", "print(1 / 0)"] {
        assert_eq!(codes(&report(&place, other)), [""; 0], "{other}");
    }
    write(place.path().join("spec/wrong.py"), "def (");
    assert_eq!(score(&report(&place, DROPS_SIGNS)), 8.0);
}

#[test]
fn the_digest_covers_the_instructors_programs() {
    let place = generated();
    let mut digests =
        std::collections::HashSet::from([report(&place, ADDS)["spec_digest"].clone()]);
    for program in ["right.py", "generate.py", "wrong.py"] {
        let path = place.path().join("spec").join(program);
        write(&path, read(&path) + "# edited\n");
        assert!(digests.insert(report(&place, ADDS)["spec_digest"].clone()), "{program}");
    }
}

#[test]
fn a_stored_answer_of_the_reference_is_not_worked_out_again() {
    let spec =
        "[io]\nreference = 'dice.py'\n[[criteria]]\nname = 'A'\npoints = 1\ncases = { input = '' }";
    let place = assignment(spec, &[("dice.py", "import os\nprint(os.urandom(8).hex())")]);
    let first = submit(&place, "print(0)", "").exits(1).stdout;
    assert_eq!(submit(&place, "print(0)", "").stdout, first);
    assert_ne!(submit(&place, "print(0)", "--no-cache").stdout, first);
}

const CHECKER_HEAD: &str = "import sys\ncase, answer, folder = sys.argv[1:4]\nsecret = open(case).read()\n\
    def tell(name, text):\n    open(folder + name, 'w').write(text)\n";

pub fn checked(body: &str) -> TempDir {
    let spec = r#"
[limits]
time = "300ms"
[io]
checker = "check.py"
compare = { by = "checker", args = ["0.25"] }

[[criteria]]
name = "Open"
points = 4
cases = { name = "open", input = "1 2", output = "3" }

[[criteria]]
name = "Secret"
points = 4
cases = { name = "secret", input = "918273 0", output = "918273" }
hidden = true
"#;
    assignment(spec, &[("check.py", &format!("{CHECKER_HEAD}{body}"))])
}

pub const PARTIAL: &str = "tell('judgemessage.txt', 'for staff')\ntell('teammessage.txt', 'near ' + secret)\n\
    if sys.stdin.read().split() != open(answer).read().split():\n    tell('score.txt', sys.argv[4])\nsys.exit(42)\n";

#[test]
fn a_checker_gives_partial_credit_and_two_kinds_of_message() {
    let place = checked(PARTIAL);
    assert_eq!(score(&report(&place, ADDS)), 8.0);
    let student = report(&place, "print(0)");
    assert_eq!(score(&student), 2.0);
    let (student, staff) =
        (student.to_string(), submit(&place, "print(0)", "--staff --format json").stdout);
    assert_says(&student, "earns 25% here: near 1 2");
    assert!(!student.contains("for staff") && !student.contains("918273"), "{student}");
    assert!(staff.contains("for staff") && staff.contains("near 918273"), "{staff}");
}

#[test]
fn a_checker_that_fails_leaves_the_work_ungraded_and_gives_nothing_away() {
    let failings = [
        ("raise ValueError(secret)", "ValueError"),
        ("while True: pass", "time"),
        ("print(secret, file=sys.stderr)", "exit code 0"),
        ("tell('score.txt', secret); sys.exit(42)", "not a number"),
    ];
    for (failing, told_to_staff) in failings {
        let place = checked(&format!("if secret.startswith('1'):\n    sys.exit(42)\n{failing}\n"));
        let ran = submit(&place, ADDS, "--format json").exits(3);
        assert_eq!(
            (&ran.json()["status"], &ran.json()["score"]),
            (&"ungraded".into(), &Value::Null)
        );
        assert_says(&ran.stdout, "checker failed on secret");
        assert!(!(ran.stdout + &ran.stderr).contains("918273"), "{failing}");
        assert_says(&submit(&place, ADDS, "--staff").exits(3).stdout, told_to_staff);
    }
    let unbuilt = checked("def (");
    assert_says(&submit(&unbuilt, ADDS, "").exits(3).stdout, "checker could not be built");
    in_folder(&unbuilt, "verify spec").exits(3);
}

#[test]
fn a_failing_reference_is_no_zero() {
    let place = generated();
    write(place.path().join("spec/right.py"), "raise ValueError(input())");
    let shown = submit(&place, ADDS, "").exits(3).stdout;
    assert!(
        shown.contains("reference solution failed") && !shown.contains("ValueError"),
        "{shown}"
    );
    assert_says(&in_folder(&place, "verify spec").exits(1).stdout, "ValueError");
}

/// Its cases take arguments, and its reference ends with 2 when it gets none.
fn with_arguments(io: &str, case: &str) -> TempDir {
    let spec = format!(
        "[io]\nreference = 'echo.py'\n{io}\n\
        [[criteria]]\nname = 'A'\npoints = 1\ncases = [{{ args = ['a'] }}, {case}]\n\
        [[criteria]]\nname = 'B'\npoints = 1\nsource.forbid.names = ['eval']"
    );
    let echo = "import sys\nprint(sys.argv[1:])\nsys.exit(0 if sys.argv[1:] else 2)";
    assignment(&spec, &[("echo.py", echo)])
}

#[test]
fn a_reference_that_ends_with_another_code_is_told_how_to_allow_it() {
    for case in ["{ input = '1' }", "{ output = '[]' }"] {
        let told = in_folder(with_arguments("", case), "verify spec").stdout;
        assert_says(&told, "give the case `exit_code = 2`");
    }
}

#[test]
fn verify_counts_no_source_rule_and_says_why_a_checker_is_idle() {
    let place = with_arguments("checker = 'echo.py'\ncompare = 'lines'", "{ args = ['b'] }");
    let told = in_folder(&place, "verify spec").exits(0).stdout;
    assert_says(&told, "2 valid cases");
    assert_says(&told, "remove `compare` to use it");
}

#[test]
fn solve_says_that_it_passes_no_arguments() {
    let told = in_folder(with_arguments("", "{ args = ['b'] }"), "solve spec spec/echo.py");
    assert_says(&told.exits(2).stderr, "`solve` and `check --input` pass none");
}
