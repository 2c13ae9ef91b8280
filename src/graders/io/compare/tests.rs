use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::Evidence;

const EVERY_WAY: [&str; 9] = [
    "",
    "tolerance = 0.5",
    "by = 'exact'",
    "by = 'tokens'",
    "by = 'tokens'\nsame_spacing = true",
    "by = 'any-order'",
    "by = 'grid'",
    "by = 'grid'\ntolerance = 0.5",
    "ignore_case = true",
];

fn found(how: &str, answer: &str, given: impl AsRef<[u8]>) -> Option<Finding> {
    difference(
        answer.as_bytes(),
        given.as_ref(),
        &toml::from_str(how).unwrap(),
        false,
        "your output",
    )
}

#[track_caller]
fn sorts(how: &str, answer: &str, right: &[&str], wrong: &[&str]) {
    for given in right {
        assert_eq!(found(how, answer, given), None, "{given:?}");
    }
    for given in wrong {
        assert!(found(how, answer, given).is_some(), "{given:?}");
    }
}

#[test]
fn the_default_forgives_line_ends_and_trailing_space_only() {
    let right = ["a 1\r\nb\r\n", "a 1\rb", "a 1 \t\nb  \n", "a 1\nb\n\n"];
    let wrong = [
        "A 1\nb\n",
        " a 1\nb\n",
        "a  1\nb\n",
        "a 1\n\nb\n",
        "\na 1\nb\n",
        "a 1.0\nb\n",
        "a 1 b\n",
        "a 1\n",
        "",
    ];
    sorts("", "a 1\nb\n", &right, &wrong);
    sorts("", "", &["", "\n"], &["0"]);
}

#[test]
fn a_prompt_is_never_taken_for_the_answer() {
    for how in EVERY_WAY {
        sorts(how, "8\n", &["8\n"], &["Enter 8 rows: 3\n", "Enter 8 rows: 8\n"]);
    }
    assert!(found("", "8\n", "Enter 8 rows: 8\n").unwrap().message.contains("prompt"));
}

#[test]
fn exact_mode_names_what_cannot_be_seen() {
    sorts("by = 'exact'", "a\nb\n", &["a\r\nb\r\n"], &["a\nb\n\n"]);
    for (given, message) in [("a \n", "space at its end"), ("a", "line end")] {
        let finding = found("by = 'exact'", "a\n", given).unwrap();
        assert!(finding.message.contains(message), "{finding:?}");
        let diff = Evidence::Diff { expected: "a\n".into(), actual: given.into(), first_line: 1 };
        assert_eq!(finding.evidence, [diff]);
    }
    assert!(difference(b"a\n", b"a\r\n", &Matching::by(Mode::Exact), true, "").is_some());
    assert!(difference(b"\0\n", b"\0\r", &Matching::by(Mode::Exact), false, "").is_some());
}

#[test]
fn tokens_may_be_spread_freely() {
    sorts("by = 'tokens'", "1 a\n", &["\n1\n\x0Ba"], &["1 A", "1.0 a", "1 a b", "1", "1a"]);
    sorts("by = 'tokens'\nignore_case = true", "Yes\n", &["YES"], &["no"]);
    sorts(
        "by = 'tokens'\nsame_spacing = true",
        "1 a\n",
        &["1 a\r\n"],
        &["1  a\n", "1 a", " 1 a\n"],
    );
}

#[test]
fn numbers_are_held_to_their_tolerance() {
    let tokens = |tolerance: &str| format!("by = 'tokens'\n{tolerance}");
    sorts(
        &tokens("absolute_tolerance = 0.1"),
        "1.0",
        &["1.1", ".9", "+1.", "1e0"],
        &["1.1001", "nan", "one"],
    );
    sorts(
        &tokens("relative_tolerance = 0.01"),
        "-200 0",
        &["-202 -0.0"],
        &["-203 0", "-200 0.001"],
    );
    sorts(
        &tokens("tolerance = 0.01"),
        "200 0 inf",
        &["202 0.01 inf"],
        &["200 0 1e999", "inf 0 inf"],
    );
    sorts(
        "tolerance = 0.01",
        "at (1.50, -2).\n",
        &["at (1.499, -2.0)."],
        &["at (1.5, 2).", "to (1.5, -2).", "at (1.5)."],
    );
}

