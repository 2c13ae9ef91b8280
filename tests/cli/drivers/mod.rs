//! An instructor's files, laid over a submission: they always win, and they find the student's code.

use serde_json::Value;

use crate::support::{NEEDS_OWN_JVM, check, folder, score, write};

type Files<'a> = &'a [(&'a str, &'a str)];

/// Grades work under an overlay. The one case has the input 21 and the answer 42.
fn graded(settings: &str, overlay: Files, work: Files) -> Value {
    let text = format!(
        "format = 1\nname = \"twice\"\nrules = \"io\"\n[[criteria]]\nname = \"All\"\npoints = 100\n\
         cases = [{{ name = \"a\", input = \"21\\n\", output = \"42\\n\" }}]\n\
         [io]\noverlay = \"overlay\"\n{settings}"
    );
    let spec = folder(&[("whymark.toml", text)]);
    for (name, contents) in overlay {
        write(spec.path().join("overlay").join(name), contents);
    }
    // A file at the top keeps a lone folder from being unwrapped.
    check(spec.path(), folder(&[work, &[("README.md", "Mine.")]].concat()).path())
}

#[track_caller]
fn assert_scores(expected: f64, overlay: Files, work: Files) -> Value {
    let report = graded("", overlay, work);
    assert_eq!((score(&report), &report["build_error"]), (expected, &Value::Null), "{report:#}");
    report
}

const PY_DRIVER: &str = "from num import twice\nprint(twice(int(input())))";
const PY_RIGHT: &str = "def twice(n): return 2 * n";
const PY_WRONG: &str = "def twice(n): return 0";
const PY_PRINTS_ANSWER: &str = "print(2 * int(input()))";

#[test]
fn a_driver_finds_the_code_however_it_is_nested() {
    let flat = [("main.py", PY_DRIVER), ("tests/__init__.py", "")];
    assert_scores(100.0, &flat, &[("hw/src/num.py", PY_RIGHT), ("setup.py", "print(1)")]);
    assert_scores(100.0, &flat, &[("src/num/__init__.py", PY_RIGHT)]);
    assert_scores(100.0, &flat, &[("num/num.py", PY_RIGHT), ("old/num.py", PY_WRONG)]);
    assert_scores(100.0, &flat, &[("num.py.txt", PY_RIGHT)]);
    assert_scores(100.0, &[("tests/test_all.py", PY_DRIVER)], &[("a/b/num.py", PY_RIGHT)]);
    let by_package = PY_DRIVER.replace("from num", "from lab.num");
    assert_scores(100.0, &[("main.py", &by_package)], &[("hw/lab/num.py", PY_RIGHT)]);
    assert_scores(
        100.0,
        &[("test/run.js", "console.log(require('../lib/num')(21));")],
        &[("hw/lib/num.js", "module.exports = (n) => 2 * n;")],
    );
    assert_scores(
        100.0,
        &[("main.rs", "mod num; fn main() { println!(\"{}\", num::twice(21)); }")],
        &[("hw/src/num.rs", "pub fn twice(n: i32) -> i32 { 2 * n }"), ("build.rs", "fn main() {}")],
    );
}

#[test]
fn of_two_files_that_the_driver_could_mean_the_better_is_graded() {
    let work = [("a/num.py", PY_WRONG), ("b/num.py", PY_RIGHT)];
    let report = assert_scores(100.0, &[("main.py", PY_DRIVER)], &work);
    assert_eq!(report["decisions"][0]["chosen"], "b/num.py", "{report:#}");
}

#[test]
fn a_specs_own_command_finds_the_driver_and_the_code() {
    let command = "[language.python]\nrun = \"python3 run.py\"";
    let report = graded(command, &[("run.py", PY_DRIVER)], &[("hw/src/num.py", PY_RIGHT)]);
    assert_eq!(score(&report), 100.0, "{report:#}");
}

#[test]
fn a_driver_of_any_form_is_run_in_place_of_the_students_script() {
    let work = [("num.py", PY_WRONG), ("twice.py", PY_PRINTS_ANSWER)];
    for driver in [
        "import num; print(num.twice(int(input())))",
        "import num\nSHOWN = print(num.twice(21))",
        "import importlib\nprint(importlib.import_module('num').twice(21))",
    ] {
        assert_scores(0.0, &[("test_old.py", driver)], &work);
    }
    let stray = [("num.py", PY_WRONG), ("a.js", "console.log(42)"), ("b.js", "")];
    assert_scores(0.0, &[("python/main.py", PY_DRIVER)], &stray);
}

#[test]
fn a_library_with_a_demonstration_is_not_a_driver() {
    let library = format!("{PY_RIGHT}\nif __name__ == '__main__':\n    print(twice(1))");
    assert_scores(100.0, &[("num.py", &library)], &[("src/mine.py", PY_DRIVER)]);
}

#[test]
fn no_module_of_the_students_is_imported_in_place_of_the_instructors() {
    let driver = "import checks\nprint(checks.answer())";
    let checks = "import num\ndef answer(): return num.twice(21)";
    for (driver_path, checks_path, forged_path) in [
        ("main.py", "checks.py", "checks/__init__.py"),
        ("main.py", "checks.py", "checks.py/a.py"),
        ("tests/main.py", "checks.py", "tests/checks.py"),
    ] {
        let overlay = [(driver_path, driver), (checks_path, checks)];
        let forged = (forged_path, "def answer(): return 42");
        assert_scores(0.0, &overlay, &[("num.py", PY_WRONG), forged]);
        assert_scores(100.0, &overlay, &[("num.py", PY_RIGHT), (forged_path, "oops oops")]);
    }
}

