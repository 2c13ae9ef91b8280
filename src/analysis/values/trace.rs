//! Running a program with probes in it, and reading what they wrote.

use std::collections::HashMap;

use crate::analysis::fix::{Sources, VersionRunner};
use crate::graders::Outcome;
use crate::model::{Location, NamedValue};
use crate::syntax::SourceTree;
use crate::syntax::notebook::Layout;
use crate::syntax::probes::{MARK, MAX_EVENTS, Probes, Role, Site, SiteKind};
use crate::text;

pub struct Trace {
    pub steps: Vec<Step>,
    /// The statement that was under way when the run ended.
    pub unfinished: Option<Step>,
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
    /// Tells one statement from another on its line.
    pub site: usize,
}

impl Step {
    pub fn is_true(&self) -> bool {
        self.result != "0"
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
    let locate = |site: &Site| {
        let layout = Layout::of(&sources[&site.path]);
        let cell = layout.and_then(|layout| layout.cell_line(&site.path, site.line));
        Location { cell, ..Location::new(site.path.clone(), site.line) }
    };
    let locations = Vec::from_iter(probes.sites.iter().map(locate));
    let outcomes = if probes.all.is_empty() { Vec::new() } else { runner.run_alone(&probed) };
    let is_loaded = runner.grader.harness.is_some();
    outcomes.into_iter().map(|outcome| read(&probes, &locations, outcome, is_loaded)).collect()
}

/// Code that `is_loaded` for a call or a test runs its top level first, which is no part of the case.
fn read(probes: &Probes, locations: &[Location], outcome: Outcome, is_loaded: bool) -> Trace {
    let (mut steps, mut count) = (Vec::<Step>::new(), 0);
    // By site, its runs that are under way, as in a recursion, each with the probes that it has passed.
    let mut open: HashMap<usize, Vec<(Step, Vec<usize>)>> = HashMap::new();
    let mut last = None;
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
            let (reads, targets, result) = Default::default();
            let (location, kind, code) =
                (locations[probe.site].clone(), site.kind, site.text.clone());
            runs.push((
                Step { location, kind, code, reads, targets, result, site: probe.site },
                Vec::new(),
            ));
        }
        let Some((step, passed)) = runs.last_mut() else { continue };
        let named = (!value.is_empty())
            .then(|| NamedValue { name: probe.name.clone(), value: value.into() });
        (count, last) = (count + 1, Some(probe.site));
        passed.push(number);
        match probe.role {
            Role::Read => step.reads.extend(named),
            Role::Target => step.targets.extend(named),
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
    Trace { steps, unfinished, is_cut: count >= MAX_EVENTS, outcome }
}
