//! What the sanitizers found, in plain words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::report::{RawError, RawLeak, SanitizerReport};
use super::symbols::Symbols;
use crate::languages::crash::{Frame, attach_trace};
use crate::model::{Cause, Failure, Finding};
use crate::text;

pub const LEAK: &str = "leak";
const MAX_LEAKS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct MemoryError {
    /// A stable name, such as `use-after-free`.
    pub code: &'static str,
    /// The same for every error of its code.
    pub headline: &'static str,
    pub hint: &'static str,
    /// Sentences on this error, with the student's line and a trace.
    pub finding: Finding,
}

/// A code, a headline and a hint.
type Kind = (&'static str, &'static str, &'static str);

const OVERRUN: Kind = (
    "overrun",
    "Your program goes outside an array or a block of memory",
    "Indexes run from 0 to one less than the size, and a string needs one more byte for its '\\0'.",
);
const USE_AFTER_FREE: Kind = (
    "use-after-free",
    "Your program uses memory after freeing it",
    "Copy what you need out of a block before you free it, and keep no other pointer to it.",
);
const DANGLING: Kind = (
    "dangling-pointer",
    "Your program uses a local variable that is gone",
    "A local variable ends with its block. What must outlive that needs to be allocated, or copied.",
);
const BAD_FREE: Kind = (
    "bad-free",
    "Your program frees memory wrongly",
    "Free each block once, by the pointer that you got: malloc with free, new with delete, new[] with delete[].",
);
const BAD_POINTER: Kind = (
    "bad-pointer",
    "Your program follows a pointer that leads nowhere",
    "Give every pointer a value before you use it, and check for NULL where it may be that.",
);
const OVERFLOW: Kind = (
    "integer-overflow",
    "A number grows too large for its type",
    "If it should not get so large, see why it goes on growing. If it should, use a wider type such as long long.",
);
const UNDEFINED: Kind = (
    "undefined-behaviour",
    "Your program does something that the language leaves undefined",
    "It may seem to work, and fail with another compiler or input. Check the values on that line.",
);
const LEAKED: Kind = (
    LEAK,
    "Your program does not free all its memory",
    "Every malloc needs a free, and every new a delete, on each path, before the program ends or loses its last pointer to the block.",
);

/// The error that ended the run, or else its largest leaks.
pub fn memory_errors(report: &SanitizerReport, symbols: &Symbols) -> Vec<MemoryError> {
    match &report.error {
        Some(error) => describe(error, symbols).into_iter().collect(),
        None => leaks(&report.leaks, symbols),
    }
}

fn located((code, headline, hint): Kind, message: String, frames: Vec<Frame>) -> MemoryError {
    let mut failure = attach_trace(Failure::new(Cause::BadMemoryAccess, message), frames);
    if failure.trace.len() == 1 {
        failure.trace.clear();
    }
    MemoryError { code, headline, hint, finding: failure.finding() }
}

/// A block that a library allocated for itself has no frame, and is not the student's to free.
fn leaks(leaks: &[RawLeak], symbols: &Symbols) -> Vec<MemoryError> {
    let mut by_line: BTreeMap<Frame, (u64, u64, Vec<Frame>)> = BTreeMap::new();
    for leak in
        leaks.iter().filter(|leak| !leak.is_reachable || symbols.is_own_call(&leak.allocated))
    {
        let frames = symbols.frames(&leak.allocated);
        let Some(line) = frames.first().cloned() else { continue };
        let (bytes, blocks, trace) = by_line.entry(line).or_insert((0, 0, frames.clone()));
        (*bytes, *blocks) = (bytes.saturating_add(leak.bytes), blocks.saturating_add(leak.blocks));
        *trace = frames.min(std::mem::take(trace));
    }
    let mut lines: Vec<_> = by_line.into_values().collect();
    lines.sort_by_key(|(bytes, ..)| Reverse(*bytes));
    let error = |(bytes, blocks, frames): (u64, u64, Vec<Frame>)| {
        let (bytes, blocks) = (count(bytes, "byte"), count(blocks, "block"));
        let message =
            format!("Memory that this line allocates is never freed: {bytes} in {blocks}.");
        located(LEAKED, message, frames)
    };
    lines.into_iter().take(MAX_LEAKS).map(error).collect()
}

fn count(number: u64, noun: &str) -> String {
    text::count(usize::try_from(number).unwrap_or(usize::MAX), noun)
}

/// `None` for a crash that says nothing about memory, such as a failed `assert`.
fn describe(error: &RawError, symbols: &Symbols) -> Option<MemoryError> {
    let (kind, words) =
        if error.is_undefined_behaviour { undefined(error) } else { bad_access(error)? };
    let place = |verb: &str, stack| {
        let frame = symbols.frames(stack).into_iter().next()?;
        Some(format!("{verb} at {}:{}", frame.file, frame.line))
    };
    let history = [place("allocated", &error.allocated), place("freed", &error.freed)];
    let mut message = format!("The program {words}.");
    if history.iter().any(Option::is_some) {
        message += &format!(" It was {}.", text::list(history.into_iter().flatten(), "and"));
    }
    Some(located(kind, message, symbols.frames(&error.stack)))
}

/// The words complete "The program ...".
fn bad_access(error: &RawError) -> Option<(Kind, String)> {
    let says = |words| error.text.contains(words);
    let verb = if says("WRITE") { "writes" } else { "reads" };
    let signs = ["to the left of", "bytes before", "underflows this"];
    let is_before =
        nearest_object(error).is_some_and(|line| signs.iter().any(|s| line.contains(s)));
    let side = if is_before { "before the start" } else { "past the end" };
    let plain = |kind, words: &str| (kind, words.to_owned());
    Some(match error.kind.as_str() {
        "heap-buffer-overflow" => {
            let size = error.text.split("-byte region").next().and_then(|t| t.rsplit(' ').next());
            let size = size.and_then(|size| size.parse().ok());
            let size = size.map_or("memory".to_owned(), |size| count(size, "byte"));
            (OVERRUN, format!("{verb} {side} of a block of {size}"))
        }
        "stack-buffer-overflow"
        | "stack-buffer-underflow"
        | "dynamic-stack-buffer-overflow"
        | "global-buffer-overflow" => {
            let array = variable(error).map_or("an array".to_owned(), |name| format!("`{name}`"));
            (OVERRUN, format!("{verb} {side} of {array}"))
        }
        "container-assertion" if says("empty()") => {
            plain(OVERRUN, "takes an element from a container that is empty")
        }
        "container-assertion" if says("operator[]") => {
            plain(OVERRUN, "uses an index outside a vector, an array or a string")
        }
        "container-assertion" => plain(UNDEFINED, "breaks a rule of the standard library"),
        "negative-size-param" => plain(OVERRUN, "gives a negative size to a library function"),
        "heap-use-after-free" => (USE_AFTER_FREE, format!("{verb} memory that is already freed")),
        "stack-use-after-return" | "stack-use-after-scope" => {
            let name = variable(error).map_or("a variable".to_owned(), |name| format!("`{name}`"));
            (DANGLING, format!("{verb} {name} after its function or block has ended"))
        }
        "double-free" => plain(BAD_FREE, "frees the same block twice"),
        "bad-free" => {
            plain(BAD_FREE, "frees a pointer that is not the start of an allocated block")
        }
        "alloc-dealloc-mismatch" => {
            let pair = error.text.split(['(', ')']).nth(1).unwrap_or_default();
            let pair = pair.replace("operator ", "").replace(" []", "[]");
            let (taken, freed) = pair.split_once(" vs ").unwrap_or(("one way", "another"));
            (BAD_FREE, format!("frees with {freed} a block that came from {taken}"))
        }
        "new-delete-type-mismatch" => plain(
            BAD_FREE,
            "deletes an object as another type, as when a base class has no virtual destructor",
        ),
        "SEGV" if says("zero page") => plain(BAD_POINTER, "follows a null pointer"),
        "SEGV" | "BUS" | "unknown-crash" => plain(BAD_POINTER, "uses memory that is not its own"),
        kind if kind.ends_with("-param-overlap") => {
            let function = kind.trim_end_matches("-param-overlap");
            (UNDEFINED, format!("calls {function} with a source and a target that overlap"))
        }
        _ => return None,
    })
}

/// The line that says where the address lies. One between two globals has a line for each.
fn nearest_object(error: &RawError) -> Option<&str> {
    let distance = |line: &str| match line.split_once(" is located ") {
        Some((_, rest)) => rest.split(' ').next()?.parse::<u64>().ok(),
        None => line.contains("<== Memory access").then_some(0),
    };
    Some(error.text.lines().filter_map(|line| Some((distance(line)?, line))).min()?.1)
}

/// The name of the local or global variable that the report is about.
fn variable(error: &RawError) -> Option<String> {
    let name = nearest_object(error)?.split('\'').nth(1)?;
    (!name.starts_with(['<', '*'])).then(|| text::excerpt(name, 60))
}

fn undefined(error: &RawError) -> (Kind, String) {
    let (kind, words) = match error.kind.as_str() {
        "out-of-bounds-index" => (OVERRUN, "uses an index outside an array"),
        "null-pointer-use" => return (BAD_POINTER, "follows a null pointer".into()),
        "misaligned-pointer-use" => {
            (BAD_POINTER, "follows a pointer that was never set, or is not aligned for its type")
        }
        "signed-integer-overflow" => (OVERFLOW, "computes a number that does not fit its type"),
        "integer-divide-by-zero" => return (UNDEFINED, "divides by zero".into()),
        "invalid-shift-base" | "invalid-shift-exponent" => (UNDEFINED, "shifts a number wrongly"),
        "missing-return" => {
            return (UNDEFINED, "reaches the end of a function without returning a value".into());
        }
        "invalid-bool-load" | "invalid-enum-load" => {
            return (UNDEFINED, "reads a bool or an enum that was never given a value".into());
        }
        _ => (UNDEFINED, "does something that the language leaves undefined"),
    };
    // An address changes from run to run.
    if error.text.contains("0x") {
        return (kind, words.to_owned());
    }
    let detail = text::excerpt(&error.text, 160);
    let (first, rest) = detail.split_at(detail.ceil_char_boundary(1));
    let detail = first.to_lowercase() + rest;
    (kind, format!("{words} ({})", detail.trim_start_matches("signed integer overflow: ")))
}
