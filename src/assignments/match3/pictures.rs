//! Boards and groups as evidence.

use super::board::{Board, Cells, Tile, differences};
use super::engine;
use super::options::Options;
use super::puzzle::Puzzle;
use super::reading::{PrintedNumber, Transcript};
use crate::model::{Evidence, Highlight, Picture, Role, Shade, Swatch};

/// A longer cascade is cut short in the step-by-step view.
const MAX_STEPS_DRAWN: usize = 20;
const MAX_COLOURS_LISTED: usize = 16;

pub fn picture(title: impl Into<String>, board: &Board) -> Picture {
    let shade = |tile: Tile| match tile {
        Tile::Empty => Shade::Empty,
        Tile::Removed => Shade::Accent,
        Tile::Colour(colour) => Shade::Colour(colour),
    };
    let swatch = |&tile: &Tile| Swatch { symbol: tile.symbol(), shade: shade(tile) };
    let mut palette: Vec<Swatch> = board.rows().flatten().map(swatch).collect();
    palette.sort_by_key(|swatch| swatch.symbol);
    palette.dedup();
    let rows = board.rows().map(|row| row.iter().map(|tile| tile.symbol()).collect()).collect();
    Picture { title: title.into(), rows, palette, ..Picture::default() }
}

pub fn input(Puzzle { board, refill }: &Puzzle) -> Evidence {
    let listed: Vec<String> = refill.iter().take(MAX_COLOURS_LISTED).map(u8::to_string).collect();
    let cut = if refill.len() > listed.len() { " ..." } else { "" };
    let caption = format!("Refill: {}{cut}", listed.join(" "));
    Evidence::pictures([Picture { caption, ..picture("Input", board) }])
}

pub fn pointing_at(mut picture: Picture, role: Role, cells: &Cells) -> Picture {
    if !cells.is_empty() {
        let cells = cells.iter().map(|&at| at.into()).collect();
        picture.highlights.push(Highlight { role, cells });
    }
    picture
}

/// The student's board beside the right one, with the cells that differ pointed at.
pub fn side_by_side(yours: &Board, right: &Board) -> Evidence {
    let cells = differences(yours, right);
    Evidence::pictures([
        pointing_at(picture("Yours", yours), Role::Actual, &cells),
        pointing_at(picture("Expected", right), Role::Expected, &cells),
    ])
}

pub fn points_by_group(groups: &[Cells], filled: &Board, options: &Options) -> Evidence {
    let row = |group: &Cells| {
        let &first = group.first()?;
        let (colour, points) = (filled[first].symbol(), engine::points(group.len(), options));
        Some(vec![first.to_string(), colour.into(), group.len().to_string(), points.to_string()])
    };
    Evidence::Table {
        header: ["Group at", "Colour", "Cells", "Points"].map(String::from).into(),
        rows: groups.iter().filter_map(row).collect(),
    }
}

/// The student's game as it was read, a row of boards for each step.
pub fn cascade(game: &Transcript) -> Vec<Evidence> {
    let mut evidence = Vec::new();
    for (number, step) in (1..).zip(&game.steps).take(MAX_STEPS_DRAWN) {
        let marks = engine::mark(&step.filled, &engine::groups(&engine::runs(&step.filled)));
        let mut pictures = vec![
            picture(format!("Your step {number}"), &step.filled),
            compared("Marked", &step.marked, &marks),
        ];
        if let Some(fallen) = &step.fallen {
            let caption = caption("Points", step.points, step.due);
            let fallen = compared("Fallen", fallen, &engine::fall(&step.marked));
            pictures.push(Picture { caption, ..fallen });
        }
        evidence.push(Evidence::pictures(pictures));
    }
    if let Ok(ending) = &game.end {
        let title = match game.steps.len() {
            steps if steps > MAX_STEPS_DRAWN => format!("Settled, after step {steps}"),
            _ => "Settled".to_owned(),
        };
        let caption = caption("Total", ending.total, game.sum());
        evidence.push(Evidence::pictures([Picture { caption, ..picture(title, &ending.settled) }]));
    }
    evidence
}

fn compared(title: &str, yours: &Board, right: &Board) -> Picture {
    pointing_at(picture(title, yours), Role::Actual, &differences(yours, right))
}

fn caption(label: &str, stated: PrintedNumber, due: i64) -> String {
    match stated.number() {
        Some(number) if number == due => format!("{label}: {number}"),
        Some(number) => format!("{label}: {number}, expected {due}"),
        None => format!("{label}: not found, expected {due}"),
    }
}
