//! Where a spec's cases enter a submission's code.

use super::document::Document;
use super::kind::CollectedCases;
use super::suites::Suites;
use crate::graders::EntryPoints;
use crate::languages::{self, BuildOptions};
use crate::model::{Case, CaseKind};

pub fn entry_points(
    document: &Document,
    collected: &CollectedCases,
    suites: &Suites,
    build: &BuildOptions,
    has_class: bool,
) -> EntryPoints {
    let calls = collected.cases.iter().filter_map(|case| case.call()).map(|call| call.to_string());
    let growths = || document.criteria.iter().filter_map(|table| table.growth.as_ref());
    let calls = calls.chain(growths().filter_map(|table| Some(table.call_for(1)?.to_string())));
    let mut callers = build.overlay.clone();
    callers.insert("calls.py".to_owned(), calls.collect::<String>().into());
    callers.extend(suites.groups.iter().flat_map(|group| group.whole.files.clone()));
    let is_program = |case: &Case| match case.kind {
        CaseKind::Input | CaseKind::Command(_) => true,
        CaseKind::BuiltIn(_) => !case.input.is_empty(),
        _ => false,
    };
    EntryPoints {
        names: languages::mentioned_words(&callers).into_iter().map(String::from).collect(),
        // A test may start the program too.
        runs_program: collected.cases.iter().any(is_program)
            || !collected.draws.is_empty()
            || growths().any(|table| table.call.is_none())
            || !suites.groups.is_empty(),
        are_all_known: !has_class
            && collected.cases.iter().all(|case| case.command().is_none())
            && document.criteria.iter().all(|table| table.withheld.is_empty())
            && collected.cases.iter().any(|case| case.built_in().is_none()),
    }
}
