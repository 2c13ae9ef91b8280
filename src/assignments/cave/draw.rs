//! Caves as evidence.

use super::engine::{End, Move, OPEN, POOL, ROCK, START};
use super::info::CaveInfo;
use crate::model::{Cell, Picture, Role, Shade, Swatch, Trail};

/// A student's layout may be any size, and only its start is worth keeping.
const MAX_SIDE: usize = 120;

pub fn rows(title: &str, rows: &[String]) -> Picture {
    let shades =
        [(ROCK, Shade::Solid), (OPEN, Shade::Empty), (START, Shade::Accent), (POOL, Shade::Accent)];
    let is_cut = rows.len() > MAX_SIDE || rows.iter().any(|row| row.chars().count() > MAX_SIDE);
    Picture {
        title: title.to_owned(),
        rows: rows.iter().take(MAX_SIDE).map(|row| row.chars().take(MAX_SIDE).collect()).collect(),
        palette: shades.map(|(symbol, shade)| Swatch { symbol, shade }).into(),
        caption: if is_cut { format!("cut to {MAX_SIDE} rows and columns") } else { String::new() },
        ..Picture::default()
    }
}

pub fn cave(info: &CaveInfo) -> Picture {
    Picture { rows: info.rows.clone(), ..rows("", &[]) }
}

/// The cave with a right path on it, if it has one.
pub fn solved(info: &CaveInfo) -> Picture {
    Picture {
        trails: info.path.iter().map(|path| trail(info, path, Role::Expected)).collect(),
        ..cave(info)
    }
}

/// The cave with the student's moves as far as they go, and a right path.
pub fn walked(info: &CaveInfo, moves: &[Move], caption: &str) -> Picture {
    let mut picture = Picture { caption: caption.to_owned(), ..solved(info) };
    picture.trails.push(trail(info, moves, Role::Actual));
    picture
}

fn trail(info: &CaveInfo, moves: &[Move], role: Role) -> Trail {
    let walk = info.cave.walk(moves);
    let mut cells: Vec<Cell> = walk.cells.into_iter().map(Cell::from).collect();
    let blocked = match (walk.end, cells.last()) {
        (
            End::PastPool(step) | End::IntoRock(step) | End::OffGrid(step) | End::Revisit(step),
            Some(&last),
        ) => {
            let (down, right) = step.offset();
            cells.push(Cell {
                row: last.row.saturating_add_signed(down),
                column: last.column.saturating_add_signed(right),
            });
            true
        }
        _ => false,
    };
    Trail { role, cells, blocked }
}
