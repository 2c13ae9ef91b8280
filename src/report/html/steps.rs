//! Stepping through the run of one case, beside the code. The page has no script, so each step is a radio button.

use std::collections::BTreeMap;

use askama::Template;

use super::listing::Listing;
use crate::model::{Report, TraceStep};

const CONTEXT_LINES: usize = 3;
const MAX_VARIABLES: usize = 12;

#[derive(Template)]
#[template(path = "steps.html")]
pub struct StepsView<'a> {
    case: &'a str,
    steps: Vec<StepView<'a>>,
}

struct StepView<'a> {
    message: &'a str,
    /// Each line's number and escaped HTML, and whether it is the step's own.
    lines: Vec<(u32, String, bool)>,
    /// Each variable's name and latest value, and whether this step changed it.
    variables: Vec<(&'a str, &'a str, bool)>,
}

impl<'a> StepsView<'a> {
    pub fn new(
        report: &'a Report,
        source: &dyn Fn(&str) -> Option<String>,
    ) -> Option<StepsView<'a>> {
        let case = report.cases.iter().find(|case| !case.trace.is_empty())?;
        let mut listings: BTreeMap<&str, Listing> = BTreeMap::new();
        let mut known: Vec<(&str, &str)> = Vec::new();
        let view = |TraceStep { location, message, values }: &'a TraceStep| {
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
                lines: lines.map(|(at, html)| (number(at), html.clone(), at == own)).collect(),
                variables: latest.map(|(name, value)| (*name, *value, is_changed(name))).collect(),
            }
        };
        Some(StepsView { case: &case.name, steps: case.trace.iter().map(view).collect() })
    }
}
