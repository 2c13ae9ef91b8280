//! The choices that whymark made by trying them.

use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Points;

const MAX_NAMED_CHOICES: usize = 4;

/// A choice that changed the score, or that the trials could not settle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Decision {
    pub code: DecisionCode,
    pub chosen: String,
    /// The other choices that were tried.
    pub others: Vec<Alternative>,
    pub message: String,
}

impl Decision {
    /// Its message, and what the first few other choices scored.
    pub fn summary(&self) -> String {
        let others = self.others.iter().take(MAX_NAMED_CHOICES);
        let scores: Vec<String> =
            others.map(|other| format!("{} ({})", other.choice, other.score)).collect();
        if scores.is_empty() {
            return self.message.clone();
        }
        format!("{} Also tried, with the score: {}.", self.message, scores.join("; "))
    }
}

/// What was chosen.
#[derive(Clone, Copy, Debug, Display, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[display(rename_all = "kebab-case")]
pub enum DecisionCode {
    /// Which folder of the upload is the work.
    Folder,
    /// The file that the program starts in, or that the calls or tests go to.
    Entry,
    /// Whether the submitted data files lie beside the program.
    DataFiles,
    /// Whether an input that was saved without a last line end gets one.
    LineEnd,
    /// Which printed texts are prompts.
    Prompts,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Alternative {
    pub choice: String,
    /// What it earned on the cases that the choices were tried on.
    pub score: Points,
}
