//! Comparing layouts cell by cell.

use crate::assignments::cave::answer::{Answer, AnswerPart, Members, require};
use crate::assignments::cave::checks::{EXACT_STRING, FINAL_LAYOUT, START_LAYOUT};
use crate::assignments::cave::draw;
use crate::assignments::cave::engine::{self, ROCK};
use crate::assignments::cave::info::CaveInfo;
use crate::graders::CheckResult;
use crate::grid::Position;
use crate::model::{Cell, Evidence, Finding, Highlight, Role};
use crate::text;

const MAX_DIFF_BYTES: usize = 8 * 1024;

pub fn starting(answer: &Answer) -> AnswerPart<CheckResult> {
    let rows = &require(&answer.start)?.rows;
    Ok(compare(START_LAYOUT, "starting", &answer.info, rows, |yours, wanted| yours == wanted))
}

pub fn last(answer: &Answer) -> AnswerPart<CheckResult> {
    let rows = &require(&answer.last)?.rows;
    Ok(compare(FINAL_LAYOUT, "final", &answer.info, rows, |yours, wanted| {
        (yours == ROCK) == (wanted == ROCK)
    }))
}

fn compare(
    check: &'static str,
    which: &str,
    info: &CaveInfo,
    rows: &[String],
    agree: fn(char, char) -> bool,
) -> CheckResult {
    let (height, width) = (info.cave.rock.height(), info.cave.rock.width());
    let mut differences: Vec<(Position, char)> = Vec::new();
    for (row, (yours, wanted)) in rows.iter().zip(&info.rows).enumerate() {
        let cells =
            yours.chars().zip(wanted.chars()).enumerate().filter(|(_, (a, b))| !agree(*a, *b));
        differences.extend(cells.map(|(column, (yours, _))| (Position { row, column }, yours)));
    }
    let ragged_row =
        rows.iter().map(|row| row.chars().count()).enumerate().find(|(_, cells)| *cells != width);
    let message = match (ragged_row, differences.first()) {
        _ if rows.is_empty() => {
            format!(
                "Your {which} layout is empty, but the cave has {}.",
                text::count(height, "row")
            )
        }
        _ if rows.len() != height => {
            format!(
                "Your {which} layout has {}, but the cave has {height}.",
                text::count(rows.len(), "row")
            )
        }
        (Some((row, cells)), _) => {
            format!(
                "Row {} of your {which} layout has {}, but the cave's rows have {width}.",
                row + 1,
                text::count(cells, "cell")
            )
        }
        (None, Some((at, yours))) => {
            let rule = if check == FINAL_LAYOUT {
                " Rock stays where it is, and a mark is anything but R."
            } else {
                ""
            };
            format!(
                "At {at} your {which} layout has '{yours}', but the cave has '{}'.{rule}",
                info.cave.symbol(*at)
            )
        }
        (None, None) => return CheckResult::right(check),
    };
    let mut pictures = vec![draw::rows("The cave", &info.rows)];
    if !rows.is_empty() {
        let mut yours = draw::rows("Yours", rows);
        if rows.len() == height && ragged_row.is_none() {
            yours.highlights.push(Highlight {
                role: Role::Actual,
                cells: differences.iter().map(|(at, _)| Cell::from(*at)).collect(),
            });
        }
        pictures.push(yours);
    }
    CheckResult::wrong(check, Finding::new(message).with(Evidence::pictures(pictures)))
}

/// Only the form is judged here, since the other checks have charged for the cells.
pub fn exact_string(answer: &Answer, members: &Members) -> AnswerPart<CheckResult> {
    for (string, layout) in members.strings.iter().zip([&answer.start, &answer.last]) {
        let (returned, rows) = (require(string)?, &require(layout)?.rows);
        let is_rectangle =
            rows.len() > 1 && rows.iter().all(|row| row.chars().count() == rows[0].chars().count());
        let wanted = engine::layout(if is_rectangle { rows } else { &answer.info.rows });
        if *returned != wanted {
            let message = if format!("{returned}\n") == wanted {
                "toString() has no \\n after its last row."
            } else {
                "toString() must return each row followed by \\n, with nothing else added."
            };
            let kept = |text: &str| text[..text.floor_char_boundary(MAX_DIFF_BYTES)].to_owned();
            let diff =
                Evidence::Diff { expected: kept(&wanted), actual: kept(returned), first_line: 1 };
            return Ok(CheckResult::wrong(EXACT_STRING, Finding::new(message).with(diff)));
        }
    }
    Ok(CheckResult::right(EXACT_STRING))
}
