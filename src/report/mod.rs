//! The formats of a report. They draw what the report holds, and never compute a grade.

pub mod html;
pub mod json;
pub mod text;

use crate::model::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// The full record
    Json,
    /// One page that needs no network
    Html,
}

impl Format {
    /// `open` asks for cases in full where the format would fold them away.
    pub fn render(self, report: &Report, open: bool) -> String {
        match self {
            Format::Text => text::render(report, open),
            Format::Json => json::render(report),
            Format::Html => html::student(report),
        }
    }
}
