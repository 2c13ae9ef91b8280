//! The engine against worked games, recorded games and properties.

use proptest::prelude::*;
use serde_json::Value;

use super::{seeded, standard};
use crate::assignments::Engine;
use crate::assignments::match3::Options;
use crate::assignments::match3::board::{Board, Cells, Tile, gaps, sample};
use crate::assignments::match3::engine::{
    Axis, fall, fill, groups, lines, mark, play, points, runs,
};
use crate::grid::Grid;

fn group_sizes(rows: &str) -> Vec<usize> {
    groups(&runs(&sample(rows))).iter().map(Cells::len).collect()
}

#[test]
fn a_small_game_is_printed_in_the_contracts_form() {
    let answer = standard().solve(b"3 4  2 3 2 3  1 1 1 2  3 2 3 2  3  4 5 4").unwrap();
    let expected = "Step 1\n2 3 2 3\n1 1 1 2\n3 2 3 2\n\n2 3 2 3\n* * * 2\n3 2 3 2\n\n\
        . . . 3\n2 3 2 2\n3 2 3 2\nPoints: 10\nSettled\n4 5 4 3\n2 3 2 2\n3 2 3 2\nTotal: 10\n";
    assert_eq!(answer, expected);
}

#[test]
fn runs_group_only_when_they_share_a_cell() {
    assert_eq!(group_sizes("123 132 111"), [5]);
    assert_eq!(group_sizes("121 111 131"), [7]);
    assert_eq!(group_sizes("111 111 111"), [9]);
    assert_eq!(group_sizes("111 111 232"), [3, 3]);
    assert_eq!(group_sizes("1111 2132 3223"), [4]);
    assert!(group_sizes("... 112 122").is_empty());
}

#[test]
fn the_table_goes_on_past_its_last_entry() {
    let scores = [2, 3, 8, 10, 11, 64].map(|cells| points(cells, &Options::default()));
    assert_eq!(scores, [0, 10, 70, 150, 200, 2850]);
}

#[test]
fn columns_fill_from_the_left_and_from_the_bottom() {
    assert_eq!(
        fill(&sample("... .5. 555"), [1, 2, 3, 4].into_iter().cycle()),
        sample("231 154 555")
    );
}

/// The games were worked out from the handout by a program that shares no code with the engine.
#[test]
fn every_recorded_game_is_reproduced() {
    let board = |rows: &Value| sample(rows.as_str().unwrap());
    let records: Vec<Value> = serde_json::from_str(include_str!("games.json")).unwrap();
    assert_eq!(records.len(), 24);
    for stages in records {
        let refill: Vec<u8> = serde_json::from_value(stages["refill"].clone()).unwrap();
        let colours = refill.into_iter().cycle();
        let game = play(&board(&stages["board"]), colours, &Options::default()).unwrap();
        let recorded = stages["steps"].as_array().unwrap();
        assert_eq!(game.steps.len(), recorded.len());
        for (step, recorded) in game.steps.iter().zip(recorded) {
            assert_eq!(step.marked, board(&recorded["marked"]));
            assert_eq!(step.fallen, board(&recorded["fallen"]));
            assert_eq!(step.points, recorded["points"]);
        }
        assert_eq!(game.settled, board(&stages["settled"]));
        assert_eq!(game.total, stages["total"]);
    }
}

fn boards() -> impl Strategy<Value = Board> {
    (1..8usize, 1..8usize, prop::collection::vec(1..=3u8, 49)).prop_map(
        |(height, width, colours)| {
            Grid::from_fn(height, width, |at| Tile::Colour(colours[at.row * 7 + at.column]))
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn groups_are_exactly_the_cells_in_some_line_of_three(board in boards()) {
        let all_lines = [lines(&board, Axis::Across), lines(&board, Axis::Down)].concat();
        let threes = all_lines.iter().flat_map(|line| line.windows(3));
        let equal = threes.filter(|three| three.iter().all(|&at| board[at] == board[three[0]]));
        let expected: Cells = equal.flatten().copied().collect();
        let groups = groups(&runs(&board));
        prop_assert_eq!(groups.iter().map(Cells::len).sum::<usize>(), expected.len());
        prop_assert_eq!(gaps(&mark(&board, &groups)), expected);
    }

    #[test]
    fn falling_keeps_each_columns_order_and_leaves_gaps_on_top(board in boards()) {
        let marked = mark(&board, &groups(&runs(&board)));
        let fallen = fall(&marked);
        for column in lines(&board, Axis::Down) {
            let colours = |board: &Board| -> Vec<u8> {
                column.iter().filter_map(|&at| board[at].colour()).collect()
            };
            prop_assert_eq!(colours(&marked), colours(&fallen));
            prop_assert!(column.iter().map(|&at| !fallen[at].is_gap()).is_sorted());
        }
    }

    #[test]
    fn a_settled_board_is_full_and_has_no_run(
        board in boards(),
        refill in prop::collection::vec(1..=5u8, 1..30),
    ) {
        if let Some(game) = play(&board, refill.into_iter().cycle(), &Options::default()) {
            prop_assert!(gaps(&game.settled).is_empty() && runs(&game.settled).is_empty());
        }
    }
}
