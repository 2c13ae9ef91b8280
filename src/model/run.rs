//! What to run for a case, and its result. The cache stores these.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Bytes, Dialogue, Failure, Files, Limits, Location, TestResult};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Task {
    /// Run the program in a fresh folder that holds `files`, then read back those in `collect`.
    Program { args: Vec<String>, stdin: Stdin, files: Files, collect: Vec<String> },
    /// Make these calls on freshly loaded code, with the same surroundings.
    Calls { calls: Vec<CallStep>, stdin: Bytes, files: Files, collect: Vec<String> },
    /// Run the `main` of the class that is called, in a copy of the project's top folder.
    Main,
    /// Run the suite that the program was built with, as far as this test.
    Test { id: String },
    /// Run this test of it, and none before.
    TestAlone { id: String },
    /// Run these tests of it until one fails, and give that one's run.
    UntilFailure { ids: Vec<String> },
    /// Run all of that suite.
    AllTests,
    /// Run nothing: the case is judged from the submission's files.
    Nothing,
}

/// How a program gets its standard input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Stdin {
    /// All at once.
    File(Bytes),
    /// A line at a time, when the program waits for it.
    Typed(Bytes),
    /// From the spec's interactor, which reads the program's output.
    Interactor(Box<Interaction>),
}

impl Default for Stdin {
    fn default() -> Stdin {
        Stdin::File(Bytes::default())
    }
}

impl From<Bytes> for Stdin {
    fn from(input: Bytes) -> Stdin {
        Stdin::File(input)
    }
}

/// The interactor's side of a task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Interaction {
    /// Of the interactor's source, so that a change to it makes stored runs stale.
    pub digest: String,
    pub task: Task,
    pub limits: Limits,
}

impl Task {
    pub fn interaction(&self) -> Option<&Interaction> {
        match self {
            Task::Program { stdin: Stdin::Interactor(interaction), .. } => Some(interaction),
            _ => None,
        }
    }
}

/// One step of [`Task::Calls`]. Objects are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum CallStep {
    /// An expression in the submission's language, after some statements. It is alone in its task.
    Evaluate { setup: String, expression: String },
    /// The entry class's constructor of any visibility, with one `String` argument or none.
    New { object: u8, argument: Option<String> },
    /// Its method of any visibility, without arguments.
    Method { object: u8, name: &'static str },
}

/// What one [`CallStep`] gave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    /// A constructor or a `void` method returned.
    Done,
    Null,
    Bool(bool),
    Text(String),
    /// A value of some other type.
    Other {
        type_name: String,
        text: String,
    },
    /// The value of an expression, as its language writes it.
    Literal(String),
    /// What kind of value it was, that cannot be written so.
    Unsupported(String),
    /// The names of an exception's type and of its bases. The run's failure tells where it came from.
    Raised(Vec<String>),
    /// The code has no such member (`Object`'s own `toString` does not count), or one that takes other
    /// arguments. An expression has the runtime's words for it.
    Missing(String),
    /// It threw, exited or passed a limit.
    Failed(Failure),
    /// Its object was never made, or an earlier call ended the case.
    NotReached,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub stdout: Bytes,
    pub stderr: Bytes,
    /// Set when the program ended by itself. A code other than 0 is no failure on its own.
    pub exit_code: Option<i32>,
    /// A crash or a limit. Where a task has several calls, their replies carry these instead.
    pub failure: Option<Failure>,
    /// Why cells of a notebook failed, after which the run went on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_cells: Vec<Failure>,
    /// One for each call of [`Task::Calls`].
    pub replies: Vec<Reply>,
    /// One for [`Task::Test`], and all for [`Task::AllTests`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<TestResult>,
    /// Those of the files to collect that the program left.
    pub files: Files,
    /// For [`Task::AllTests`]: the files in its folder that were read, if the system tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read: Option<BTreeSet<String>>,
    pub cpu_time: Duration,
    /// Set unless the input was a [`Stdin::File`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<Box<Dialogue>>,
    /// The interactor's own run, whose dialogue tells whether it saw the program's output end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interactor: Option<Box<Run>>,
    /// Further runs that its executor asked for, to learn how this one is to be read.
    #[serde(skip)]
    pub follow_ups: Vec<Run>,
}

impl Run {
    /// A run that printed `stdout` and ended well.
    pub fn printing(stdout: impl Into<Bytes>) -> Run {
        Run { stdout: stdout.into(), exit_code: Some(0), ..Run::default() }
    }

    /// The bytes that the program produced.
    pub fn size(&self) -> usize {
        let returned = self.replies.iter().map(|reply| match reply {
            Reply::Text(text) | Reply::Literal(text) | Reply::Other { text, .. } => text.len(),
            _ => 0,
        });
        let outputs = [&self.stdout, &self.stderr].into_iter().chain(self.files.values());
        let dialogue = self.dialogue.iter().map(|dialogue| {
            dialogue.stdout.len() + dialogue.input.len() + size_of_val(&dialogue.waits[..])
        });
        let interactor = self.interactor.iter().map(|run| run.size());
        outputs.map(|bytes| bytes.len()).chain(returned).chain(dialogue).chain(interactor).sum()
    }

    /// With each of the two streams cut to this length, and the cut marked.
    pub fn with_streams_cut(self, max_bytes: usize) -> Run {
        let cut = |stream: Bytes| match stream.get(..max_bytes) {
            Some(start) if stream.len() > max_bytes => {
                [start, b"\n[... the rest is cut ...]\n"].concat().into()
            }
            _ => stream,
        };
        let dialogue = self.dialogue.map(|all| Dialogue { stdout: cut(all.stdout), ..*all }.into());
        Run { stdout: cut(self.stdout), stderr: cut(self.stderr), dialogue, ..self }
    }

    /// Every crash and limit in this run.
    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        let of_calls = self.replies.iter().filter_map(|reply| match reply {
            Reply::Failed(failure) => Some(failure),
            _ => None,
        });
        self.failure.iter().chain(of_calls)
    }
}

/// What a compiler said of code that it accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    /// The option that turns it on, without `-W`.
    pub flag: String,
    pub message: String,
    pub location: Location,
}
