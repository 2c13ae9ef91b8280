//! Turning an exception, a signal or a limit into a [`Failure`].

use super::source_text;
use super::trace::location_in;
use crate::languages::plan::BuildPlan;
use crate::model::{Cause, Failure, Files, Limits};
use crate::sandbox::End;
use crate::text;

const MAX_MESSAGE_CHARACTERS: usize = 300;
/// Parts of the C library's messages about memory that a program has overwritten.
const HEAP_DAMAGE: [&str; 7] = [
    "free():",
    "alloc():",
    "malloc:",
    "double free",
    "corrupted",
    "pointer being freed",
    "detected ***",
];

/// On Windows `abort` gives an exit code that a program could also return, so it is known by what
/// the C library, the C++ library or Node wrote before it.
const ABORT_EXITS: [(i32, &str); 4] = [
    (3, "Assertion failed"),
    (3, "terminate called"),
    (3, "requested the Runtime to terminate"),
    (134, "FATAL ERROR: "),
];

/// A shell ends with 128 more than the signal that ended its last program.
const SIGNAL_CODES: [(i32, &str); 4] =
    [(132, "SIGILL"), (134, "SIGABRT"), (136, "SIGFPE"), (139, "SIGSEGV")];

/// The common mistakes that an exception can stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CrashKind {
    StackOverflow,
    TooManyThreads,
    OutOfMemory,
    OutOfTime,
    OutOfBounds,
    NullValue,
    DivisionByZero,
    MissingFile,
    NotANumber,
    EndOfInput,
    MissingKey,
    UndefinedName,
    MissingModule,
}

/// How to read one language's crashes.
pub struct CrashRules {
    /// An exception's type, text that the runtime puts in its message (or none), and what the two
    /// mean. The first match counts.
    pub exceptions: &'static [(&'static str, &'static str, CrashKind)],
    /// Reads a crash that the runtime reported only on standard error.
    pub from_stderr: Option<StderrReader>,
}

type StderrReader = fn(&CrashReader, &End, &str) -> Option<Failure>;

/// Explains the crashes of one program.
pub struct CrashReader<'a> {
    pub rules: &'a [&'static CrashRules],
    pub files: &'a Files,
    pub plan: &'a BuildPlan,
    pub limits: &'a Limits,
}

