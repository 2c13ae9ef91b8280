use proptest::prelude::*;

use super::*;
use crate::assignments::cave::fixture::EXAMPLE;
use crate::text::Encoding;

#[test]
fn every_ordinary_way_of_saving_gives_the_clean_form() {
    let spaced = "5  6\n\nR R R R R R \nR . . S R R\n\tR . R R R R\nR . M R R R\nR R R R R R\n\n\n";
    let texts = [
        EXAMPLE.replace('\n', "\r\n"),
        EXAMPLE.replace('\n', "\r"),
        EXAMPLE.trim_end().to_owned(),
        EXAMPLE.to_lowercase(),
        EXAMPLE.replacen(' ', "\n", 1),
        EXAMPLE.replacen(' ', ", ", 1),
        spaced.to_owned(),
        spaced.replace(' ', "\u{A0}"),
    ];
    let encodings = [
        Encoding::Utf8 { mark: true },
        Encoding::Utf16 { big_endian: false, mark: true },
        Encoding::Windows1252,
    ];
    for (text, encoding) in texts.iter().flat_map(|text| encodings.map(|encoding| (text, encoding)))
    {
        assert_eq!(
            corridor().clean_input(&encoding.encode(text)),
            Ok(EXAMPLE.into()),
            "{text:?} in {encoding:?}"
        );
    }
}

#[test]
fn a_bad_file_is_refused_at_its_line_and_column() {
    let wide = format!("1 61\nS{}\n", "R".repeat(60));
    let refusals = [
        ("", (1, 1), "begins with its numbers"),
        ("RRR\nRSR\n", (1, 1), "begins with its numbers"),
        ("0 0\n", (1, 1), "begins with its numbers"),
        ("99999999999999999999999 2\nSM\n", (1, 1), "begins with its numbers"),
        ("4000000000 4000000000\nSM\n", (1, 1), "but the cave has 1 row of 2"),
        ("3 2\nS.M\nRRR\n", (1, 1), "the number of rows comes first"),
        ("2 3\nS.M\n\nRR\n", (4, 1), "row 2 has 2 cells, not 3"),
        ("2 3\nS.M\nR S R\n", (3, 3), "a second start"),
        ("2 3\nS.M\nRRM\n", (3, 3), "a second pool"),
        ("2 3\nS.M\nRé.\n", (3, 2), "`é` is no cell"),
        ("1 3\nR.M\n", (1, 1), "no start"),
        ("2 3\n.S.\nRRM\n", (2, 2), "branches at row 1, column 2"),
        ("1 5\nS...M\n", (2, 5), "at least 2 directions"),
        (&wide, (1, 1), "larger than 60 x 60"),
    ];
    for (file, position, message) in refusals {
        let error = corridor().clean_input(file.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(message), "{file:?}: {error}");
        assert_eq!(error.position(), Some(position), "{error}");
    }
}

#[test]
fn limits_on_fixtures_do_not_bind_solve() {
    let room =
        format!("31 30\nS{}M\n", ".".repeat(28)) + &format!("{}\n", ".".repeat(30)).repeat(30);
    assert!(
        maze()
            .clean_input(room.as_bytes())
            .unwrap_err()
            .to_string()
            .contains("930 cells can be reached")
    );
    assert!(
        corridor()
            .solve(room.as_bytes())
            .unwrap()
            .ends_with(&format!("Path: {}\n", "e".repeat(29)))
    );
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_file_is_refused_or_has_a_clean_form_that_stays(file in "[0-3] [0-3]\n([RSMé. ]{0,4}[\r\n]){0,4}") {
        if let Ok(clean) = maze().clean_input(file.as_bytes()) {
            prop_assert_eq!(maze().clean_input(&clean), Ok(clean.clone()));
        }
    }
}
