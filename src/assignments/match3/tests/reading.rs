//! The many ways in which a right game may be printed, and some in which it may not.

use proptest::prelude::*;

use super::{Trial, named, output, random, seeded};
use crate::assignments::match3::mistakes::{Direction, Mistake, Order, Shared};
use crate::assignments::match3::{random_games, simulate};
use crate::model::Case;

/// Cases with a wholly empty row, a wholly empty board, no step, several steps and a large score.
fn awkward() -> Vec<Case> {
    let mut names = vec!["example", "cascade-long", "no-match", "refill-empty-start"];
    names.extend(["run-across-4", "run-across-8", "shape-size-64", "refill-gaps-at-start"]);
    named(&names)
}

/// A way to print. In the templates `{p}` is a step's points, `{t}` the total so far, `{n}` the
/// step's number and `{r}` the row's; `{c}` is the row's cells.
#[derive(Clone, Copy, Debug)]
struct Style {
    opening: &'static str,
    step: &'static str,
    row: &'static str,
    spacer: &'static str,
    empty: &'static str,
    between: &'static str,
    points: &'static str,
    settled: &'static str,
    total: &'static str,
}

const PLAIN: Style = Style {
    opening: "",
    step: "Step {n}\n",
    row: "{c}\n",
    spacer: " ",
    empty: ".",
    between: "\n",
    points: "Points: {p}\n",
    settled: "Settled\n",
    total: "Total: {t}\n",
};
const OPENINGS: [&str; 8] = [
    "",
    "Enter 8 rows: ",
    "Reading the board... ",
    "********\n Match-3 v2.0 (2026)\n********\n\n",
    "Seed: 12741834\n",
    "[(1, 2), (1, 3), (1, 4), (1, 5)]\n",
    "\u{FEFF}\x1B[2J\x1B[H",
    "1 2 3 4 5 6 7 8\n",
];
const STEPS: [&str; 5] = ["", "Step {n}\n", "Step {n} -------\n", "第{n}步：\n", "\n\n#{n}\n\n"];
const ROWS: [&str; 10] = [
    "{c}\n",
    "{c}  \r\n",
    "{c}\n\n",
    "  {c}\n",
    "|{c}|\n",
    "[{c}]\n",
    "Row {r}: {c}\n",
    "{r} │ {c} │\n",
    "{r}  {c}\n",
    "\x1B[1;32m{c}\x1B[0m\n",
];
const SPACERS: [&str; 5] = ["", " ", "  ", "\t", ", "];
const EMPTIES: [&str; 5] = [".", "0", "_", "-", " "];
const BETWEENS: [&str; 7] =
    ["", "\n", "\n\n\n", "--------\n", "********\n", "- - - - - - - -\n", "\nNext:\n"];
const POINTS: [&str; 9] = [
    "{p}\n",
    "Points: {p}\n",
    "Points: {p}, total: {t}\n",
    "Total so far {t} (+{p})\n",
    "Step {n}: {p} points\n",
    "得分：{p}\n",
    "Очки за шаг {n}:\n{p}\n",
    "score={p}.000\n",
    "Points.......{p}\n",
];
const TOTALS: [&str; 5] = [
    "{t}",
    "Total: {t}\n",
    "{t} points in {n} steps\n",
    "After {n} steps you have {t}.\n\n\n\n\n\n\n\n\n\nBye!\n",
    "--------\n总分：{t}\n--------\n",
];

impl Style {
    /// The reference's form of a game, printed in this style.
    fn style(&self, plain: &str) -> String {
        let (mut text, mut step, mut row, mut total) = (self.opening.to_owned(), 0, 0, 0);
        for line in plain.lines() {
            let (label, number) = line.split_once(' ').unwrap_or((line, ""));
            let template = match label {
                "" => self.between,
                "Step" => self.step,
                "Points:" => self.points,
                "Settled" => self.settled,
                "Total:" => self.total,
                _ => self.row,
            };
            step += usize::from(label == "Step");
            row = if line.len() == 15 { row + 1 } else { 0 };
            total += if label == "Points:" { number.parse().unwrap() } else { 0 };
            let cells = line.replace(' ', self.spacer).replace('.', self.empty);
            text += &(template.replace("{c}", &cells).replace("{p}", number))
                .replace("{t}", &total.to_string())
                .replace("{n}", &step.to_string())
                .replace("{r}", &row.to_string());
        }
        text
    }
}

fn styles() -> impl Strategy<Value = Style> {
    let any = |choices: &'static [&'static str]| prop::sample::select(choices);
    let rows = (any(&ROWS), any(&SPACERS), any(&EMPTIES), any(&BETWEENS));
    let labels = (any(&OPENINGS), any(&STEPS), any(&POINTS), any(&["", "End\n"]), any(&TOTALS));
    (rows, labels).prop_map(|(rows, (opening, step, points, settled, total))| {
        let (row, spacer, empty, between) = rows;
        Style { opening, step, row, spacer, empty, between, points, settled, total }
    })
}

