//! The messages between the grader and a helper, in MessagePack.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use rmp_serde::decode::Error;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Layer;
use crate::model::{Bytes, Cause, Dialogue, Files, Limits};

/// The argument with which the binary runs as a helper.
pub const HELPER_ARGUMENT: &str = "--internal-sandbox-helper";
/// Holds the token that a program's reports to the grader begin with. See `helper::capture`.
pub const CHANNEL_VARIABLE: &str = "WHYMARK_CHANNEL";
/// The file in [`Place::Input`] that becomes standard input.
pub const INPUT_FILE: &str = "input";
/// Appears in [`Place::Input`] once [`Budget::uncharged`] has been applied.
pub const STARTED_FILE: &str = "started";
/// The line that makes a [standby](Budget::standby) the resident.
pub const TAKE_OVER: &str = "take over";
/// Roomy enough for deep recursion, yet endless recursion overflows before it runs out of memory.
const STACK_BYTES: u64 = 64 << 20;

/// The folders of a sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// What was built. Read-only.
    Program,
    /// Standard input and requests. Read-only.
    Input,
    /// Large files of the grader's, linked and not copied. Read-only.
    Shared,
    /// The current folder.
    Work,
    /// `HOME` and `TMPDIR`.
    Temp,
}

impl Place {
    pub const ALL: [Place; 5] =
        [Place::Program, Place::Input, Place::Shared, Place::Work, Place::Temp];

    pub fn name(self) -> &'static str {
        match self {
            Place::Program => "program",
            Place::Input => "input",
            Place::Shared => "shared",
            Place::Work => "work",
            Place::Temp => "temp",
        }
    }

    /// Only the sandbox's own user can enter the base, so what is inside may be open to all.
    pub fn mode(self) -> u32 {
        if matches!(self, Place::Work | Place::Temp) { 0o777 } else { 0o755 }
    }
}

/// What a sandbox may read besides the system's programs and libraries.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub readable: Vec<PathBuf>,
    /// Files that appear in [`Place::Shared`].
    pub shared_files: Vec<PathBuf>,
    /// Allow Unix sockets within the sandbox. It needs namespaces, and makes them slower to create.
    pub unix_sockets: bool,
    /// A run may ask for [`Console::Terminal`].
    pub terminal: bool,
    /// Programs may open pseudo-terminals of their own. It needs namespaces.
    pub terminals: bool,
}

/// The current folder and the input that a run starts with.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stage {
    pub folders: Vec<String>,
    pub files: Files,
    pub input: Bytes,
}

/// The first message to a helper.
#[derive(Debug, Serialize, Deserialize)]
pub struct Config {
    pub layers: Vec<Layer>,
    /// Holds one folder for each [`Place`].
    pub base: PathBuf,
    pub access: Access,
    /// Unreadable, although they lie beneath something readable.
    pub hidden: Vec<PathBuf>,
}

/// What became of the program, or why the helper failed.
pub type Response = Result<Event, String>;

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    /// The grader must answer with a [`Resume`].
    Paused(Pause),
    Ended(Outcome),
}

/// A program has read all that it was given, and waits for more.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pause {
    /// What it has printed since the last pause.
    pub printed: Bytes,
    pub is_output_closed: bool,
    /// All that it has written to standard error.
    pub stderr_bytes: usize,
    /// False if the system only shows that the program is asleep, or if it has other work too.
    pub is_certain: bool,
    /// Another of its threads is running.
    pub is_working: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Resume {
    Input(Bytes),
    /// The input ends after these bytes, and there is no further pause.
    LastInput(Bytes),
    /// Ends the program as if it had waited too long.
    Stop,
}

