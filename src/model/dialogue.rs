//! The record of a run that got its input piece by piece.

use serde::{Deserialize, Serialize};

use super::Bytes;

/// The exit codes with which a checker or an interactor gives its verdict, by the ICPC protocol.
pub const ACCEPTED: i32 = 42;
pub const REJECTED: i32 = 43;

/// The codes of the mistakes that `prompts = "ignore"` would forgive.
pub mod dialogue_codes {
    pub const PROMPTS: &str = "prompts";
    pub const PROMPT_WORDING: &str = "prompt-wording";
    pub const KEYBOARD_ONLY: &str = "keyboard-only";

    /// How staff can accept the work that has this mistake.
    pub fn advice_for_staff(code: &str) -> Option<&'static str> {
        match code {
            PROMPTS | KEYBOARD_ONLY => Some(
                "To accept these, put prompts = \"ignore\" in the spec's [io] table and grade again.",
            ),
            PROMPT_WORDING => Some(
                "To accept these, put prompts = \"ignore\" in the spec's [io] table, and either take \
                 the prompts out of the stored answers or name a reference that prints them.",
            ),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dialogue {
    /// All that the program printed, with its prompts.
    pub stdout: Bytes,
    /// All the input that it was given.
    pub input: Bytes,
    /// Each time that it waited for input, in order.
    pub waits: Vec<Wait>,
    /// It waited again when the input was used up. That is the last of `waits`.
    pub reached_end: bool,
    /// It was stopped because it and the interactor each waited for the other.
    pub is_deadlocked: bool,
}

/// How many bytes of each stream had passed when a program waited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wait {
    pub stdout: usize,
    pub stderr: usize,
    pub input: usize,
}
