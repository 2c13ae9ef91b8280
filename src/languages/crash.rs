//! Crashes and limits in plain words, the same for every language.

use std::collections::BTreeMap;

use crate::model::{Bytes, Cause, Failure, Fault, Files, Limits, Location};
use crate::sandbox::{Place, Sandbox};
use crate::text;

const MAX_FRAMES: usize = 6;
const MAX_MESSAGE_CHARACTERS: usize = 300;

const OVERFLOW: &str = "ran out of stack space, most likely in a recursion that never ends";

/// What a crash means, by what its description contains. The first match counts.
const MEANINGS: [(&[&str], Cause, &str); 12] = [
    (
        &["StackOverflowError", "RecursionError", "Maximum call stack size"],
        Cause::StackOverflow,
        OVERFLOW,
    ),
    (&["unable to create native thread", "can't start new thread"], Cause::Processes, ""),
    (
        &[
            "OutOfMemoryError",
            "MemoryError",
            "Allowed memory size",
            "bad_alloc",
            "Invalid string length",
            "allocation failed",
        ],
        Cause::Memory,
        "",
    ),
    (
        &[
            "OutOfBoundsException",
            "IndexError",
            "out of bounds",
            "out_of_range",
            "out of range for slice",
        ],
        Cause::OutOfBounds,
        "used an index outside an array, list or string",
    ),
    (
        &[
            "NullPointerException",
            "'NoneType'",
            "of undefined",
            "of null",
            "on null",
            "`None` value",
        ],
        Cause::NullValue,
        "used a value that is not there",
    ),
    (&["by zero", "divisor of zero"], Cause::OtherCrash, "divided by zero"),
    (
        &["FileNotFound", "NoSuchFileException", "ENOENT", "No such file"],
        Cause::OtherCrash,
        "tried to open a file that is not there",
    ),
    (
        &[
            "InputMismatchException",
            "NumberFormatException",
            "invalid literal for int",
            "could not convert string",
            "ParseIntError",
            "invalid_argument: sto",
        ],
        Cause::OtherCrash,
        "tried to read a number from text that is not one",
    ),
    (
        &["NoSuchElementException", "EOFError", "EmptyStackException"],
        Cause::OtherCrash,
        "asked for more input or another item when none was left",
    ),
    (&["KeyError"], Cause::OtherCrash, "looked up a key that is not there"),
    (
        &["NameError", "UnboundLocalError", "ReferenceError"],
        Cause::OtherCrash,
        "used a name that has no value yet",
    ),
    (
        &["ModuleNotFoundError", "Cannot find module"],
        Cause::OtherCrash,
        "needs a module that is not installed or submitted",
    ),
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    pub file: String,
    pub line: u32,
    pub function: String,
}

impl Frame {
    pub fn new(file: &str, line: u32, function: &str) -> Frame {
        Frame { file: file.to_owned(), line, function: function.to_owned() }.tidied()
    }

    pub fn scrubbed(self, scrubber: &Scrubber) -> Frame {
        Frame { file: scrubber.text(&self.file), ..self }.tidied()
    }

    /// Spells the file as the submission does.
    fn tidied(self) -> Frame {
        let mut parts = Vec::new();
        for part in self.file.split(['/', '\\']) {
            match part {
                "." => {}
                ".." => drop(parts.pop()),
                _ => parts.push(part),
            }
        }
        Frame { file: parts.join("/"), ..self }
    }

    pub fn is_in(&self, files: &Files) -> bool {
        self.line > 0 && files.contains_key(&self.file)
    }

    fn describe(&self) -> String {
        match self.function.as_str() {
            "" | "<module>" | "??" => format!("{}:{}", self.file, self.line),
            function => format!("{}:{} in {}", self.file, self.line, text::excerpt(function, 60)),
        }
    }
}

/// Takes a sandbox's own paths out of text, so that it reads the same on every run.
pub struct Scrubber {
    folders: [String; 2],
    temp: String,
}

impl Scrubber {
    pub fn new(sandbox: &Sandbox) -> Scrubber {
        let folders = [Place::Work, Place::Program].map(|place| sandbox.path(place, ""));
        Scrubber { folders, temp: sandbox.path(Place::Temp, "") }
    }

