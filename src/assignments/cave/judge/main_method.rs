//! What `main` prints about caves of the student's own choosing.

use itertools::Itertools;

use super::own_cave::cave_files;
use crate::assignments::cave::checks::{
    MAIN_CAVES, MAIN_CHECKS, MAIN_FINAL_LAYOUTS, MAIN_ORDER, MAIN_PATHS,
};
use crate::assignments::cave::fixture::{self, EXAMPLE};
use crate::assignments::cave::info::CaveInfo;
use crate::assignments::cave::options::Options;
use crate::assignments::cave::output::layouts::{self, Layout};
use crate::assignments::cave::output::{self, mentions::mentions};
use crate::assignments::cave::path::{PathAnswer, PathError};
use crate::graders::{Judgement, Mark};
use crate::model::{Credit, Evidence, Files, Finding, Reply, Run};
use crate::text;

const EXPLORERS: usize = 2;
/// These bound the work on very long output.
const MAX_CAVES: usize = 24;
const MAX_ROWS: usize = 120;

/// What was shown of one explorer.
struct ShownExplorer {
    start: bool,
    last: bool,
    path: bool,
    in_order: bool,
}

pub fn judge(options: &Options, run: &Run, files: &Files) -> Judgement {
    if run.replies.contains(&Reply::Missing) {
        let finding = Finding::new("There is no main method. Add one that shows two explorers.");
        return MAIN_CHECKS.into_iter().map(|check| Mark::wrong(check, finding.clone())).collect();
    }
    let text = if run.failure.is_some() { String::new() } else { output::plain(&run.stdout) };
    let caves = caves(options, &text, files);
    let shown: Vec<ShownExplorer> =
        caves.iter().flat_map(|info| explorers(&text, info)).take(MAX_CAVES).collect();
    let mark = |check, what: &str, has: fn(&ShownExplorer) -> bool| {
        let count = shown.iter().filter(|explorer| has(explorer)).count();
        if count >= EXPLORERS {
            return Mark::right(check);
        }
        let message = format!(
            "main shows {what} for {}. For two or more, print the starting layout, the final layout and the path, in that order.",
            text::count(count, "explorer")
        );
        let finding = Finding::new(message).with(Evidence::log("What main printed", &text));
        Mark::partly(check, Credit::ratio(count as u64, EXPLORERS as u64), finding)
    };
    [
        mark(MAIN_CAVES, "a starting layout", |shown| shown.start),
        mark(MAIN_PATHS, "a path to the pool", |shown| shown.path),
        mark(MAIN_FINAL_LAYOUTS, "a final layout", |shown| shown.last),
        mark(MAIN_ORDER, "things in the right order", |shown| shown.in_order),
    ]
    .into_iter()
    .collect()
}

/// The caves that `main` may be showing: printed ones, the example, and the submitted files.
fn caves(options: &Options, text: &str, files: &Files) -> Vec<CaveInfo> {
    let named = cave_files(files).map(|(_, saved)| saved).chain([EXAMPLE.as_bytes()]);
    let mut caves: Vec<CaveInfo> =
        named.filter_map(|saved| CaveInfo::read(saved, options.shortest)).collect();
    caves.retain(|info| !layouts::fitting(text, info).is_empty());
    for shape in layouts::shapes(text, 0..text.len(), 0).iter().take(MAX_CAVES) {
        // With nothing between two layouts, only the first rows are the starting one.
        let heights = (2..=shape.rows.len().min(MAX_ROWS)).rev();
        let mut readings =
            heights.filter_map(|height| fixture::from_rows(&shape.rows[..height]).ok());
        let is_known =
            |info: &CaveInfo| !layouts::fitting(&text[shape.span.clone()], info).is_empty();
        if caves.iter().any(is_known) {
            continue;
        }
        let longest = readings.clone().next();
        let repeated = readings
            .find(|cave| layouts::fitting(text, &CaveInfo::new(cave.clone(), false)).len() > 1);
        caves.extend(repeated.or(longest).map(|cave| CaveInfo::new(cave, options.shortest)));
    }
    let mut distinct = caves.into_iter().unique_by(|info| info.rows.clone()).collect_vec();
    // Of caves with the same rock, keep those whose own starting layout is printed.
    let is_printed = |info: &CaveInfo| {
        layouts::fitting(text, info).iter().any(|layout| layout.rows == info.rows)
    };
    let printed: Vec<_> = distinct
        .iter()
        .filter(|info| is_printed(info))
        .map(|info| info.cave.rock.clone())
        .collect();
    distinct.retain(|info| is_printed(info) || !printed.contains(&info.cave.rock));
    distinct
}

fn explorers(text: &str, info: &CaveInfo) -> Vec<ShownExplorer> {
    let is_start = |layout: &Layout| layout.rows == info.rows;
    let mut groups: Vec<Vec<Layout>> = Vec::new();
    for layout in layouts::fitting(text, info) {
        match groups.last_mut() {
            Some(group) if group.len() < 2 || !is_start(&layout) => group.push(layout),
            _ => groups.push(vec![layout]),
        }
    }
    // An error in writing the path costs points in another check.
    let has_path = |text: &str| {
        let finds_pool = |moves: &[_]| {
            info.accepts(moves)
                || PathError::OF_MOVES
                    .iter()
                    .flat_map(|error| error.undo(moves))
                    .any(|moves| info.accepts(&moves))
        };
        let lines = text.lines().filter(|line| !line.trim().is_empty()).take(5000);
        info.path.is_none()
            || lines
                .flat_map(mentions)
                .any(|m| matches!(&m.said, PathAnswer::Path(given) if finds_pool(&given.moves)))
    };
    let shown = |group: &Vec<Layout>| {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let path = has_path(text);
        ShownExplorer {
            start: group.iter().any(is_start),
            last: group.len() > 1 || !is_start(first),
            path,
            in_order: is_start(first)
                && if path { has_path(&text[last.span.end..]) } else { group.len() > 1 },
        }
    };
    groups.iter().take(MAX_CAVES).map(shown).collect()
}
