//! A dialogue as evidence.

use super::lines::stretches;
use crate::model::{Dialogue, Evidence, Finding, Run};
use crate::text;

/// How many lines a short report shows of the start, and of the end.
const SHORT: (usize, usize) = (5, 5);
const MAX_LINE_CHARACTERS: usize = 200;
const ENDLESS_BYTES: usize = 2000;

/// Adds what the student would have seen at a terminal.
pub fn with_transcript(finding: &mut Finding, run: &Run) {
    let Some(dialogue) = &run.dialogue else { return };
    let mut shown = String::new();
    let mut errors_shown = 0;
    for (index, (printed, typed)) in turns(dialogue).enumerate() {
        let printed = text::output(printed);
        let Some(wait) = dialogue.waits.get(index) else {
            // A loop that asks for ever would push all the rest out of sight.
            let is_endless =
                dialogue.reached_end && run.failure.is_some() && printed.len() > ENDLESS_BYTES;
            shown += &if is_endless { first_lines(&printed) } else { printed };
            break;
        };
        shown += &printed;
        // A prompt may go to standard error. What follows the last wait is shown apart.
        shown += &text::output(run.stderr.get(errors_shown..wait.stderr).unwrap_or_default());
        errors_shown = wait.stderr;
        shown.extend(text::output(typed).lines().map(|line| format!("«{line}»\n")));
        if dialogue.reached_end && index + 1 == dialogue.waits.len() {
            shown += "«end of input»\n";
        }
    }
    add(finding, "The dialogue, with typed input in «»", &text::strip_colour(&shown));
}

fn first_lines(printed: &str) -> String {
    let lines = printed.lines().take(2).map(|line| text::excerpt(line, 60) + "\n");
    lines.chain(["[... and so on ...]\n".to_owned()]).collect()
}

/// Adds what the program and the interactor said to each other.
pub fn with_exchange(finding: &mut Finding, run: &Run) {
    let Some(dialogue) = &run.dialogue else { return };
    let said = |who: &str, bytes: &[u8]| -> String {
        text::output(bytes).lines().map(|line| format!("{who:>10}: {line}\n")).collect()
    };
    let mut shown: String = turns(dialogue)
        .map(|(ours, theirs)| said("you", ours) + &said("interactor", theirs))
        .collect();
    if dialogue.is_deadlocked {
        shown += "(both wait)\n";
    } else if let Some(interactor) = &run.interactor {
        shown +=
            &said("interactor", interactor.stdout.get(dialogue.input.len()..).unwrap_or_default());
    }
    add(finding, "The exchange", if shown.is_empty() { "(nothing was said)" } else { &shown });
}

/// What was printed before each wait with what was then given, and last the rest of the output.
fn turns(dialogue: &Dialogue) -> impl Iterator<Item = (&[u8], &[u8])> {
    let start = |index: usize| dialogue.waits.get(index).map_or(dialogue.input.len(), |w| w.input);
    stretches(dialogue).into_iter().enumerate().map(move |(index, printed)| {
        let given = dialogue.input.get(start(index)..start(index + 1));
        (&dialogue.stdout[printed], given.unwrap_or_default())
    })
}

/// A long one is cut in the middle, since its end shows what went wrong.
fn add(finding: &mut Finding, title: &str, shown: &str) {
    let shown = text::unify_line_ends(shown.to_owned());
    let lines: Vec<&str> = shown.lines().collect();
    let short = |line: &&str| match line.char_indices().nth(MAX_LINE_CHARACTERS) {
        Some((end, _)) => format!("{} [...]\n", &line[..end]),
        None => format!("{line}\n"),
    };
    let (head, tail) = SHORT;
    let text: String = if lines.len() <= head + tail + 1 {
        lines.iter().map(short).collect()
    } else {
        finding.detail.push(Evidence::log(format!("{title}, in full"), &shown));
        let cut = format!("[... {} ...]\n", text::count(lines.len() - head - tail, "more line"));
        let (start, end) = (lines[..head].iter(), lines[lines.len() - tail..].iter());
        start.map(short).chain([cut]).chain(end.map(short)).collect()
    };
    if !text.is_empty() {
        finding.evidence.insert(0, Evidence::log(title, &text));
    }
}
