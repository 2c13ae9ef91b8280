//! Typing a case's input in another way, to learn what a program's lines before its waits are.

use crate::model::{Bytes, Cause, Dialogue, Run};

/// The input with its last line typed twice. A closing pause then ends, and a loop that reads goes on.
pub fn with_one_more_line(input: &[u8]) -> Bytes {
    let lines = input.strip_suffix(b"\n").unwrap_or(input);
    let last = lines.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let line_end: &[u8] = if input.is_empty() { b"" } else { b"\n" };
    [lines, line_end, last, b"\n"].concat().into()
}

/// Whether it died because it read once more when the input was used up.
pub fn has_run_out(run: &Run) -> bool {
    run.failure.as_ref().is_some_and(|failure| failure.cause == Cause::EndOfInput)
        && run.dialogue.as_ref().is_some_and(|dialogue| dialogue.reached_end)
}

/// The follow-up run that shows its last wait to be a pause: given a line, it ends well.
pub fn after_pause(run: &Run) -> Option<&Run> {
    let has_ended = |again: &&Run| {
        let reads_no_more = again.dialogue.as_ref().is_some_and(|dialogue| !dialogue.reached_end);
        again.failure.is_none() && reads_no_more && again.stdout.starts_with(&run.stdout)
    };
    run.follow_ups.first().filter(|_| has_run_out(run)).filter(has_ended)
}

/// The input with a line for each value, so that a prompt for a value that was typed ahead comes
/// before a wait too. First only lines of numbers are split, since a name may be read as a line.
pub fn with_a_value_per_line(input: &[u8]) -> Vec<Bytes> {
    let split = |is_split: fn(&[u8]) -> bool| -> Bytes {
        let retyped = input.split_inclusive(|&byte| byte == b'\n').flat_map(|line| {
            let values: Vec<&[u8]> =
                line.split(u8::is_ascii_whitespace).filter(|value| !value.is_empty()).collect();
            if values.len() > 1 && is_split(line) {
                [values.join(&b'\n'), vec![b'\n']].concat()
            } else {
                line.to_vec()
            }
        });
        retyped.collect::<Vec<u8>>().into()
    };
    let mut inputs = vec![split(|line| !line.iter().any(u8::is_ascii_alphabetic)), split(|_| true)];
    inputs.dedup();
    inputs.retain(|retyped| **retyped != *input);
    inputs
}

/// The dialogue of `again`, if the program printed just the same there and waited more often.
pub fn with_more_waits<'r>(run: &Run, again: &'r Run) -> Option<&'r Dialogue> {
    let (own, other) = (run.dialogue.as_deref()?, again.dialogue.as_deref()?);
    let is_same =
        other.stdout == own.stdout && again.exit_code == run.exit_code && again.files == run.files;
    (is_same && other.waits.len() > own.waits.len()).then_some(other)
}

/// The input with the last letter or digit in this part of it changed to the next one.
pub fn with_another_value(input: &[u8], line: std::ops::Range<usize>) -> Option<Bytes> {
    let at = line.start + input.get(line)?.iter().rposition(u8::is_ascii_alphanumeric)?;
    let mut changed = input.to_vec();
    changed[at] = if b"9zZ".contains(&changed[at]) { changed[at] - 1 } else { changed[at] + 1 };
    Some(changed.into())
}
