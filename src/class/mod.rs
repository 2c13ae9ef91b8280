//! Everything about a class that is not one submission: who sent what and when, staff's
//! adjustments, the results folder, the gradebook, and similarity.

mod adjustments;
mod changes;
mod folders;
mod gradebook;
mod late;
mod merge;
mod people;
mod plan;
mod record;
mod register;
mod results;
mod roster;
mod run;
mod sheet;
mod similarity;
mod tables;
mod tally;
mod terms;
mod times;

pub use adjustments::USUAL_FILE as ADJUSTMENTS;
pub use gradebook::Gradebook;
pub use late::{Amount, Due, Grace, LatePolicy};
pub use merge::Shards;
pub use plan::{Plan, Request};
pub use results::{Export, Formats, Results};
pub use run::Run;