impl CrashReader<'_> {
    /// An exception or panic that nothing caught.
    pub fn exception(&self, type_name: &str, message: &str) -> Failure {
        let name = text::excerpt(type_name.rsplit(['.', '$']).next().unwrap_or(type_name), 80);
        let message = text::excerpt(message.trim(), MAX_MESSAGE_CHARACTERS);
        let shown = if message.is_empty() { name.clone() } else { format!("{name}: {message}") };
        let mut known = self.rules.iter().flat_map(|rules| rules.exceptions);
        let bare = name.rsplit("::").next().unwrap_or(&name);
        let rule = known.find(|(known, words, _)| *known == bare && message.contains(words));
        let is_genuine = |&&(_, words, kind): &&(&str, &str, CrashKind)| match (words, kind) {
            ("", CrashKind::OutOfMemory | CrashKind::StackOverflow) => {
                !source_text::creates(self.plan, self.files, bare)
            }
            ("", _) => true,
            (_, CrashKind::OutOfMemory | CrashKind::TooManyThreads) => !self.quotes(words),
            _ => !self.quotes(&message),
        };
        let kind = rule.filter(is_genuine).map(|(.., kind)| *kind);
        let other = |words| (Cause::OtherCrash, words);
        let (cause, words) = match kind {
            Some(CrashKind::StackOverflow) => return stack_overflow(&name),
            Some(CrashKind::TooManyThreads) => return limit_failure(Cause::Processes, self.limits),
            Some(CrashKind::OutOfMemory) => return limit_failure(Cause::Memory, self.limits),
            Some(CrashKind::OutOfTime) => return limit_failure(Cause::CpuTime, self.limits),
            Some(CrashKind::OutOfBounds) => {
                (Cause::OutOfBounds, "used an index outside an array, list or string")
            }
            Some(CrashKind::NullValue) => (Cause::NullValue, "used a value that is not there"),
            Some(CrashKind::DivisionByZero) => other("divided by zero"),
            Some(CrashKind::MissingFile) => other("tried to open a file that is not there"),
            Some(CrashKind::NotANumber) => {
                other("tried to read a number from text that is not one")
            }
            Some(CrashKind::EndOfInput) => {
                (Cause::EndOfInput, "asked for more input or another item when none was left")
            }
            Some(CrashKind::MissingKey) => other("looked up a key that is not there"),
            Some(CrashKind::UndefinedName) => other("used a name that has no value yet"),
            Some(CrashKind::MissingModule) => {
                other("needs a module that is not installed or submitted")
            }
            None => other("crashed"),
        };
        let failure = Failure::new(cause, format!("The program {words} ({shown})."));
        Failure { exception: Some(shown), ..failure }
    }

    /// Whether the program's own code or strings hold this text, so that it may not be the runtime's.
    pub fn quotes(&self, text: &str) -> bool {
        source_text::quotes(self.plan, self.files, text)
    }

    /// What follows the last place where a runtime wrote `marker` on standard error.
    pub fn after<'s>(&self, marker: &str, stderr: &'s str) -> Option<&'s str> {
        Some(stderr.rsplit_once(marker).filter(|_| !self.quotes(marker))?.1)
    }

    /// An exception as a trace prints it: `Type: message`.
    pub fn printed_exception(&self, line: &str) -> Failure {
        let (type_name, message) = line.split_once(':').unwrap_or((line, ""));
        self.exception(type_name, message)
    }

    /// The crash, if any, of a program that ended without reporting an exception over the channel.
    pub fn unreported(&self, end: &End, stderr: &str) -> Option<Failure> {
        let abort = self.is_abort(end, stderr).then(|| End::Signalled("SIGABRT".into()));
        let end = abort.as_ref().unwrap_or(end);
        let mut readers = self.rules.iter().filter_map(|rules| rules.from_stderr);
        readers.find_map(|read| read(self, end, stderr)).or_else(|| match end {
            End::Signalled(name) => Some(self.signal(name, stderr)),
            _ => None,
        })
    }

    /// The C library's line comes before those in which a shell or `make` tells of the signal.
    pub fn beneath_shell(&self, signal: &str, stderr: &str) -> Option<Failure> {
        let end = End::Signalled(signal.into());
        let silent = self.unreported(&end, "");
        let ends = stderr.rmatch_indices('\n').take(4).map(|(at, _)| at);
        let mut readings = ends.filter_map(|at| self.unreported(&end, &stderr[..at]));
        readings.find(|reading| Some(reading) != silent.as_ref()).or(silent)
    }

    pub fn is_abort(&self, end: &End, stderr: &str) -> bool {
        let is_match =
            |&(code, sign)| *end == End::Exited(code) && self.after(sign, stderr).is_some();
        ABORT_EXITS.iter().any(is_match)
    }

    /// The C library writes one line before it aborts a program, or several for an assertion on Windows.
    fn signal(&self, name: &str, stderr: &str) -> Failure {
        let assertion = stderr.rfind("Assertion failed").map(|start| &stderr[start..]);
        let report = assertion.or(stderr.lines().last()).unwrap_or_default();
        let says =
            |signs: &[&str]| signs.iter().any(|sign| report.contains(sign) && !self.quotes(sign));
        let other = |words| (Cause::OtherCrash, words);
        let (cause, words) = match name {
            "STACK_OVERFLOW" => return stack_overflow("a stack overflow"),
            "SIGSEGV" | "SIGBUS" => (
                Cause::BadMemoryAccess,
                "used memory that is not its own, as with an index outside an array or a null pointer",
            ),
            "SIGFPE" => other("divided by zero, or overflowed in a division"),
            "SIGILL" | "SIGTRAP" => {
                other("reached code that cannot run, as when a function returns no value")
            }
            "SIGABRT" if says(&HEAP_DAMAGE) => (
                Cause::BadMemoryAccess,
                "damaged its own memory, as by writing past an array or freeing twice",
            ),
            "SIGABRT" if says(&["Assertion"]) => other("failed an assertion"),
            "SIGABRT" => other("aborted"),
            _ => other("was ended by a signal"),
        };
        let shown = if name == "SIGSEGV" { "segmentation fault, SIGSEGV" } else { name };
        let location = location_in(report, self.files).filter(|_| says(&["Assertion"]));
        Failure { location, ..Failure::new(cause, format!("The program {words} ({shown}).")) }
    }
}

/// The signal that a shell's exit code stands for.
pub fn signal_of_shell(code: i32) -> Option<&'static str> {
    SIGNAL_CODES.iter().find(|(own, _)| *own == code).map(|(_, name)| *name)
}

/// Completes "The program ...".
pub fn describe_limit(cause: Cause, limits: &Limits) -> String {
    let seconds = limits.time.as_secs_f64();
    match cause {
        Cause::WallTime => "stood waiting for too long and was stopped".into(),
        Cause::Memory => format!("used more than {} of memory", text::size(limits.memory)),
        Cause::Output => format!("printed more than {}", text::size(limits.output)),
        Cause::Processes => {
            format!("had more than {} processes and threads at once", limits.processes)
        }
        Cause::Disk => format!("wrote more than {} of files", text::size(limits.disk)),
        _ => format!("was still running after {seconds} s of processor time"),
    }
}

pub fn limit_failure(cause: Cause, limits: &Limits) -> Failure {
    let advice = match cause {
        Cause::WallTime => "Look for a long sleep, or a wait for something that never comes.",
        Cause::Memory => "Look for a list or a string that grows without end, or a huge array.",
        Cause::Output => {
            "Look for printing in a loop that never ends, and take out debugging output."
        }
        Cause::Processes => "Start fewer, and wait for each to end.",
        Cause::Disk => "Look for writing in a loop that never ends.",
        _ => "Look for a loop that never ends, or a much faster way.",
    };
    Failure::new(cause, format!("The program {}. {advice}", describe_limit(cause, limits)))
}

pub fn stack_overflow(seen_as: &str) -> Failure {
    let words = "ran out of stack space, most likely in a recursion that never ends";
    Failure::new(Cause::StackOverflow, format!("The program {words} ({seen_as})."))
}
