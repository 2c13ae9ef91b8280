//! A finding with its evidence.

use askama::Template;

use super::diff::DiffView;
use super::drawing::Drawing;
use crate::model::{Evidence, Finding};

/// Drawings are most of a page's weight, so only the first cases in a list have them.
const CASES_DRAWN_IN_FULL: usize = 5;
const CASES_DRAWN: usize = 25;

#[derive(Template)]
#[template(path = "finding.html")]
pub struct FindingView<'a> {
    finding: &'a Finding,
    evidence: Vec<EvidenceView<'a>>,
    detail: Vec<EvidenceView<'a>>,
    folds_detail: bool,
}

impl<'a> FindingView<'a> {
    /// On its own, with its detail folded away.
    pub fn alone(finding: &'a Finding) -> FindingView<'a> {
        FindingView { folds_detail: true, ..FindingView::listed(finding, 0) }
    }

    /// In the case at this place in the list, counted from 0.
    pub fn listed(finding: &'a Finding, place: usize) -> FindingView<'a> {
        let views = |all: &'a [Evidence], drawn: usize| {
            let shown =
                all.iter().filter(|e| place < drawn || !matches!(e, Evidence::Pictures { .. }));
            shown.map(|evidence| EvidenceView { evidence }).collect()
        };
        FindingView {
            finding,
            evidence: views(&finding.evidence, CASES_DRAWN),
            detail: views(&finding.detail, CASES_DRAWN_IN_FULL),
            folds_detail: false,
        }
    }
}

#[derive(Template)]
#[template(path = "evidence.html")]
struct EvidenceView<'a> {
    evidence: &'a Evidence,
}

/// Tabs in a log or in source code are layout, not something to point out.
pub fn untabbed(text: &str) -> String {
    text.trim_end_matches('\n').replace('\t', "    ")
}
