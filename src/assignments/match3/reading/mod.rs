//! Reading the games that a program printed, however it formatted them.

mod boards;
mod lines;
mod numbers;
mod pattern;
mod stages;
mod transcript;

pub use numbers::PrintedNumber;
pub use transcript::{Ending, ParseError, PrintedStep, Transcript};

use super::Options;
use super::engine;
use super::marks;
use super::puzzle::Puzzle;
use boards::Rows;
use lines::{Kind, most_common};
use numbers::Slot;
use stages::Reader;

/// So much of each output is enough to learn its style.
const SAMPLE_BYTES: usize = 8 * 1024;

/// Reads one program's outputs together, so that one way of reading holds for them all.
pub fn read(outputs: &[(&Puzzle, &[u8])], options: &Options) -> Vec<Transcript> {
    let texts: Vec<String> = outputs.iter().map(|output| lines::plain_text(output.1)).collect();
    let outputs = || outputs.iter().map(|output| output.0).zip(&texts);
    let empty = usual_empty_symbol(outputs(), options);
    let game = |(puzzle, text): (&Puzzle, &String)| {
        let mut rows = lines::rows(text, &puzzle.board, options.colours);
        let mut numbers = 0;
        rows.retain_mut(|row| {
            row.texts_before += numbers;
            let is_row =
                row.kind != Kind::Doubtful || row.empty.zip(empty).is_none_or(|(a, b)| a == b);
            // A score such as `2850.000` parts two boards, as any text does.
            numbers += usize::from(!is_row && !row.tiles.iter().all(|tile| tile.is_gap()));
            is_row
        });
        Reader::new(text, &Rows::new(rows)).game(puzzle, options)
    };
    let mut games: Vec<Transcript> = outputs().map(game).collect();
    read_points(&mut games, &texts, options);
    read_totals(&mut games, &texts);
    games
}

/// How empty cells are written beside colours. A line of some other symbol is then a decoration.
fn usual_empty_symbol<'a>(
    outputs: impl Iterator<Item = (&'a Puzzle, &'a String)>,
    options: &Options,
) -> Option<char> {
    let rows = outputs.flat_map(|(puzzle, text)| {
        let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
        lines::rows(sample, &puzzle.board, options.colours)
    });
    most_common(rows.filter(|row| row.kind == Kind::Certain).filter_map(|row| row.empty))
}

fn read_points(games: &mut [Transcript], texts: &[String], options: &Options) {
    let mut slots = Vec::new();
    for (game, text) in games.iter().zip(texts) {
        slots.extend((1..).zip(&game.steps).map(|(number, step)| Slot {
            text: text.get(step.after.clone()).unwrap_or_default(),
            due: step.due,
            step: number,
            may_be_left_out: false,
        }));
    }
    let steps = games.iter_mut().flat_map(|game| &mut game.steps);
    for (step, points) in steps.zip(numbers::read(&slots)) {
        step.points = points;
        if let Some(points) = points.number().filter(|&points| points != step.due) {
            let groups = marks::groups_of_marks(&step.filled, &step.marked, Some(points), options);
            step.due = engine::score(&groups, options);
        }
    }
}

fn read_totals(games: &mut [Transcript], texts: &[String]) {
    let slots = games.iter().zip(texts).filter_map(|(game, text)| {
        Some(Slot {
            text: text.get(game.end.as_ref().ok()?.after.clone()).unwrap_or_default(),
            due: game.sum(),
            step: game.steps.len(),
            may_be_left_out: game.steps.is_empty(),
        })
    });
    let totals = numbers::read(&slots.collect::<Vec<_>>());
    for (ending, total) in games.iter_mut().filter_map(|game| game.end.as_mut().ok()).zip(totals) {
        ending.total = total;
    }
}
