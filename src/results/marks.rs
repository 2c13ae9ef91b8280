//! What the marking page stores: changes to marks, each of which names the changes that it replaces.

mod sentences;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::model::{LineRange, Note, Points};

/// Format 1 had no code in a decision, and no criterion without points. Format 2 had no dismissal.
pub const MARKS_FORMAT: u32 = 3;
/// Stands for the student in a mark that is about the whole class.
pub const WHOLE_CLASS: &str = "";

/// One action of a marker. It is stored whole or not at all, and never changed.
#[derive(Debug, Serialize, Deserialize)]
pub struct MarkChange {
    pub format: u32,
    /// The marker's login name.
    pub marker: String,
    /// In RFC 3339.
    pub time: String,
    pub entries: Vec<MarkEntry>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct MarkEntry {
    pub student: String,
    /// See [`MarkKind::key`].
    pub key: String,
    /// `None` removes the mark.
    pub mark: Option<Mark>,
    /// The changes to this key that the marker had seen. Two that neither replaces are a conflict.
    pub replaces: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The digest of the submission that the marker was looking at.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub submission: String,
    #[serde(flatten)]
    pub kind: MarkKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum MarkKind {
    /// A comment's words and points. It belongs to the class, so that students can share it.
    Wording(Wording),
    Comment {
        /// The id of its wording.
        wording: String,
        lines: Option<LineRange>,
        /// The first of those lines as they were, for finding them again in changed code.
        code: Option<String>,
    },
    /// Points for a manual criterion, or in place of an automatic one's.
    Criterion {
        name: String,
        /// `None` for a remark on a manual criterion that is not marked yet.
        points: Option<Points>,
        reason: String,
        /// The automatic score that this overrode.
        automatic: Option<Points>,
    },
    /// The final score, whatever else counts.
    Score { points: Points, reason: String },
    /// Settles a note that asked for a person.
    Decision {
        #[serde(flatten)]
        question: Question,
        reason: String,
    },
    /// The linter's finding with this id does not count.
    Dismissal { finding: String },
    /// The marker has finished with this student.
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    pub id: String,
    pub text: String,
    pub points: Option<Points>,
    pub criterion: Option<String>,
    /// The page offers it for other students.
    pub reusable: bool,
}

/// What a decision settles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// The note's. Empty in format 1, and for a question about the class.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub code: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// The sentence that the marker read.
    pub note: String,
}

impl Question {
    pub fn of(note: &Note) -> Question {
        Question { code: note.code.clone(), about: note.about.clone(), note: note.message.clone() }
            .with_code()
    }

    /// The same for a note and for its decision, however the note is worded.
    pub fn id(&self) -> String {
        self.clone().with_code().stored_id()
    }

    /// A decision of format 1 stays under its sentence, since later changes name it by that key.
    pub fn key(&self) -> String {
        format!("decision {}", &Digest::default().add(self.stored_id()).hex()[..16])
    }

    fn with_code(self) -> Question {
        if !self.code.is_empty() {
            return self;
        }
        match sentences::identify(&self.note) {
            Some((code, about)) => Question { code: code.to_owned(), about, ..self },
            None => self,
        }
    }

    fn stored_id(&self) -> String {
        match &self.about {
            _ if self.code.is_empty() => self.note.clone(),
            Some(about) => format!("{} {about}", self.code),
            None => self.code.clone(),
        }
    }
}

impl MarkKind {
    /// A student has at most one mark with each key.
    pub fn key(&self) -> String {
        match self {
            MarkKind::Wording(wording) => Wording::key(&wording.id),
            MarkKind::Comment { wording, lines: None, .. } => format!("comment {wording}"),
            MarkKind::Comment { wording, lines: Some(LineRange { file, first, last }), .. } => {
                format!("comment {wording} {first}-{last} {file}")
            }
            MarkKind::Criterion { name, .. } => format!("criterion {name}"),
            MarkKind::Score { .. } => "score".to_owned(),
            MarkKind::Decision { question, .. } => question.key(),
            MarkKind::Dismissal { finding } => format!("dismissal {finding}"),
            MarkKind::Done => "done".to_owned(),
        }
    }
}

impl Wording {
    pub fn key(id: &str) -> String {
        format!("wording {id}")
    }
}
