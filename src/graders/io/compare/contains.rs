//! An answer that stands somewhere in the output.

use super::pair::{Pair, quote, trimmed_lines};
use crate::model::{Evidence, Finding};

pub fn difference(pair: &Pair<'_>) -> Option<Finding> {
    let folded = |text: &str| {
        let lines = trimmed_lines(text).join("\n");
        if pair.how.ignore_case { lines.to_lowercase() } else { lines }
    };
    let given = folded(pair.given);
    if given.contains(&folded(pair.answer)) {
        return None;
    }
    let (lines, subject) = (trimmed_lines(pair.answer), pair.subject);
    // Each further line can only make the text harder to find.
    let ends = Vec::from_iter(1..=lines.len());
    let found = ends.partition_point(|&end| given.contains(&folded(&lines[..end].join("\n"))));
    let missing = quote(lines.get(found).copied().unwrap_or_default());
    let message = match found.checked_sub(1) {
        None => format!("{missing} is nowhere in {subject}."),
        Some(last) => format!("In {subject}, {} is not followed by {missing}.", quote(lines[last])),
    };
    let wanted = Evidence::log("It must contain", pair.answer);
    Some(Finding::new(message).with(wanted).with(Evidence::log("Yours", pair.given)))
}
