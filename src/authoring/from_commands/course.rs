//! A course's commands, whatever form they were kept in.

use crate::model::{Bytes, Files, Mode, Points};

#[derive(Default)]
pub struct Course {
    pub tests: Vec<CommandTest>,
    /// `[submission] build`.
    pub build: Option<String>,
    /// `[io] program`.
    pub program: Option<String>,
    /// Staff's files, which are laid over the work.
    pub overlay: Files,
    /// A solution or a starter, as running it will show.
    pub work: Files,
    /// Answers are compared byte for byte.
    pub raw: bool,
    /// The commands may compile, or start a build tool.
    pub needs_room: bool,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub struct CommandTest {
    pub name: String,
    pub description: String,
    /// `None` when the tests share the points.
    pub points: Option<Points>,
    pub run: String,
    pub compare: Mode,
    pub input: Bytes,
    pub files: Files,
    pub output: Option<Bytes>,
    pub errors: Option<Bytes>,
    pub exit_code: u8,
    pub written: Files,
    pub answer_script: Option<AnswerScript>,
}

/// A command that writes a test's answers, since they differ between systems.
pub struct AnswerScript {
    pub run: String,
    /// The files that it may write, for the output and for standard error.
    pub paths: [String; 2],
}
