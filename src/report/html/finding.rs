//! A finding with its evidence.

use askama::Template;

use super::diff::DiffView;
use super::drawing::Drawing;
use crate::model::{Evidence, Finding};

#[derive(Template)]
#[template(path = "finding.html")]
pub struct FindingView<'a> {
    finding: &'a Finding,
    /// Whether the detail is shown, or folded away.
    in_full: bool,
}

impl<'a> FindingView<'a> {
    pub fn short(finding: &'a Finding) -> FindingView<'a> {
        FindingView { finding, in_full: false }
    }

    pub fn full(finding: &'a Finding) -> FindingView<'a> {
        FindingView { finding, in_full: true }
    }
}

#[derive(Template)]
#[template(path = "evidence.html")]
struct EvidenceView<'a> {
    evidence: &'a Evidence,
}

impl<'a> EvidenceView<'a> {
    fn new(evidence: &'a Evidence) -> EvidenceView<'a> {
        EvidenceView { evidence }
    }
}

/// Tabs in a log or in source code are layout, not something to point out.
pub fn untabbed(text: &str) -> String {
    text.trim_end_matches('\n').replace('\t', "    ")
}
