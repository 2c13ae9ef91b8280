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
use crate::graders::{CheckResult, Judgement};
use crate::model::{Credit, Evidence, Files, Finding, Reply, Run};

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
    if matches!(run.replies[..], [Reply::Missing(_)]) {
        let finding = Finding::new("There is no main method. Add one that shows two explorers.");
        return MAIN_CHECKS
            .into_iter()
            .map(|check| CheckResult::wrong(check, finding.clone()))
            .collect();
    }
    let text = if run.failure.is_some() { String::new() } else { output::plain(&run.stdout) };
    let caves = caves(options, &text, files);
    let readings = [false, true].map(|path_ends_explorer| {
        let shown = caves.iter().flat_map(|info| explorers(&text, info, path_ends_explorer));
        results(&shown.take(MAX_CAVES).collect_vec(), &text)
    });
    // A final layout without marks looks like another explorer's starting one, so the program gets
    // the better of both readings.
    let credit = |results: &[CheckResult; 4]| {
        results.iter().map(|result| result.credit.clone()).sum::<Credit>()
    };
    readings.into_iter().rev().max_by_key(credit).into_iter().flatten().collect()
}

fn results(shown: &[ShownExplorer], printed: &str) -> [CheckResult; 4] {
    let result = |check, has: fn(&ShownExplorer) -> bool, if_none: &str, if_one: &str| {
        let count = shown.iter().filter(|explorer| has(explorer)).count();
        let problem = match count {
            EXPLORERS.. => return CheckResult::right(check),
            _ if printed.trim().is_empty() => "main prints nothing",
            _ if shown.is_empty() => "main prints no cave",
            0 => if_none,
            _ => if_one,
        };
        let message = format!(
            "{problem}. For each of two or more explorers, print the starting layout, the final layout and the path, in that order."
        );
        let log = (!printed.trim().is_empty()).then(|| Evidence::log("What main printed", printed));
        let finding = Finding { evidence: log.into_iter().collect(), ..Finding::new(message) };
        CheckResult::partly(check, Credit::ratio(count as u64, EXPLORERS as u64), finding)
    };
    let part = |check, has, what: &str| {
        let if_one = format!("main shows the {what} of only one explorer");
        result(check, has, &format!("main shows no {what}"), &if_one)
    };
    [
        part(MAIN_CAVES, |shown| shown.start, "starting layout"),
        part(MAIN_PATHS, |shown| shown.path, "path to the pool"),
        part(MAIN_FINAL_LAYOUTS, |shown| shown.last, "final layout"),
        result(
            MAIN_ORDER,
            |shown| shown.in_order,
            "main does not print the layouts first and the path after them",
            "main keeps to the right order for only one explorer",
        ),
    ]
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

/// With `path_ends_explorer`, a starting layout that follows a path begins another explorer.
fn explorers(text: &str, info: &CaveInfo, path_ends_explorer: bool) -> Vec<ShownExplorer> {
    let is_start = |layout: &Layout| layout.rows == info.rows;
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
    let mut groups: Vec<Vec<Layout>> = Vec::new();
    for layout in layouts::fitting(text, info) {
        let is_ended = |group: &[Layout]| match group {
            [only] => path_ends_explorer && has_path(&text[only.span.end..layout.span.start]),
            _ => true,
        };
        match groups.last_mut() {
            Some(group) if !is_start(&layout) || !is_ended(group) => group.push(layout),
            _ => groups.push(vec![layout]),
        }
    }
    let path = !groups.is_empty() && has_path(text);
    let shown = |group: &Vec<Layout>| {
        let (first, last) = (&group[0], &group[group.len() - 1]);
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
