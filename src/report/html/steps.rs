//! Stepping through the run of one case, beside the code. The page has no script, so each step is a radio button.

use std::collections::BTreeMap;

use askama::Template;

use super::common::with_code;
use super::drawing::Drawing;
use super::listing::Listing;
use crate::model::{Cell, Highlight, Picture, Report, Role, TraceStep};

const CONTEXT_LINES: usize = 3;
const MAX_VARIABLES: usize = 12;

#[derive(Template)]
#[template(path = "steps.html")]
pub struct StepsView<'a> {
    case: &'a str,
    steps: Vec<StepView<'a>>,
    /// With an outline for each cell that the steps use, in the order of their first use.
    grid: Option<Picture>,
}

struct StepView<'a> {
    message: &'a str,
    /// Each line's number and escaped HTML, and whether it is the step's own.
    lines: Vec<(u32, String, bool)>,
    /// Each variable's name and latest value, and whether this step changed it.
    variables: Vec<(&'a str, &'a str, bool)>,
    /// How many cells have been used so far, and which of them last, counted from 1.
    outlines: Option<(usize, usize)>,
}

impl<'a> StepsView<'a> {
    pub fn new(
        report: &'a Report,
        source: &dyn Fn(&str) -> Option<String>,
    ) -> Option<StepsView<'a>> {
        let case = report.cases.iter().find(|case| !case.trace.is_empty())?;
        let mut listings: BTreeMap<&str, Listing> = BTreeMap::new();
        let mut known: Vec<(&str, &str)> = Vec::new();
        let (mut used, mut current) = (Vec::<Cell>::new(), None);
        let view = |TraceStep { location, message, values, cell }: &'a TraceStep| {
            used.extend(cell.filter(|it| !used.contains(it)));
            current = used.iter().position(|it| Some(it) == cell.as_ref()).or(current);
            let path = location.file.as_str();
            let listing = listings
                .entry(path)
                .or_insert_with(|| Listing::new(path, &source(path).unwrap_or_default()));
            let own = location.line as usize - 1;
            let number = |at: usize| listing.cells.get(at).map_or(at as u32 + 1, |row| row.line);
            let lines = listing
                .lines
                .iter()
                .enumerate()
                .skip(own.saturating_sub(CONTEXT_LINES))
                .take(2 * CONTEXT_LINES + 1);
            for value in values {
                match known.iter_mut().find(|(name, _)| *name == value.name) {
                    Some((_, latest)) => *latest = &value.value,
                    None => known.push((&value.name, &value.value)),
                }
            }
            let is_changed = |name: &str| values.iter().any(|value| value.name == name);
            let latest = known.iter().skip(known.len().saturating_sub(MAX_VARIABLES));
            StepView {
                message,
                outlines: current.map(|at| (used.len(), at + 1)),
                lines: lines.map(|(at, html)| (number(at), html.clone(), at == own)).collect(),
                variables: latest.map(|(name, value)| (*name, *value, is_changed(name))).collect(),
            }
        };
        let steps = case.trace.iter().map(view).collect();
        let outline = |cell| Highlight { role: Role::Actual, cells: vec![cell] };
        let grid = case.grid.as_deref().map(|picture| Picture {
            highlights: used.into_iter().map(outline).collect(),
            caption: "The cell that this step looks at is outlined.".to_owned(),
            ..picture.clone()
        });
        Some(StepsView { case: &case.name, steps, grid })
    }
}
