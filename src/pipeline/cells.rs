//! What a report says of a notebook: its places are named by their cells. The earlier stages know only its script.

use std::collections::BTreeMap;

use itertools::Itertools;
use regex::{Captures, Regex};

use crate::model::{Evidence, Files, Finding, Location, Note, Report};
use crate::syntax::notebook::{self, Layout};
use crate::text;

/// By the path of its script.
struct Notebooks<'a> {
    layouts: BTreeMap<&'a str, Layout<'a>>,
    /// Matches a place in one of them, such as `lab.py:12`.
    place: Regex,
}

pub fn name_cells(report: &mut Report, files: &Files) {
    let scripts = files.iter().filter(|(_, saved)| notebook::is_script(saved));
    let layouts: BTreeMap<_, _> = scripts
        .filter_map(|(path, saved)| Some((&**path, Layout::of(str::from_utf8(saved).ok()?)?)))
        .collect();
    let paths = layouts.keys().map(|path| regex::escape(path)).join("|");
    let place = (!layouts.is_empty()).then(|| Regex::new(&format!(r"(^|\s)({paths}):(\d+)")));
    let Some(Ok(place)) = place else { return };
    let notebooks = Notebooks { layouts, place };

    report.notebook =
        report.entry.as_ref().and_then(|entry| notebook::source_of(entry, files.get(entry)?));
    let of_cases = report.cases.iter_mut().flat_map(|case| &mut case.findings);
    let of_mistakes = report.mistakes.iter_mut().map(|mistake| &mut mistake.finding);
    for Finding { message, location, evidence, detail, .. } in
        of_cases.chain(of_mistakes).chain(&mut report.build_error)
    {
        notebooks.rename(message, location.iter_mut(), evidence.iter_mut().chain(detail));
    }
    for one in &mut report.explanations {
        let locations = one.location.iter_mut().chain(&mut one.other_locations);
        notebooks.rename(&mut one.message, locations, one.evidence.iter_mut());
    }
    let of_criteria = report.criteria.iter_mut().flat_map(|row| &mut row.note);
    for text in report.notes.iter_mut().map(|note| &mut note.message).chain(of_criteria) {
        notebooks.rename_in(text);
    }
}

/// The right grade is not known where the work needs a package that it would have installed.
pub fn skipped_install(report: &Report, files: &Files) -> Option<Note> {
    let mut findings = report.cases.iter().flat_map(|case| &case.findings);
    let is_missing = |said: &str| said.contains("ModuleNotFoundError");
    // The import may be in a cell that failed before the case.
    let in_log = |shown: &Evidence| matches!(shown, Evidence::Log { text, .. } if is_missing(text));
    findings.find(|it| is_missing(&it.message) || it.evidence.iter().any(in_log))?;
    let mut scripts = files.values().filter(|saved| notebook::is_script(saved));
    let command = scripts.find_map(|saved| notebook::install_command(&text::decode(saved)))?;
    let message = format!(
        "A module is missing, and the notebook's `{}` was not run. Staff can name the package in [dependencies].",
        text::excerpt(&command, 80)
    );
    Some(Note::for_review("package-not-installed", message))
}

impl Notebooks<'_> {
    fn rename<'r>(
        &self,
        message: &mut String,
        locations: impl Iterator<Item = &'r mut Location>,
        evidence: impl Iterator<Item = &'r mut Evidence>,
    ) {
        self.rename_in(message);
        for Location { file, line, cell } in locations {
            *cell = self.layouts.get(&**file).and_then(|layout| layout.cell_line(file, *line));
        }
        for shown in evidence {
            if let Evidence::Log { title, text } = shown {
                [title, text].into_iter().for_each(|text| self.rename_in(text));
            }
        }
    }

    fn rename_in(&self, text: &mut String) {
        let renamed = |found: &Captures| {
            let line = found[3].parse().unwrap_or(0);
            let cell = self.layouts[&found[2]].cell_line(&found[2], line);
            cell.map_or(found[0].to_owned(), |cell| format!("{}{cell}", &found[1]))
        };
        *text = self.place.replace_all(text, renamed).into_owned();
    }
}
