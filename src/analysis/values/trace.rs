//! Running a program with probes in it, and reading what they wrote.

use std::collections::HashMap;

use crate::analysis::fix::{Sources, VersionRunner, located};
use crate::graders::Outcome;
use crate::model::{Cell, Location, NamedValue};
use crate::syntax::SourceTree;
use crate::syntax::probes::{MARK, MAX_EVENTS, Probes, Role, Site, SiteKind};
use crate::text;

#[derive(Clone)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// The statement that was under way when the run ended.
    pub unfinished: Option<Step>,
    /// The statements that it never came to, without values. Empty if it was cut.
    pub unreached: Vec<Step>,
    /// The run was ended for its length.
    pub is_cut: bool,
    pub outcome: Outcome,
}

#[derive(Clone)]
pub struct Step {
    /// With its cell, in a notebook.
    pub location: Location,
    pub kind: SiteKind,
    pub code: String,
    pub reads: Vec<NamedValue>,
    pub targets: Vec<NamedValue>,
    /// `1` or `0` for a condition, `0` for a loop that has no more items, or what is returned.
    pub result: String,
    /// The last two indexes that it used on a grid.
    pub indexes: [Option<i64>; 2],
    /// Tells one statement from another on its line.
    pub site: usize,
}

impl Step {
    pub fn is_true(&self) -> bool {
        self.result != "0"
    }

    pub fn cell(&self) -> Option<Cell> {
        let [row, column] = self.indexes.map(|index| usize::try_from(index? + 1).ok());
        Some(Cell { row: row?, column: column? })
    }

    pub fn is_loop(&self) -> bool {
        [SiteKind::Loop, SiteKind::Each].contains(&self.kind)
    }
}

/// One for each of the runner's cases. There are none if the probes keep the program from building.
pub fn record(runner: &VersionRunner<'_>, sources: &Sources) -> Vec<Trace> {
    let (mut probes, mut probed) = (Probes::default(), sources.clone());
    for (path, code) in &mut probed {
        if let Some(text) = SourceTree::parse(path, code).and_then(|tree| probes.add(path, &tree)) {
            *code = text;
        }
    }
    let locate = |site: &Site| located(sources, &site.path, site.line);
    let locations = Vec::from_iter(probes.sites.iter().map(locate));
    let outcomes = if probes.all.is_empty() { Vec::new() } else { runner.run_alone(&probed) };
    let is_loaded = runner.grader.harness.is_some();
    outcomes.into_iter().map(|outcome| read(&probes, &locations, outcome, is_loaded)).collect()
}

/// Code that `is_loaded` for a call or a test runs its top level first, which is no part of the case.
pub fn read(probes: &Probes, locations: &[Location], outcome: Outcome, is_loaded: bool) -> Trace {
    let (mut steps, mut count) = (Vec::<Step>::new(), 0);
    // By site, its runs that are under way, as in a recursion, each with the probes that it has passed.
    let mut open: HashMap<usize, Vec<(Step, Vec<usize>)>> = HashMap::new();
    let mut last = None;
    let blank = |site: usize| {
        let (reads, targets, result, indexes) = Default::default();
        let (location, Site { kind, text, .. }) = (locations[site].clone(), &probes.sites[site]);
        Step { location, kind: *kind, code: text.clone(), reads, targets, result, indexes, site }
    };
    let stderr = text::output(&outcome.run.stderr);
    for line in stderr.split(MARK).skip(1).filter_map(|event| event.lines().next()) {
        let Some((number, value)) = line.split_once('=') else { continue };
        let Some((number, probe)) =
            number.parse().ok().and_then(|n: usize| Some((n, probes.all.get(n)?)))
        else {
            continue;
        };
        let (site, runs) = (&probes.sites[probe.site], open.entry(probe.site).or_default());
        if runs.last().is_none_or(|(_, passed)| passed.contains(&number)) {
            runs.push((blank(probe.site), Vec::new()));
        }
        let Some((step, passed)) = runs.last_mut() else { continue };
        let named = (!value.is_empty())
            .then(|| NamedValue { name: probe.name.clone(), value: value.into() });
        (count, last) = (count + 1, Some(probe.site));
        passed.push(number);
        match probe.role {
            Role::Read => step.reads.extend(named),
            Role::Target => step.targets.extend(named),
            Role::Row => step.indexes[0] = value.parse::<i32>().ok().map(i64::from),
            Role::Column => step.indexes[1] = value.parse::<i32>().ok().map(i64::from),
            Role::End => {
                let is_constant = value.is_empty() && site.kind == SiteKind::Return;
                step.result = if is_constant { probe.name.clone() } else { value.to_owned() };
                steps.extend(runs.pop().map(|(step, _)| step));
                last = None;
            }
        }
    }
    let is_top = |step: &Step| !probes.sites[step.site].is_in_function;
    if let Some(top) = steps.iter().rposition(is_top).filter(|at| is_loaded && at + 1 < steps.len())
    {
        steps.drain(..=top);
    }
    let unfinished = last.and_then(|site| Some(open.get_mut(&site)?.pop()?.0));
    let is_cut = count >= MAX_EVENTS;
    let unreached = (0..probes.sites.len()).filter(|site| !is_cut && !open.contains_key(site));
    Trace { steps, unfinished, unreached: unreached.map(blank).collect(), is_cut, outcome }
}
