//! The record, from which every other format is drawn.

use crate::model::Report;

pub fn render(report: &Report) -> String {
    // Plain data with string keys cannot fail to serialise.
    serde_json::to_string_pretty(report).unwrap_or_default() + "\n"
}
