//! Programs that ask and answer: each line of input is typed when the program waits for it, and
//! what it printed to ask for that line is not judged.

mod diagnoser;
mod executor;
mod known_prompts;
mod lines;
mod mismatch;
mod reference;
mod retyping;
mod transcript;
mod ways;

pub use diagnoser::DialogueDiagnoser;
pub use executor::{DialogueExecutor, DialogueJudge};
pub use known_prompts::KnownPrompts;
pub use mismatch::PromptMismatch;
pub use reference::TypedReference;
pub use transcript::with_exchange;

#[cfg(test)]
mod tests;
