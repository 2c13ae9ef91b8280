//! In each framework a wrong value, a hang, an exit, a crash and a missing function cost one test each.

use super::*;
use crate::support::read;

/// The corpus's `troubled` crashes on line 4 of `file`. The tests' names begin with `prefix`.
fn costs_one_test_each(course: &Course, file: &str, prefix: &str, missing: &str) -> Value {
    let report = course.run("check spec spec/troubled --format json").json();
    let of = |name: &str| finding(&report, &format!("{prefix}{name}"));
    let verdicts = ["adds: wrong", "halves: timeout", "negates: crashed"];
    let mut failed = failures(&report);
    assert_eq!(failed.len(), 5, "{report:#}");
    failed.truncate(3);
    assert_eq!(failed, verdicts.map(|verdict| format!("{prefix}{verdict}")), "{report:#}");
    assert!(report["cases"].as_array().unwrap().len() >= 7);
    assert_has(&of("adds")["message"], "The test expected 5, but got -1.");
    assert_has(of("adds"), "add(2, 3)");
    assert_eq!(
        of("negates")["location"],
        serde_json::json!({"file": file, "line": 4}),
        "{report:#}"
    );
    assert_has(&of("triples")["message"], "ended itself");
    assert_has(&of("squares")["message"], missing);
    report
}

#[test]
fn googletest() {
    let course = Course::of_corpus("googletest", "");
    let report = costs_one_test_each(&course, "calc.cpp", "Calc.", "needs `square(int)`");
    assert_eq!(finding(&report, "Calc.halves")["location"]["line"], 5);
}

#[test]
fn catch2_version_2() {
    costs_one_test_each(&Course::of_corpus("catch2", ""), "calc.cpp", "", "needs `square(int)`");
}

#[test]
fn catch2_version_3() {
    let course = Course::of_corpus("catch2", "");
    let tests = read(course.0.path().join("spec/tests/calc_test.cpp"));
    course.add("tests/calc_test.cpp", &tests.replace("catch.hpp", "catch_test_macros.hpp"));
    costs_one_test_each(&course, "calc.cpp", "", "needs `square(int)`");
}

#[test]
fn unity() {
    costs_one_test_each(&Course::of_corpus("unity", ""), "calc.c", "", "needs `int square(int n)`");
}

#[test]
fn node() {
    costs_one_test_each(&Course::of_corpus("node", ""), "calc.js", "", "calc.js does not export");
}

#[test]
fn jest() {
    costs_one_test_each(&Course::of_corpus("jest", ""), "calc.js", "", "square is not a function");
}

#[test]
fn cargo() {
    let report =
        costs_one_test_each(&Course::of_corpus("cargo", ""), "src/lib.rs", "", "function `square`");
    assert_has(&finding(&report, "negates")["message"], "ran out of stack");
}
