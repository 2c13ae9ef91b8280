//! Grading a whole program: it gets an input, and its output is compared with an answer.

mod answers;
mod checker;
mod compare;
pub mod dialogue;
mod evidence;
mod executor;
mod interactor;
mod judge;
mod mistakes;
mod normalize;
mod result;

pub use answers::Answers;
pub use checker::Checker;
pub use compare::validate_pattern;
pub use executor::StdioExecutor;
pub use interactor::Interactor;
pub use judge::OutputJudge;
pub use mistakes::{BehavesAlike, WrongSolution, WrongSolutions};
pub use normalize::{clean_answer, clean_input, input_changes, lacks_line_end};
pub use result::{ANSWER, answers, behaves_alike, difference, exit_code_advice, with_input};