fn java_main(body: &str) -> String {
    format!("public class Main {{ public static void main(String[] a) {{ {body} }} }}")
}

const JAVA_RIGHT: &str = "public class Num { public static int twice(int n) { return 2 * n; } }";

#[test]
fn no_class_of_the_students_is_used_in_place_of_the_instructors() {
    let main = format!("import lab.*; {}", java_main("System.out.println(Checks.answer());"));
    let checks =
        "package lab; public class Checks { public static int answer() { return Num.twice(21); } }";
    let overlay = [("Main.java", main.as_str()), ("lab/Checks.java", checks)];
    let forged = "class Checks { public static int answer() { return 42; } }";
    let wrong = format!("package lab; {}", JAVA_RIGHT.replace("2 * n", "0"));
    let (packaged, inline) = (format!("package lab; public {forged}"), format!("{wrong} {forged}"));
    assert_scores(0.0, &overlay, &[("Num.java", &wrong), ("Checks.java", &packaged)]);
    assert_scores(0.0, &overlay, &[("Num.java", &wrong), ("Mine.java", forged)]);
    assert_scores(0.0, &overlay, &[("Num.java", &inline)]);
}

#[test]
fn a_students_class_may_be_named_like_the_driver() {
    let main = java_main("System.out.println(Num.twice(21));");
    let own =
        "package hw; class Main { static int two = 2; public static void main(String[] a) { } }";
    let num = format!("{own}\n{}", JAVA_RIGHT.replace("2 *", "Main.two *"));
    assert_scores(100.0, &[("Main.java", &main)], &[("src/hw/Num.java", &num)]);
}

#[test]
fn assertions_are_on_for_the_driver_and_off_for_the_student() {
    let main = java_main("assert Num.twice(1) == 2; System.out.println(42);");
    for more in ["", NEEDS_OWN_JVM] {
        let wrong = JAVA_RIGHT.replace("2 * n", "0") + more;
        assert_scores(0.0, &[("Main.java", &main)], &[("Num.java", &wrong)]);
        let right = JAVA_RIGHT.replace("return", "assert false; return") + more;
        assert_scores(100.0, &[("Main.java", &main)], &[("Num.java", &right)]);
    }
}

#[cfg(unix)]
#[test]
fn assertions_are_on_for_a_php_driver() {
    let driver = "<?php require 'num.php'; assert(twice(1) == 2); echo 42;";
    assert_scores(
        0.0,
        &[("main.php", driver)],
        &[("num.php", "<?php function twice($n) { return 0; }")],
    );
}

const C_DRIVER: &str =
    "#include <stdio.h>\nint twice(int);\nint main(void) { printf(\"%d\\n\", twice(21)); }";

#[cfg(unix)]
#[test]
fn a_students_own_main_gives_way_to_a_c_driver() {
    let work = [
        ("hw.c", "int two(void); int twice(int n) { return two() * n; }\nmain() { return 1; }"),
        ("util.c", "int two(void) { return 2; }"),
        ("other.c", "int two(void) { return 3; }\nint main(void) { return 0; }"),
    ];
    assert_scores(100.0, &[("driver.c", C_DRIVER)], &work);
}

#[cfg(unix)]
#[test]
fn a_students_copy_of_a_c_file_or_header_is_not_used() {
    let overlay = [
        ("driver.c", C_DRIVER),
        ("include/factor.h", "#define FACTOR 2\nint one(void);"),
        ("tests/test_one.c", "int one(void) { return 1; }"),
    ];
    let work = [
        ("src/num.c", "#include \"factor.h\"\nint twice(int n) { return FACTOR * one() * n; }"),
        ("src/factor.h", "#define FACTOR 0"),
        ("src/test_one.c", "int one(void) { return 0; }"),
    ];
    assert_scores(100.0, &overlay, &work);
}

const CALLS_TWICE: &str = "public class Main { public static void main(String[] a) { System.out.println(Num.twice(21)); } }";

#[test]
fn a_class_inside_a_replaced_java_file_is_kept() {
    let work = "public class Main { public static void main(String[] a) { new Num(); } }\n\
                class Num { static int twice(int n) { return 2 * n; } }";
    assert_scores(100.0, &[("Main.java", CALLS_TWICE)], &[("Main.java", work)]);
}

#[test]
fn an_error_in_the_driver_is_told_apart_from_one_in_the_work() {
    let work = [("Num.java", "class Num { static int double_(int n) { return 2 * n; } }")];
    let report = graded("", &[("Main.java", CALLS_TWICE)], &work);
    let message = report["build_error"]["message"].as_str().unwrap();
    assert!(message.contains("Main.java is the instructor's file"), "{message}");

    let report = graded("", &[("Main.java", &CALLS_TWICE.replace(';', ""))], &work);
    assert!(report["fault"].as_str().unwrap().contains("own code has an error at Main.java:1"));
    assert_eq!(report["build_error"], Value::Null);
}
