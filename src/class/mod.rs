//! Grading a whole class: who submitted what and when, staff's adjustments, final scores, the
//! gradebook, and similarity.

mod adjustments;
mod changes;
mod grade;
mod gradebook;
mod identity;
mod index;
mod late;
mod matching;
mod merge;
mod output;
mod plan;
mod record;
mod roster;
mod score;
mod similarity;
mod summary;
mod tables;
mod timing;

pub use grade::ClassGrader;
pub use gradebook::Gradebook;
pub use late::{DueDate, GracePeriod, LatePolicy, parse_penalty};
pub use merge::Shards;
pub use output::GradebookExport;
pub use plan::{GradingPlan, GradingRequest};
