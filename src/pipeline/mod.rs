//! Grading one submission: plan, build and run, judge, score, explain, report.

mod candidate;
mod cells;
mod choose;
mod decisions;
mod driver;
mod early_exit;
mod explain;
mod findings;
mod fix;
mod fix_wording;
mod grade;
mod moments;
mod observe;
mod plan;
mod repair;
mod report;
mod score;
mod smaller;
mod stored;
mod test_causes;
mod trial;

pub use candidate::Candidate;
pub use explain::Effort;
pub use grade::{CheckRequest, Pipeline};
pub use plan::Plan;
pub use report::Reports;
pub use score::score;

pub use crate::runner::{Options, cache_folder};
