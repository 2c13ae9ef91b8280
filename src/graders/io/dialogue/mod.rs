//! Programs that ask and answer: each line of input is typed when the program waits for it, and
//! what it printed to ask for that line is not judged.

mod answers;
mod diagnoser;
mod executor;
mod last_lines;
mod mismatch;
mod reading;
mod transcript;

pub use answers::PromptFreeAnswers;
pub use diagnoser::DialogueDiagnoser;
pub use executor::{DialogueExecutor, DialogueJudge};
pub use mismatch::PromptMismatch;
pub use transcript::with_exchange;

#[cfg(test)]
mod tests;
