//! The match-3 specs.

use std::path::PathBuf;

use tempfile::TempDir;

use crate::support::{
    check, check_command, codes, folder, named, project, read, run, score, whymark,
};

fn wrong(name: &str) -> PathBuf {
    project("examples/match3/wrong").join(name)
}

fn c_program(body: &str) -> TempDir {
    folder(&[("main.c", format!("#include <stdio.h>\nint main(void) {{ {body} }}\n"))])
}

fn solve(input: impl Into<PathBuf>) -> String {
    run(whymark().args(["solve", "match3"]).arg(input.into())).exits(0).stdout
}

#[test]
fn a_program_that_prints_nothing_gets_nothing() {
    let silent = c_program("");
    for spec in ["match3", "match3-random"] {
        assert_eq!(score(&check(spec, silent.path())), 0.0);
    }
}

#[test]
fn the_handouts_example_or_an_echo_earns_little() {
    let example = solve(project("fixtures/match3/example.txt"));
    let echo = "for (int c; (c = getchar()) != EOF;) putchar(c);".to_owned();
    for body in [format!("fputs({example:?}, stdout);"), echo] {
        let report = check("match3", c_program(&body).path());
        assert!(score(&report) <= 10.0 && codes(&report).is_empty(), "{}", score(&report));
    }
}

#[test]
fn a_wrong_refill_order_costs_the_refill_and_the_result() {
    let right = read(project("examples/match3/right/c/match3.c"));
    let (columns, rows) = ("for (int c = 0; c < cols; c++)", "for (int r = rows - 1; r >= 0; r--)");
    let by_rows = right.replacen(
        &format!("{columns}\n        {rows}"),
        &format!("{rows}\n        {columns}"),
        1,
    );
    let by_rows = folder(&[("match3.c", by_rows)]);
    for program in [wrong("refill-order"), by_rows.path().into()] {
        let report = check("match3", program);
        assert!((65.0..=90.0).contains(&score(&report)), "{}", score(&report));
        assert_eq!(codes(&report), ["refill-order"]);
        assert_eq!(named(&report, "criteria", "Finds the runs")["score"], 25);
    }
}

#[test]
fn the_starters_run_and_earn_nothing() {
    for (spec, case) in [("match3", "example"), ("match3-random", "game-01")] {
        for language in ["java", "python"] {
            let starter = project(&format!("specs/starters/{spec}/{language}"));
            let report =
                run(check_command(spec, starter).args(["--only", case, "--format", "json"])).json();
            assert_eq!(score(&report), 0.0);
            assert_eq!(named(&report, "cases", case)["verdict"], "wrong");
        }
    }
}

#[test]
fn a_random_report_says_that_it_is_for_practice_and_keeps_the_games() {
    let report = check("match3-random", project("examples/match3-random/wrong/rows-only"));
    assert!(report.to_string().contains("for practice"));
    for game in report["cases"].as_array().unwrap() {
        assert!(game.to_string().contains("Your game had"), "{game}");
    }
}

#[test]
fn hunt_shrinks_bugs_without_a_code_to_the_steps_that_they_need() {
    let scratch = TempDir::new().unwrap();
    let bugs = [("top-row-skipped", 1), ("grouped-by-colour", 1), ("cascade-multiplier", 2)];
    for (bug, steps) in bugs {
        let saved = scratch.path().join(bug);
        let mut hunt = whymark();
        hunt.args(["hunt", "match3", "--time", "2m"]).arg(wrong(bug)).arg("--save").arg(&saved);
        run(&mut hunt).exits(1);
        let game = solve(&saved);
        assert_eq!(game.matches("Step").count(), steps, "{game}");
        assert!(game.matches('*').count() <= 6, "{game}");
        run(check_command("match3", wrong(bug)).arg("--input").arg(&saved)).exits(1);
    }
}

#[test]
fn hunt_finds_what_only_a_named_case_shows() {
    let right = read(project("examples/match3/right/python/match3.py"));
    let wrong = folder(&[("match3.py", right.replace("(size - 10)", "min(size - 10, 53)"))]);
    let mut hunt = whymark();
    let said = run(hunt.args(["hunt", "match3", "--time", "2m"]).arg(wrong.path())).exits(1).stdout;
    assert!(said.contains("should score 2850"), "{said}");
}
