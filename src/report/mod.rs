//! The formats of a report. They render what the report holds, and never compute a grade.

mod classroom50;
mod github;
mod gradescope;
pub mod html;
pub mod json;
mod junit;
pub mod markdown;
pub mod text;

use crate::model::{Files, Report};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// The full record
    Json,
    /// One page that needs no network
    Html,
    /// For a comment or a job summary
    Markdown,
    /// JUnit XML, for GitLab and other CI systems
    Junit,
    /// For a GitHub Actions step: the log, annotations and the job summary
    Github,
    /// Gradescope's results.json
    Gradescope,
    /// Classroom 50's result.json
    Classroom50,
}

/// What a format may need to know besides the report.
#[derive(Default)]
pub struct View {
    /// Show the cases in full, where the format would collapse them.
    pub open: bool,
    /// The path from the repository's top to the submission's, with a `/` after it.
    pub source_folder: String,
    /// The submitted files.
    pub files: Files,
}

impl Format {
    /// Empty when the format cannot express this result.
    pub fn render(self, report: &Report, view: &View) -> String {
        match self {
            Format::Text => text::render(report, view.open),
            Format::Json => json::render(report),
            Format::Html => {
                html::student(report, &|path| Some(crate::text::decode(view.files.get(path)?)))
            }
            Format::Markdown => markdown::render(report),
            Format::Junit => junit::render(report),
            Format::Github => github::render(report, view.open, &view.source_folder),
            Format::Gradescope => gradescope::render(report),
            Format::Classroom50 => classroom50::render(report),
        }
    }
}
