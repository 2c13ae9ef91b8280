//! A property: on small edits to a solution, each test has the verdict of its plain framework.
//!
//! `WHYMARK_TEST_SEEDS=20` tries more seeds than one.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;
use crate::support::{read, seeds};

const EDITS_PER_SEED: usize = 4;
const SWAPS: [(&str, &str); 10] = [
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" / ", " * "),
    (" < ", " <= "),
    (" >= ", " > "),
    (" > ", " < "),
    ("0", "1"),
    ("1", "2"),
    ("3", "2"),
];

fn edited(code: &str, rng: &mut ChaCha8Rng) -> String {
    let places = SWAPS
        .iter()
        .flat_map(|(from, to)| code.match_indices(from).map(move |(at, _)| (at, from, to)));
    let places: Vec<_> = places.collect();
    let (at, from, to) = places[rng.next_u32() as usize % places.len()];
    [&code[..at], to, &code[at + from.len()..]].concat()
}

fn agrees_with_plain(framework: &str, solution: &str) {
    let code =
        read(project("tests/cli/suites/corpus").join(framework).join("solution").join(solution));
    let mut edits = Vec::new();
    for seed in seeds() {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        edits.extend(
            (0..EDITS_PER_SEED)
                .map(|number| (format!("edit{seed}-{number}"), edited(&code, &mut rng))),
        );
    }
    let examples: String =
        edits.iter().map(|(path, _)| format!("[[examples]]\npath = \"{path}\"\n")).collect();
    let course = Course::of_corpus(framework, &examples);
    edits.iter().for_each(|(path, code)| course.add(&format!("{path}/{solution}"), code));
    let verified = course.run("verify spec");
    let told = verified.stdout + &verified.stderr;
    let section = told.split("\n\n").find(|part| part.starts_with("Test frameworks")).expect(&told);
    let agreed = section
        .lines()
        .filter(|line| line.contains("ok") && line.contains("the verdicts of plain"));
    assert_eq!(agreed.count(), 1 + EDITS_PER_SEED * seeds().count(), "{section}");
    // Some edit must fail a test, or nothing was compared but passes.
    assert_has(&told, "but should get the verdict passed");
}

#[test]
fn pytest() {
    agrees_with_plain("pytest", "shop.py");
}

#[test]
fn unittest() {
    agrees_with_plain("unittest", "shop.py");
}

#[test]
fn junit_4() {
    agrees_with_plain("junit4", "Bag.java");
}

#[test]
fn junit_5() {
    agrees_with_plain("junit5", "Bag.java");
}

#[cfg(target_os = "linux")]
#[test]
fn googletest() {
    agrees_with_plain("googletest", "calc.cpp");
}

#[cfg(target_os = "linux")]
#[test]
fn catch2() {
    agrees_with_plain("catch2", "calc.cpp");
}

#[cfg(target_os = "linux")]
#[test]
fn unity() {
    agrees_with_plain("unity", "calc.c");
}

#[cfg(target_os = "linux")]
#[test]
fn node() {
    agrees_with_plain("node", "calc.js");
}

#[cfg(target_os = "linux")]
#[test]
fn jest() {
    agrees_with_plain("jest", "calc.js");
}

#[cfg(target_os = "linux")]
#[test]
fn cargo() {
    agrees_with_plain("cargo", "src/lib.rs");
}

#[test]
fn verify_tells_of_a_verdict_that_differs_and_of_a_mark_that_does_nothing() {
    let tests = "import pytest, calc\n@pytest.mark.timeout(1)\ndef test_open(): assert calc.add(1, 1) == 2\n\
        @pytest.mark.hidden\ndef test_shut(): assert calc.add(2, 2) == 4\n";
    let once = "calls = []\ndef add(a, b):\n    calls.append(a)\n    return a + b * len(calls)\n";
    let spec = criterion("All", 12, "tests = \"tests\"") + "[[examples]]\npath = \"once\"\n";
    let course = Course::new(
        &spec,
        &[("solution/calc.py", CALC), ("once/calc.py", once), ("tests/test_a.py", tests)],
    );
    let told = course.run("verify spec").exits(1).stdout;
    assert_has(
        &told,
        "passes tests that plain pytest fails, as when one test affects another: test_shut",
    );
    assert_has(&told, "Unknown pytest.mark.timeout, so it has no effect");
}
