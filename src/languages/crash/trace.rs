//! Stack frames, and the line of the student's code that a message points at.

use std::collections::BTreeMap;

use super::scrub::Scrubber;
use crate::languages::paths;
use crate::model::{Cause, Failure, Files, Location};
use crate::text;

const MAX_FRAMES: usize = 6;
const MAX_PATH_BYTES: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    pub file: String,
    pub line: u32,
    pub function: String,
}

impl Frame {
    pub fn new(file: &str, line: u32, function: &str) -> Frame {
        Frame { file: paths::normalize(file), line, function: function.to_owned() }
    }

    pub fn scrubbed(&self, scrubber: &Scrubber) -> Frame {
        Frame::new(&scrubber.text(&self.file), self.line, &self.function)
    }

    pub fn is_in(&self, files: &Files) -> bool {
        self.line > 0
            && files.contains_key(&self.file)
            && !crate::languages::paths::is_harness(&self.file)
    }

    fn describe(&self) -> String {
        match self.function.as_str() {
            "" | "<module>" | "??" => format!("{}:{}", self.file, self.line),
            function => format!("{}:{} in {}", self.file, self.line, text::excerpt(function, 60)),
        }
    }
}

/// The first place in `text` that names a line of a submitted file, in any tool's format.
pub fn location_in(text: &str, files: &Files) -> Option<Location> {
    let text = text.replace('\\', "/");
    let is_in_name = |c: char| c.is_alphanumeric() || "/_-".contains(c);
    let location = |(end, _): (usize, char)| {
        let separators = [":", " on line ", "\", line ", " line ", ", line ", ", Line "];
        let digits = separators.iter().find_map(|separator| text[end..].strip_prefix(separator))?;
        let line = digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        // A name may hold spaces, so every start is tried, the earliest first.
        let mut starts = (end.saturating_sub(MAX_PATH_BYTES)..end).filter(|&at| {
            text.get(..at).is_some_and(|before| {
                !before.strip_suffix("./").unwrap_or(before).ends_with(is_in_name)
            })
        });
        let file = starts.find_map(|at| files.get_key_value(&text[at..end]))?.0;
        Some(Location::new(file.clone(), line))
    };
    text.char_indices().find_map(location)
}

/// Gives a failure its location and trace from the student's own frames, innermost first.
pub fn attach_trace(mut failure: Failure, mut frames: Vec<Frame>) -> Failure {
    let mut remark = "";
    if failure.cause == Cause::StackOverflow {
        // Which call finds the stack full is chance, so only the frames that repeat are shown.
        let mut counts: BTreeMap<&Frame, usize> = BTreeMap::new();
        frames.iter().for_each(|frame| *counts.entry(frame).or_default() += 1);
        counts.retain(|_, count| *count > 3);
        if !counts.is_empty() {
            (frames, remark) = (counts.into_keys().cloned().collect(), ", again and again");
        }
    }
    failure.location = frames.first().map(|frame| Location::new(frame.file.clone(), frame.line));
    let mut lines: Vec<String> = Vec::new();
    for run in frames.chunk_by(|a, b| a == b) {
        let times = if run.len() > 1 { ", several times" } else { remark };
        lines.extend(run.first().map(|frame| frame.describe() + times));
    }
    if lines.len() > MAX_FRAMES {
        lines.splice(MAX_FRAMES - 2..lines.len() - 1, ["...".to_owned()]);
    }
    Failure { trace: lines, ..failure }
}