#[test]
fn any_order_counts_repeated_lines() {
    sorts("by = 'any-order'", "a\nb\nb\n", &["b \na\nb"], &["a\nb\n", "a\na\nb\n", "a\nb\nb\nb\n"]);
}

#[test]
fn a_pattern_must_match_everything() {
    let pattern = "took \\d+ ms\n(yes|no)\n";
    sorts(
        "by = 'regex'",
        pattern,
        &["took 12 ms \r\nno\n"],
        &["took 1 ms\nnot", "it took 1 ms\nno", pattern],
    );
    assert!(
        found("by = 'regex'", pattern, "took 1 ms\nmaybe").unwrap().message.starts_with("Line 2")
    );
    assert!(validate_pattern(b"a)|(b").is_err());
}

#[test]
fn a_grid_points_at_its_first_wrong_cell() {
    sorts("by = 'grid'", "ab\ncd\n", &["\na b\nc d"], &["abcd", "ab\nc", "ab\ncd\nef"]);
    sorts("by = 'grid'", "1 10\n2 3\n", &["1  10\n2   3"], &["11 0\n2 3", "110\n23"]);
    let finding =
        found("by = 'grid'", "RRR\nR.R\nRSR\nRMR\nRRR\n", "RRR\nR.R\nRS.\nRMR\nRRR\n").unwrap();
    assert!(finding.message.starts_with("Row 3, column 3"), "{finding:?}");
    assert!(
        matches!(&finding.evidence[..], [Evidence::Pictures { pictures }] if pictures[1].rows.len() == 5)
    );
}

#[test]
fn a_long_output_is_cut_round_its_first_difference() {
    let answer: String = (1..=1000).map(|n| format!("{n}\n")).collect();
    let finding = found("", &answer, answer.replace("\n500\n", "\nx\n")).unwrap();
    let window =
        |middle| format!("498\n499\n{middle}\n501\n502\n503\n504\n[... 496 more lines ...]\n");
    assert_eq!(
        finding.evidence,
        [Evidence::Diff { expected: window("500"), actual: window("x"), first_line: 498 }]
    );

    let long = "x".repeat(100_000);
    let finding = found("", &format!("{long}a{long}"), format!("{long}b{long}")).unwrap();
    let Evidence::Diff { actual, .. } = &finding.evidence[0] else { panic!("{finding:?}") };
    assert!(
        actual.len() < 500 && actual.contains("xbx") && actual.ends_with("[...]\n"),
        "{actual}"
    );
}

#[test]
fn a_stray_byte_is_shown_escaped() {
    let finding = found("", "a\n", b"\xFF\n").unwrap();
    assert!(matches!(&finding.evidence[0], Evidence::Diff { actual, .. } if actual == "\\xFF\n"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn line_ends_never_matter_and_an_added_word_always_does(text in "[ab1.é \t\n-]{0,30}") {
        for how in EVERY_WAY {
            prop_assert_eq!(found(how, &text, text.replace('\n', "\r\n")), None);
            let longer = format!("{text} z");
            prop_assert!(found(how, &text, &longer).is_some());
            prop_assert!(found(how, &longer, &text).is_some());
        }
    }

    #[test]
    fn any_bytes_can_be_compared(answer in any::<Vec<u8>>(), given in any::<Vec<u8>>()) {
        for how in EVERY_WAY.into_iter().chain(["by = 'regex'"]) {
            let finding = difference(&answer, &given, &toml::from_str(how).unwrap(), false, "it");
            prop_assert!(finding.is_none_or(|finding| !finding.message.is_empty()));
        }
    }
}