#[track_caller]
fn assert_right(program: impl Fn(&Case) -> String) {
    assert_eq!(Trial::new(&awkward(), program).messages(), [""; 0]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_right_game_is_right_in_any_style(style in styles()) {
        let cases = awkward();
        let trial = Trial::new(&cases, |case| style.style(&output(&[], case)));
        prop_assert_eq!(trial.messages(), [""; 0]);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_wrong_game_loses_the_same_checks_in_any_style(
        style in styles(),
        mistake in prop::sample::select(vec![
            Mistake::Falls(Direction::Up),
            Mistake::CrossingApart(Shared::InBoth),
            Mistake::NoCascade { refills: false },
            Mistake::Refill(Order { by_rows: true, from_top: true, from_right: false }),
        ]),
    ) {
        // Blank rows under a board cannot be told from the blank lines around it.
        prop_assume!(style.empty != " " || mistake != Mistake::Falls(Direction::Up));
        let cases = awkward();
        let dressed = Trial::new(&cases, |case| style.style(&output(&[mistake], case)));
        let plain = Trial::new(&cases, |case| output(&[mistake], case));
        prop_assert_eq!(dressed.checks_that(false), plain.checks_that(false));
    }

    #[test]
    fn a_right_random_game_is_right_in_any_style(style in styles()) {
        let games = &random_games::games()[..8];
        let plain = |game: &Case| simulate(&random(), None, game).stdout;
        let program = |game: &Case| style.style(&String::from_utf8_lossy(&plain(game)));
        prop_assert_eq!(Trial { rules: random(), ..Trial::new(games, program) }.messages(), [""; 0]);
    }

    #[test]
    fn any_output_gets_a_mark_for_every_check(
        junk in "([1-5*. _-]{8}\n|[0-9 ,.:|é：\u{1b}\\[a-c-]{0,20}\n){0,40}",
        kept in 0..600usize,
    ) {
        let cases = named(&["example"]);
        let trial = Trial::new(&cases, |case| format!("{}{junk}", &output(&[], case)[..kept]));
        prop_assert_eq!(trial.judge()[0].results.len(), 7);
        prop_assert!(trial.codes().is_empty());
    }
}

#[test]
fn thousands_may_be_set_apart() {
    for written in ["2,850", "2.850", "2 850", "2\u{202F}850", "２８５０"] {
        assert_right(|case| output(&[], case).replace("2850", written));
    }
}

#[test]
fn a_total_of_nothing_may_be_left_out() {
    assert_right(|case| output(&[], case).replace("Total: 0", "No match on this 8x8 board"));
}

#[test]
fn the_input_may_be_shown_first_and_the_last_board_twice() {
    assert_right(|case| {
        let board: Vec<&str> = case.input_text().lines().skip(1).take(8).collect();
        format!("Start:\n{}\n\n{}", board.join("\n"), output(&[], case))
    });
    assert_right(|case| {
        let plain = output(&[], case);
        let (steps, end) = plain.split_once("Settled\n").unwrap();
        format!("{steps}Step 9\n{}Settled\n{end}", &end[..8 * 16])
    });
}

#[test]
fn a_list_of_guesses_earns_nothing() {
    let cases = named(&["run-across-3", "run-across-4", "run-across-5"]);
    for points in ["Points: 10 15 20 30\n", "Points: 10\nPoints: 15\nPoints: 20\n"] {
        let trial = Trial::new(&cases, |case| Style { points, ..PLAIN }.style(&output(&[], case)));
        assert!(!trial.checks_that(true).contains(&"points"));
    }
}

#[test]
fn a_remark_changes_nothing() {
    let cases = awkward();
    let constant = Style { points: "Points: 10\n", ..PLAIN };
    for remark in
        ["bye\n", "Last move: w\n", "Plansza 8 na 8, wersja 2, czas 7 ms\n", "残り 3 手\n"]
    {
        for style in [PLAIN, constant] {
            let plain = |case: &Case| style.style(&output(&[], case));
            let remarked = |case: &Case| {
                let round = |line: &str| {
                    let remark = if line.contains(':') { remark } else { "" };
                    format!("{remark}{line}\n{remark}")
                };
                plain(case).lines().map(round).collect()
            };
            assert_eq!(
                Trial::new(&cases, remarked).messages(),
                Trial::new(&cases, plain).messages()
            );
        }
    }
}

#[test]
fn a_label_is_found_among_any_number_of_lines_that_end_alike() {
    assert_right(|case| {
        let round = |(at, line): (usize, &str)| match line.strip_prefix("Points: ") {
            Some(points) => {
                let others = |times| "punti del gruppo: 7\n".repeat(times);
                format!(
                    "{}somma del gruppo: {points}\n{}",
                    others(case.name.len() % 4),
                    others(at % 3)
                )
            }
            None => format!("{line}\n"),
        };
        output(&[], case).lines().enumerate().map(round).collect()
    });
}

#[test]
fn one_reading_must_hold_throughout() {
    let cases = named(&["run-across-3", "run-across-4"]);
    let points = "Points: 10, or 15\n";
    let trial = Trial::new(&cases, |case| Style { points, ..PLAIN }.style(&output(&[], case)));
    assert_eq!(trial.messages().len(), 1);
}

#[test]
fn a_step_number_is_not_taken_for_points() {
    let cases = named(&["example"]);
    let trial = Trial::new(&cases, |case| Style { points: "", ..PLAIN }.style(&output(&[], case)));
    assert!(trial.messages()[0].starts_with("Step 1's points were not found"));
}

#[test]
fn unreadable_output_says_where_and_what_was_expected() {
    let cases = named(&["example"]);
    let message = |change: fn(String) -> String| {
        Trial::new(&cases, |case| change(output(&[], case))).messages().remove(0)
    };
    assert_eq!(
        message(|plain| plain.replace('*', "X")),
        "Reading stopped at line 12 of your output: it has `3 5 1 5 X X X X`. \
         Expected step 1's board with `*` marks, as 8 rows of 8 cells."
    );
    assert_eq!(
        message(|plain| plain.replace('.', "#")),
        "Reading stopped at line 20 of your output, after 1 step: it has `5 # # # # # # #`. \
         Expected step 1's board after falling, as 8 rows of 8 cells."
    );
    assert_eq!(
        message(|_| "Hello\n".into()),
        "Reading stopped at line 1 of your output: it has `Hello`. \
         Expected the first board, as 8 rows of 8 cells."
    );
    assert!(message(|plain| plain[..7 + 3 * 16].into()).contains("only 3 rows can be read"));
}

#[test]
fn a_cell_of_two_digits_is_told_as_that_wherever_it_stands() {
    let cases = named(&["example"]);
    let plain = output(&[], &cases[0]);
    let rows = plain.lines().enumerate().filter(|(_, line)| line.len() == 15);
    for ((broken, row), column) in rows.flat_map(|row| [0, 2, 7].map(|column| (row, column))) {
        let mut cells: Vec<&str> = row.split(' ').collect();
        cells[column] = "23";
        let row = cells.join(" ");
        let mut lines: Vec<&str> = plain.lines().collect();
        lines[broken] = &row;
        let told = Trial::new(&cases, |_| lines.join("\n")).messages().remove(0);
        assert!(told.starts_with(&format!("Reading stopped at line {} ", broken + 1)), "{told}");
        assert!(told.contains(&format!("`{row}`, and 23 is not a colour.")), "{told}");
    }
}

#[test]
fn a_mebibyte_of_junk_is_judged_in_good_time() {
    let cases = named(&["refill-empty-start"]);
    let started = std::time::Instant::now();
    for line in ["\n", "1", "--------\n", "12312312\n", "x 1 2 3 4 5 1 2 3\n", "Points: 10 20\n"] {
        let junk = line.repeat((1 << 20) / line.len());
        let trial = Trial::new(&cases, |case| format!("{}{junk}", &output(&[], case)[..400]));
        assert!(trial.checks_that(false).contains(&"result"));
    }
    // Linear work takes a few seconds without optimisation; quadratic work would take hours.
    assert!(started.elapsed().as_secs() < 120);
}

#[test]
fn a_blank_cell_between_tabs_or_commas_may_take_no_room() {
    let cases = awkward();
    for spacer in ["\t", ",", ", ", "|"] {
        let row = |line: &str| match line.len() {
            15 => line.replace(' ', spacer).replace('.', "") + "\n",
            _ => format!("{line}\n"),
        };
        let trial = Trial::new(&cases, |case| output(&[], case).lines().map(row).collect());
        assert_eq!(trial.messages(), [""; 0], "{spacer:?}");
    }
}

#[test]
fn a_total_before_the_settled_board_is_said_not_to_be_found() {
    let cases = named(&["example"]);
    let plain = output(&[], &cases[0]);
    let early = plain.replace("Total: 45\n", "").replace("Settled", "Total: 45\nSettled");
    let marks = Trial::new(&cases, |_| early.clone()).judge().remove(0).results;
    let told: Vec<String> = marks.into_iter().filter_map(|m| Some(m.finding?.message)).collect();
    assert!(told.len() == 2 && told.iter().all(|told| told.contains("settled board")), "{told:?}");
}
