//! The last line that a program printed before each wait, and what it looks like.

use std::ops::Range;

use crate::model::Dialogue;

const PROMPT_ENDS: [char; 5] = [':', '?', '>', '：', '？'];
const PROMPT_WORDS: [&str; 8] =
    ["enter", "type", "input", "please", "give", "choose", "select", "press"];

pub struct LastLine {
    /// The index of the wait.
    pub wait: usize,
    /// Without the space round it.
    pub text: String,
    /// In the output, with its line end.
    pub span: Range<usize>,
    pub is_ended: bool,
    /// The input was used up.
    pub is_at_end: bool,
    /// It repeats the line that was typed just before.
    pub is_echo: bool,
}

impl LastLine {
    pub fn asks(&self) -> bool {
        asks(&self.text)
    }

    /// A line end or the end of the input follows it, as one does an answer.
    pub fn is_whole(&self) -> bool {
        self.is_ended || self.is_at_end
    }

    pub fn has_letters(&self) -> bool {
        self.text.contains(char::is_alphabetic)
    }

    pub fn is_one_word(&self) -> bool {
        self.has_letters() && !self.asks() && !self.text.contains(char::is_whitespace)
    }
}

fn asks(text: &str) -> bool {
    text.ends_with(PROMPT_ENDS) || begins_as_request(text)
}

pub fn begins_as_request(text: &str) -> bool {
    let first = text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    first.is_some_and(|word| PROMPT_WORDS.contains(&word.to_lowercase().as_str()))
}

/// The part of the output that came before each wait, and then the rest.
pub fn stretches(dialogue: &Dialogue) -> Vec<Range<usize>> {
    let length = dialogue.stdout.len();
    let mut start = 0;
    let stretch = |end: usize| {
        let end = end.clamp(start, length);
        std::mem::replace(&mut start, end)..end
    };
    dialogue.waits.iter().map(|wait| wait.stdout).chain([length]).map(stretch).collect()
}

/// A wait that only blank space comes before has none.
pub fn last_lines(dialogue: &Dialogue) -> Vec<LastLine> {
    let last_line = |(wait, stretch): (usize, Range<usize>)| {
        let printed = &dialogue.stdout[stretch.clone()];
        let text_end = Some(printed.trim_ascii_end().len()).filter(|&end| end > 0)?;
        let is_line_end = |byte: &u8| *byte == b'\n';
        let start_of =
            |end: usize| printed[..end].iter().rposition(is_line_end).map_or(0, |at| at + 1);
        let mut start = start_of(text_end);
        // A question may have a bare `>` beneath it, where the answer is typed.
        let above = start_of(start.saturating_sub(1));
        if printed[start..text_end].iter().all(|byte| b">-=:? ".contains(byte))
            && asks(String::from_utf8_lossy(&printed[start..text_end]).trim())
            && asks(String::from_utf8_lossy(&printed[above..start]).trim())
        {
            start = above;
        }
        let line_end = printed[text_end..].iter().position(is_line_end);
        let end = line_end.map_or(printed.len(), |at| text_end + at + 1);
        let text = printed[start..text_end].trim_ascii();
        let typed = wait.checked_sub(1).and_then(|before| {
            dialogue.input.get(dialogue.waits[before].input..dialogue.waits[wait].input)
        });
        Some(LastLine {
            wait,
            text: String::from_utf8_lossy(text).into_owned(),
            span: stretch.start + start..stretch.start + end,
            is_ended: line_end.is_some(),
            is_at_end: dialogue.reached_end && wait + 1 == dialogue.waits.len(),
            is_echo: typed.is_some_and(|typed| typed.trim_ascii() == text),
        })
    };
    stretches(dialogue)
        .into_iter()
        .take(dialogue.waits.len())
        .enumerate()
        .filter_map(last_line)
        .collect()
}

/// Such as "Press Enter to exit", which keeps a window open on Windows.
pub fn ends_in_pause(dialogue: &Dialogue) -> bool {
    let last = last_lines(dialogue).pop().filter(|line| line.is_at_end);
    let text = last.map(|line| line.text.to_lowercase()).unwrap_or_default();
    let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
    has(&["press ", "hit "]) && has(&["enter", "return", " key"])
}

/// What is left of a text without its spacing, its capitals and the values of its numbers.
pub fn shape(text: &str) -> String {
    let mut shape = String::new();
    for c in text.chars().filter(|c| !c.is_whitespace() && !"+-.,".contains(*c)) {
        if !c.is_ascii_digit() {
            shape.extend(c.to_lowercase());
        } else if !shape.ends_with('0') {
            shape.push('0');
        }
    }
    shape
}