    pub fn text(&self, text: &str) -> String {
        let without = |text: String, folder: &String| {
            text.replace(&format!("file://{folder}"), "").replace(folder, "")
        };
        let text = self.folders.iter().fold(text.to_owned(), without);
        let mut pieces = text.split(&self.temp);
        let mut plain = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let in_name = |c: char| c.is_alphanumeric() || "._-/".contains(c);
            plain.extend(["(a temporary file)", piece.trim_start_matches(in_name)]);
        }
        plain
    }

    pub fn bytes(&self, bytes: &Bytes) -> Bytes {
        let plain = |text| without_thread_ids(&self.text(text)).into();
        std::str::from_utf8(bytes).map_or_else(|_| bytes.clone(), plain)
    }
}

/// Rust's runtime writes `thread 'main' (1234) panicked`.
fn without_thread_ids(text: &str) -> String {
    let plain = |line: &str| {
        let (name, rest) = line.strip_prefix("thread '")?.split_once("' (")?;
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(')')?;
        Some(format!("thread '{name}'{rest}"))
    };
    text.split_inclusive('\n').map(|line| plain(line).unwrap_or_else(|| line.to_owned())).collect()
}

/// The first place in `text` that names a line of a submitted file, in any tool's manner.
pub fn location_in(text: &str, files: &Files) -> Option<Location> {
    let first_mention = |file: &String| {
        text.match_indices(file.as_str()).find_map(|(at, _)| {
            let before = text[..at].trim_end_matches("./");
            let is_whole = !before.ends_with(|c: char| c.is_alphanumeric() || "/_-".contains(c));
            let after = &text[at + file.len()..];
            let digits = [":", " on line ", "\", line ", " line "]
                .iter()
                .find_map(|l| after.strip_prefix(l))?;
            let line = digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
            is_whole.then(|| (at, Location { file: file.clone(), line }))
        })
    };
    files.keys().filter_map(first_mention).min_by_key(|(at, _)| *at).map(|(_, place)| place)
}

