//! A finding with its evidence.

use askama::Template;

use super::chart::ChartView;
use super::diff::DiffView;
use super::drawing::Drawing;
use crate::model::{Evidence, Finding};

/// Drawings are most of a page's size, so only the first cases in a list have them.
const CASES_DRAWN_IN_FULL: usize = 5;
const CASES_DRAWN: usize = 25;

#[derive(Template)]
#[template(path = "finding.html")]
pub struct FindingView<'a> {
    finding: &'a Finding,
    evidence: Vec<EvidenceView<'a>>,
    detail: Vec<EvidenceView<'a>>,
    collapses_detail: bool,
}

impl<'a> FindingView<'a> {
    /// Outside the list of cases, with its detail collapsed.
    pub fn standalone(finding: &'a Finding) -> FindingView<'a> {
        FindingView { collapses_detail: true, ..FindingView::in_case_list(finding, 0) }
    }

    /// In the case at this position in the list, counted from 0.
    pub fn in_case_list(finding: &'a Finding, position: usize) -> FindingView<'a> {
        let views = |all: &'a [Evidence], drawn: usize| {
            let shown =
                all.iter().filter(|e| position < drawn || !matches!(e, Evidence::Pictures { .. }));
            shown.map(EvidenceView::new).collect()
        };
        FindingView {
            finding,
            evidence: views(&finding.evidence, CASES_DRAWN),
            detail: views(&finding.detail, CASES_DRAWN_IN_FULL),
            collapses_detail: false,
        }
    }
}

#[derive(Template)]
#[template(path = "evidence.html")]
pub struct EvidenceView<'a> {
    evidence: &'a Evidence,
}

impl<'a> EvidenceView<'a> {
    pub fn new(evidence: &'a Evidence) -> EvidenceView<'a> {
        EvidenceView { evidence }
    }
}

/// Tabs in a log or in source code are layout, not something to point out.
pub fn expand_tabs(text: &str) -> String {
    text.trim_end_matches('\n').replace('\t', "    ")
}
