//! Grading functions: an expression is evaluated on the submission, and its value is compared here.

mod answers;
mod executor;
mod judge;
mod literal;
mod near_name;
mod pandas;
mod place;
mod value;

pub use answers::CallAnswers;
pub use executor::{CallExecutor, harness};
pub use judge::{CallJudge, answers, behaves_alike};
pub use literal::parse as parse_literal;