/// Only `Watch` is answered, so that a case costs one round trip. A helper that cannot carry out
/// a request sends the reason in place of the next answer, and ends.
#[derive(Debug, Serialize, Deserialize)]
pub enum HelperRequest {
    Stage(Stage),
    Put(Place, Files),
    Start(Launch, Budget),
    Watch(Budget, Collect),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    /// The program's path, then its arguments.
    pub command: Vec<String>,
    /// Its `argv[0]`, in place of its path. Windows has none.
    pub name: Option<String>,
    /// Searched before the system's folders.
    pub path: Vec<PathBuf>,
    pub environment: BTreeMap<String, String>,
    /// A long-lived server. Each of its turns begins with a line on its standard input, which holds the
    /// channel's token, and ends with an empty frame on the channel.
    pub resident: bool,
    /// If the last resident left a [standby](Budget::standby), that goes on, and nothing is started.
    pub takes_over: bool,
    /// It is a compiler, which must be able to mark its output as executable.
    pub builds: bool,
    /// Nothing in it reports over the channel, so its environment does not hold the token.
    pub lacks_channel: bool,
    /// Set when the input is given piece by piece, each time that the program waits for it.
    pub console: Option<Console>,
}

/// What a program's standard input and output are, when its input is given piece by piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Console {
    Pipes,
    /// A pseudo-terminal without echo, on which a C library flushes its prompts. Pipes on Windows.
    Terminal,
}

/// What one run, or one turn of a resident, may use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    pub cpu: Duration,
    /// Time spent neither running nor waiting for a core.
    pub idle: Duration,
    pub memory: u64,
    /// The soft limit, which a program may raise. The stack counts as memory.
    pub stack: u64,
    pub output: u64,
    /// Bytes on the channel, which do not count as output.
    pub reports: u64,
    pub processes: u32,
    pub disk: u64,
    /// Name prefixes of a runtime's own threads, whose time is not the student's. A program can
    /// rename its threads, so names are matched only once, at its first report on the channel.
    pub uncharged: Vec<String>,
    /// On a timeout, send SIGTERM first and wait briefly, so that it can report a stack trace.
    pub traces_timeouts: bool,
    /// A resident lives on after this turn even if it has child processes.
    pub keeps_children: bool,
    /// Fill in [`Outcome::read`].
    pub lists_reads: bool,
    /// The process id of a sleeping fork of the resident, which outlives it and so saves starting another.
    /// It counts towards the limits, but is ended before it could make the resident pass one. Linux only.
    pub standby: Option<i32>,
}

impl Budget {
    pub fn of(limits: &Limits) -> Budget {
        Budget {
            cpu: limits.time,
            idle: limits.time.saturating_mul(2).saturating_add(Duration::from_secs(3)),
            memory: limits.memory,
            stack: STACK_BYTES.min(limits.memory / 2),
            output: limits.output,
            reports: limits.output.saturating_add(1 << 20),
            processes: limits.processes,
            disk: limits.disk,
            uncharged: Vec::new(),
            traces_timeouts: false,
            keeps_children: false,
            lists_reads: false,
            standby: None,
        }
    }
}

/// Which files of the current folder to bring back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Collect {
    #[default]
    Nothing,
    Named(Vec<String>),
    Everything,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    /// By a signal, or its nearest match on Windows: `SIGSEGV`.
    Signalled(String),
    Limit(Cause),
    /// A resident finished its turn. One that left processes behind is no longer alive.
    Answered {
        alive: bool,
    },
}

impl End {
    /// Whether a refused or killed operation could have led to this end.
    pub(super) fn is_failure(&self) -> bool {
        *self != End::Exited(0)
            && matches!(self, End::Exited(_) | End::Signalled(_) | End::Limit(Cause::WallTime))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub end: End,
    pub cpu: Duration,
    /// How much of `reports` came before a limit was passed.
    pub in_time: usize,
    pub stdout: Bytes,
    pub stderr: Bytes,
    /// What came over the channel.
    pub reports: Bytes,
    pub files: Files,
    /// The files of the current folder that have been read. `None` if the file system does not tell.
    pub read: Option<BTreeSet<String>>,
    /// The grader's own record of a run with a [`Console`].
    #[serde(skip)]
    pub dialogue: Option<Box<Dialogue>>,
}

pub fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    rmp_serde::encode::write(to, message).map_err(io::Error::other)
}

pub fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    rmp_serde::from_read(from).map_err(|error| match error {
        Error::InvalidMarkerRead(error) | Error::InvalidDataRead(error) => error,
        error => io::Error::other(error),
    })
}
