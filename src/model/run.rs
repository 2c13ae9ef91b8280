//! What to run for a case, and its result. The cache stores these.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Bytes, Dialogue, Evidence, Files, Finding, Limits, Location, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Task {
    /// Run the program in a fresh folder that holds `files`, then read back those in `collect`.
    Program { args: Vec<String>, stdin: Stdin, files: Files, collect: Vec<String> },
    /// Make these calls on a freshly loaded class, in a fresh folder that holds `files`.
    Calls { calls: Vec<Call>, files: Files },
    /// Run the class contract's `main` in a copy of the project's top folder.
    Main,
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
pub enum Call {
    /// A constructor, with one `String` argument or none.
    New { object: u8, argument: Option<String> },
    /// A method without arguments.
    Method { object: u8, name: &'static str },
}

/// What one [`Call`] gave.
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
    /// The class does not declare this member (`Object`'s own `toString` does not count).
    Missing,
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
    /// A crash or a limit. For [`Task::Calls`] the replies carry these instead.
    pub failure: Option<Failure>,
    /// One for each call of [`Task::Calls`].
    pub replies: Vec<Reply>,
    /// Those of the files to collect that the program left.
    pub files: Files,
    pub cpu_time: Duration,
    /// Set unless the input was a [`Stdin::File`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<Box<Dialogue>>,
    /// The interactor's own run, whose dialogue tells whether it saw the program's output end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interactor: Option<Box<Run>>,
}

impl Run {
    /// A run that printed `stdout` and ended well.
    pub fn printing(stdout: impl Into<Bytes>) -> Run {
        Run { stdout: stdout.into(), exit_code: Some(0), ..Run::default() }
    }

    /// The bytes that the program produced.
    pub fn size(&self) -> usize {
        let returned = self.replies.iter().map(|reply| match reply {
            Reply::Text(text) | Reply::Other { text, .. } => text.len(),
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

/// A crash or a limit, in plain words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub cause: Cause,
    /// Whole sentences for the student, without the location.
    pub message: String,
    /// The innermost line of the student's own code.
    pub location: Option<Location>,
    /// A short trace of the student's own frames, innermost first.
    pub trace: Vec<String>,
    /// An uncaught exception in the runtime's own words: `Type: message`.
    #[serde(default)]
    pub exception: Option<String>,
}

impl Failure {
    pub fn new(cause: Cause, message: impl Into<String>) -> Failure {
        let message = message.into();
        Failure { cause, message, location: None, trace: Vec::new(), exception: None }
    }

    pub fn finding(&self) -> Finding {
        let mut finding = Finding::new(&self.message);
        finding.location = self.location.clone();
        if !self.trace.is_empty() {
            finding.evidence.push(Evidence::log("Trace", &self.trace.join("\n")));
        }
        finding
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

/// The kinds of failure that look the same in every language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cause {
    StackOverflow,
    OutOfBounds,
    /// A member of `null`, `None` or `undefined` was used.
    NullValue,
    /// A segmentation fault or bus error that is not known to be a stack overflow.
    BadMemoryAccess,
    /// More input, or another item, was asked for when none was left.
    EndOfInput,
    /// The program was ended from inside a call, as by `System.exit`.
    Exit,
    OtherCrash,
    CpuTime,
    /// Depends on the machine's load, so it is never cached.
    WallTime,
    Memory,
    Output,
    Processes,
    Disk,
}

impl Cause {
    pub fn verdict(self) -> Verdict {
        match self {
            Cause::StackOverflow
            | Cause::OutOfBounds
            | Cause::NullValue
            | Cause::BadMemoryAccess
            | Cause::EndOfInput
            | Cause::Exit
            | Cause::OtherCrash => Verdict::Crashed,
            Cause::CpuTime | Cause::WallTime => Verdict::Timeout,
            Cause::Memory => Verdict::Memory,
            Cause::Output => Verdict::Output,
            Cause::Processes => Verdict::Processes,
            Cause::Disk => Verdict::Disk,
        }
    }
}
