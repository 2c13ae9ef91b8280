//! Reading fixtures as people save them, and refusing bad ones.

use proptest::prelude::*;

use super::{fixtures, named, seeded, standard};
use crate::assignments::Engine;
use crate::assignments::match3::{Options, assignment, engine};
use crate::text::Encoding;

fn example() -> String {
    named(&["example"])[0].input_text().to_owned()
}

fn refusal(text: &str) -> String {
    standard().clean_input(text.as_bytes()).unwrap_err().to_string()
}

#[test]
fn every_ordinary_way_of_saving_gives_the_clean_form() {
    let clean = example();
    let forms = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "  \n\n"),
        clean.replace('\n', " "),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{A0}"),
        format!("\n{}", clean.trim_end()),
    ];
    let encodings = [
        Encoding::Utf8 { mark: true },
        Encoding::Utf16 { big_endian: false, mark: true },
        Encoding::Windows1252,
    ];
    for (form, encoding) in forms.iter().flat_map(|form| encodings.map(|e| (form, e))) {
        assert_eq!(*standard().clean_input(&encoding.encode(form)).unwrap(), *clean.as_bytes());
    }
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let good = example();
    let with_line = |number: usize, text: &str| {
        let mut lines: Vec<&str> = good.lines().collect();
        lines[number - 1] = text;
        lines.join("\n")
    };
    let refusals = [
        (String::new(), "line 1: the file ends before the number of rows"),
        (with_line(1, "7 8"), "line 1: the board is 7 x 8, not 8 x 8"),
        (with_line(1, "4000000000 4000000000"), "line 1: the number of rows is `4000000000`"),
        (with_line(4, "1 2 3 1 2 3 1"), "line 4: row 3 has 7 numbers, but the header says 8"),
        (with_line(4, ""), "line 10: the header says 8 rows, but there are 7"),
        (
            with_line(4, "1 2 3 1 2 3 1 2\n2 1 2 1 2 1 2 1"),
            "line 10: the header says 8 rows, but here",
        ),
        (with_line(4, "1 2 x 1 2 3 1 2"), "line 4: the cell at row 3, column 3 is `x`"),
        (with_line(4, "1 2 6 1 2 3 1 2"), "line 4: the cell at row 3, column 3 is `6`"),
        (with_line(4, "1 2 0 1 2 3 1 2"), "line 4: the empty cell at row 3, column 3 lies under"),
        (with_line(10, "100001"), "line 10: the number of refill colours is `100001`"),
        (with_line(10, "24"), "line 11: the file ends before refill colour 24 of 24"),
        (with_line(10, "22"), "line 11: the file goes on after its 22 refill colours"),
        (format!("8 8 {} 1 3", "0 ".repeat(64)), "this game does not settle within 100 steps"),
    ];
    for (text, start) in refusals {
        assert!(refusal(&text).starts_with(start), "{}", refusal(&text));
    }
}

#[test]
fn solve_takes_boards_up_to_a_hundred_a_side() {
    assert!(standard().solve(format!("1 100 {} 1 1", "8 9 ".repeat(50)).as_bytes()).is_ok());
    assert!(standard().solve(format!("1 101 {} 7 1 1", "8 9 ".repeat(50)).as_bytes()).is_err());
}

#[test]
fn options_out_of_range_are_refused() {
    let usual = Options::default;
    let bad = [
        Options { rows: 2, ..usual() },
        Options { columns: 31, ..usual() },
        Options { colours: 10, ..usual() },
        Options { points: Vec::new(), ..usual() },
    ];
    assert!(bad.into_iter().all(|options| assignment(options).is_err()));
}

#[test]
fn the_fixtures_hold_every_size_of_group() {
    let games = fixtures().into_iter().map(|case| standard().played(case.input_text()).unwrap().1);
    let steps = games.flat_map(|game| game.steps);
    let sizes: Vec<usize> = steps.flat_map(|step| step.groups()).map(|group| group.len()).collect();
    assert!((engine::MIN_RUN..=12).chain([64]).all(|size| sizes.contains(&size)));
}

#[test]
fn the_handouts_show_the_references_own_game() {
    let answer = standard().solve(example().as_bytes()).unwrap();
    let given = include_str!("../../../../specs/match3.md");
    assert!(given.contains(&example()) && given.contains(&answer));
    assert!(include_str!("../../../../specs/match3-random.md").contains(&answer));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_fixture_is_refused_or_cleaned_for_good(
        place in 0..180usize,
        cut in 0..4usize,
        insert in "[0-9 \nx\u{e9}-]{0,4}",
    ) {
        let mut text = include_str!("../../../../fixtures/match3/example.txt").to_owned();
        let start = place.min(text.len() - cut);
        text.replace_range(start..start + cut, &insert);
        if let Ok(clean) = standard().clean_input(text.as_bytes()) {
            prop_assert_eq!(standard().clean_input(&clean), Ok(clean));
        }
    }
}
