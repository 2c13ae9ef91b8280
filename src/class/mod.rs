//! Grading a whole class: who submitted what and when, staff's marks, final scores, the
//! gradebook, feedback and similarity.

mod adjustments;
mod changes;
mod explanations;
mod export;
mod feedback;
mod files;
mod grade;
mod gradebook;
mod identity;
mod index;
mod late;
mod marks;
mod matching;
mod merge;
mod output;
mod plan;
mod record;
mod render;
mod resubmission;
mod roster;
mod score;
mod similarity;
mod slip_days;
mod staff_table;
mod summary;
mod tables;
mod timing;
mod update;
mod uploads;

pub use explanations::group as explanation_group;
pub use export::GradebookExport;
pub use feedback::FeedbackComments;
pub use grade::ClassGrader;
pub use gradebook::Gradebook;
pub use late::{DueDate, GracePeriod, LatePolicy, LateRate, parse_penalty};
pub use marks::{MarkBook, Version, anchor, placed_comments};
pub use merge::{Copies, Shards};
pub use plan::{GradingPlan, GradingRequest};
pub use record::ScoredStudent;
pub use render::{has_current_marks, score_with_marks};
pub use resubmission::{OneStudent, WorkChoice};
pub use score::highest_score;
pub use update::ClassUpdate;
pub use uploads::{Upload, uploads};
