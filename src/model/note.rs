//! Remarks on a submission as a whole.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A remark on the submission as a whole, which costs nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    /// Stable across releases, such as `archive-left-out`. Empty in older results.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub code: String,
    /// The file, person or criterion that it is about, where a code can be given more than once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    pub message: String,
    /// A person should look at this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub review: bool,
}

impl Note {
    pub fn new(code: &str, message: impl Into<String>) -> Note {
        Note { code: code.to_owned(), about: None, message: message.into(), review: false }
    }

    pub fn for_review(code: &str, message: impl Into<String>) -> Note {
        Note { review: true, ..Note::new(code, message) }
    }

    pub fn about(self, subject: impl Into<String>) -> Note {
        Note { about: Some(subject.into()), ..self }
    }
}