/// Completes "The program ...".
pub fn passed(cause: Cause, limits: &Limits) -> String {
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

pub fn limit(cause: Cause, limits: &Limits, frames: Vec<Frame>) -> Failure {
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
    let mut failure =
        Failure::new(cause, format!("The program {}. {advice}", passed(cause, limits)));
    locate(&mut failure, frames);
    failure
}

pub fn overflow(seen_as: &str) -> Failure {
    Failure::new(Cause::StackOverflow, format!("The program {OVERFLOW} ({seen_as})."))
}

pub fn killed_from_outside() -> Fault {
    Fault("a compiler was killed from outside, perhaps for lack of memory; try fewer --jobs".into())
}

/// An exception or panic that nothing caught.
pub fn exception(kind: &str, message: &str, frames: Vec<Frame>, limits: &Limits) -> Failure {
    let kind = text::excerpt(kind.rsplit(['.', '$']).next().unwrap_or(kind), 80);
    let message = text::excerpt(message.trim(), MAX_MESSAGE_CHARACTERS);
    let told = if message.is_empty() { kind.clone() } else { format!("{kind}: {message}") };
    let meaning = MEANINGS.iter().find(|(signs, ..)| signs.iter().any(|sign| told.contains(sign)));
    let mut failure = match meaning {
        Some(&(_, Cause::StackOverflow, _)) => overflow(&kind),
        Some(&(_, cause @ (Cause::Memory | Cause::Processes), _)) => {
            limit(cause, limits, Vec::new())
        }
        Some(&(_, cause, words)) => Failure::new(cause, format!("The program {words} ({told}).")),
        None => Failure::new(Cause::OtherCrash, format!("The program crashed ({told}).")),
    };
    locate(&mut failure, frames);
    failure
}

pub fn signal(name: &str, stderr: &str, files: &Files, limits: &Limits) -> Failure {
    if stderr.contains("has overflowed its stack") || name == "STACK_OVERFLOW" {
        return overflow("a stack overflow");
    }
    if ["heap out of memory", "memory allocation of", "invalid size error"]
        .iter()
        .any(|s| stderr.contains(s))
    {
        return limit(Cause::Memory, limits, Vec::new());
    }
    if let Some((_, thrown)) = stderr.rsplit_once("after throwing an instance of '") {
        let kind = thrown.split('\'').next().unwrap_or_default();
        let what = thrown.split_once("what():").and_then(|(_, what)| what.lines().next());
        return exception(kind, what.unwrap_or_default(), Vec::new(), limits);
    }
    let last_line = stderr.lines().last().unwrap_or_default();
    let says = |signs: &[&str]| signs.iter().any(|sign| last_line.contains(sign));
    let (cause, words) = match name {
        "SIGSEGV" | "SIGBUS" => (
            Cause::BadMemoryAccess,
            "used memory that is not its own, as with an index outside an array or a null pointer",
        ),
        "SIGFPE" => (Cause::OtherCrash, "divided by zero, or overflowed in a division"),
        "SIGILL" | "SIGTRAP" => {
            (Cause::OtherCrash, "reached code that cannot run, as when a function returns no value")
        }
        "SIGABRT" if says(&["free", "malloc", "corrupt", "smashing", "overflow"]) => (
            Cause::BadMemoryAccess,
            "damaged its own memory, as by writing past an array or freeing twice",
        ),
        "SIGABRT" if says(&["Assertion"]) => (Cause::OtherCrash, "failed an assertion"),
        "SIGABRT" => (Cause::OtherCrash, "aborted"),
        _ => (Cause::OtherCrash, "was ended by a signal"),
    };
    let seen_as = if name == "SIGSEGV" { "segmentation fault, SIGSEGV" } else { name };
    let location = location_in(last_line, files).filter(|_| says(&["Assertion"]));
    Failure { location, ..Failure::new(cause, format!("The program {words} ({seen_as}).")) }
}

/// A crash that a runtime only told of on standard error: a Rust panic, or an exception in a
/// program that a spec's own command started without our hooks.
pub fn in_stderr(code: i32, stderr: &str, files: &Files, limits: &Limits) -> Option<Failure> {
    let (told, location) = if let (101, Some((_, panic))) =
        (code, stderr.rsplit_once(" panicked at "))
    {
        let (place, rest) = panic.split_once('\n').unwrap_or((panic, ""));
        (format!("panic: {}", rest.lines().next().unwrap_or_default()), location_in(place, files))
    } else if let (1, Some((_, trace))) = (code, stderr.rsplit_once("Traceback (most recent call"))
    {
        let location = trace.lines().rev().find_map(|line| location_in(line, files));
        (trace.lines().skip(1).find(|line| !line.starts_with(' '))?.to_owned(), location)
    } else if let (1, Some((_, trace))) =
        (code, stderr.rsplit_once("Exception in thread \"main\" "))
    {
        (trace.lines().next()?.to_owned(), location_in(trace, files))
    } else {
        return None;
    };
    let (kind, message) = told.split_once(':').unwrap_or((&told, ""));
    Some(Failure { location, ..exception(kind, message, Vec::new(), limits) })
}

/// Gives a failure its place and trace from the student's own frames, innermost first.
pub fn locate(failure: &mut Failure, mut frames: Vec<Frame>) {
    let mut remark = "";
    if failure.cause == Cause::StackOverflow {
        // Which call finds the stack full is chance, so only those that keep coming back are told.
        let mut counts: BTreeMap<&Frame, usize> = BTreeMap::new();
        frames.iter().for_each(|frame| *counts.entry(frame).or_default() += 1);
        let repeated: Vec<Frame> =
            counts.into_iter().filter(|c| c.1 > 3).map(|c| c.0.clone()).collect();
        if !repeated.is_empty() {
            (frames, remark) = (repeated, ", again and again");
        }
    }
    failure.location =
        frames.first().map(|frame| Location { file: frame.file.clone(), line: frame.line });
    let mut lines: Vec<String> = Vec::new();
    for run in frames.chunk_by(|a, b| a == b) {
        let times = if run.len() > 1 { ", several times" } else { remark };
        lines.extend(run.first().map(|frame| frame.describe() + times));
    }
    if lines.len() > MAX_FRAMES {
        lines.splice(MAX_FRAMES - 2..lines.len() - 1, ["...".to_owned()]);
    }
    failure.trace = lines;
}
