//! An answer that is a regular expression.

use regex::{Regex, RegexBuilder};

use super::pair::{Pair, quote, trimmed_lines};
use crate::model::{Evidence, Finding};
use crate::text;

/// Finding the line to blame compiles the pattern once for each line.
const MAX_LINES_TRIED: usize = 100;

/// Why this answer is not a regular expression, if it is not.
pub fn validate_pattern(answer: &[u8]) -> Result<(), String> {
    let answer = text::output(answer);
    let lines = trimmed_lines(&answer);
    // On its own too, since `a)|(b` is valid only inside the brackets that are put round it.
    match Regex::new(&lines.join("\n")).and_then(|_| compile(&lines, r"\z", false)) {
        Ok(_) => Ok(()),
        Err(error) => {
            Err(error.to_string().lines().last().unwrap_or_default().replace("error: ", ""))
        }
    }
}

fn compile(lines: &[&str], end: &str, ignore_case: bool) -> Result<Regex, regex::Error> {
    let pattern = format!(r"\A(?:{}){end}", lines.join("\n"));
    RegexBuilder::new(&pattern).multi_line(true).case_insensitive(ignore_case).build()
}

pub fn difference(pair: &Pair<'_>) -> Option<Finding> {
    let (lines, given) = (trimmed_lines(pair.answer), trimmed_lines(pair.given));
    let whole = given.join("\n");
    let matched =
        |lines, end| compile(lines, end, pair.how.ignore_case).map(|regex| regex.is_match(&whole));
    if matched(&lines, r"\z") == Ok(true) {
        return None;
    }
    let mut tried = 0..lines.len().min(MAX_LINES_TRIED);
    let subject = pair.subject;
    let message = match tried.find(|&last| matched(&lines[..=last], "$") == Ok(false)) {
        Some(at) => format!(
            "Line {} of the pattern, {}, does not match {subject}.",
            at + 1,
            quote(lines[at])
        ),
        None => format!("The pattern does not match the whole of {subject}."),
    };
    let pattern = Evidence::log("The pattern, a regular expression", pair.answer);
    Some(Finding::new(message).with(pattern).with(Evidence::log("Yours", pair.given)))
}
