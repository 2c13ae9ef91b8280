//! Finding out more about a failure than its case shows.

mod compile_errors;
mod crashes;
mod encoding;
pub mod fix;
mod judged;
mod pitfalls;
mod remedies;
pub mod repair;
mod search;
mod source_lines;
mod symptoms;
pub mod values;
mod warnings;

pub use compile_errors::explain_build_error;
pub use crashes::{explain_crashes, explain_memory_errors};
pub use encoding::{EncodingProblem, explain_encoding, explain_encoding_in_build};
pub use judged::JudgedCase;
pub use pitfalls::explain_pitfalls;
pub use remedies::cases_shown_by_trial;
pub use search::{Counterexample, Progress, Search};
pub use source_lines::show_lines;
pub use symptoms::{agrees_with_edit, find_symptoms};
pub use warnings::explain_warnings;
