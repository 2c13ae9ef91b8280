//! The lines that a program printed before each wait, and what can be told of them in any language.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use crate::model::{Bytes, Dialogue};

/// What a request ends in, in the scripts that mark one.
const REQUEST_ENDS: [char; 8] = [':', '?', '>', '：', '？', '＞', '؟', '»'];
/// No more lines than this before one wait make a prompt, such as a menu.
const MAX_PROMPT_LINES: usize = 60;

/// A line that is not blank.
pub struct Line {
    /// The index of the wait that it comes before.
    pub wait: usize,
    /// Without the space round it.
    pub text: String,
    pub shape: String,
    /// Where it starts in the output.
    pub start: usize,
    pub is_ended: bool,
    /// At its wait the input was used up.
    pub is_at_end: bool,
    /// It repeats the line that was typed just before.
    is_echo: bool,
}

impl Line {
    pub fn is_request(&self) -> bool {
        self.text.ends_with(REQUEST_ENDS)
    }

    /// A line end or the end of the input follows it, as one does an answer.
    pub fn is_whole(&self) -> bool {
        self.is_ended || self.is_at_end
    }

    pub fn has_letters(&self) -> bool {
        self.text.contains(char::is_alphabetic)
    }

    /// A line of numbers, or a copy of the input, is never a prompt.
    pub fn is_data(&self) -> bool {
        let is_figure = !self.has_letters() && self.text.contains(|c: char| c.is_ascii_digit());
        self.is_whole() && !self.is_request() && (is_figure || self.is_echo)
    }
}

/// A dialogue, with the lines before each of its waits.
pub struct Printed<'a> {
    pub dialogue: &'a Dialogue,
    stretches: Vec<Range<usize>>,
    /// For each wait, the last line first.
    pub before: Vec<Vec<Line>>,
    /// The words of the input.
    typed: HashSet<&'a [u8]>,
}

/// For each wait, how many of the lines before it are its prompt.
pub type Cuts = Vec<usize>;

impl<'a> Printed<'a> {
    pub fn new(dialogue: &'a Dialogue) -> Printed<'a> {
        let stretches = stretches(dialogue);
        let lines = |wait| lines_before(dialogue, wait, stretches[wait].clone());
        let before: Vec<Vec<Line>> = (0..dialogue.waits.len()).map(lines).collect();
        let is_silent = before.iter().all(Vec::is_empty);
        let input = if is_silent { &[] } else { &dialogue.input[..] };
        let typed =
            input.split(|byte| byte.is_ascii_whitespace() || byte.is_ascii_punctuation()).collect();
        Printed { dialogue, stretches, before, typed }
    }

    pub fn last_lines(&self) -> impl Iterator<Item = &Line> {
        self.before.iter().filter_map(|lines| lines.first())
    }

    /// Whether it prints something before it first reads.
    pub fn has_opening(&self) -> bool {
        self.before.first().is_some_and(|lines| !lines.is_empty())
    }

    pub fn was_typed(&self, word: &str) -> bool {
        self.typed.contains(word.as_bytes())
    }

    /// Whether two lines differ only in words that each repeats from its own input.
    pub fn is_same_but_for_echoes(&self, line: &Line, other: &Printed, theirs: &Line) -> bool {
        let (own, theirs) = (words(&line.text), words(&theirs.text));
        let is_alike = |(a, b): (&str, &str)| a == b || self.was_typed(a) && other.was_typed(b);
        own.clone().count() == theirs.clone().count() && own.zip(theirs).all(is_alike)
    }

    /// The output without its prompts. `blanks` says whether the blank lines before a prompt go
    /// with it, and those after it.
    pub fn output(&self, cuts: &[usize], (before, after): (bool, bool)) -> Bytes {
        let all = &self.dialogue.stdout[..];
        let (mut output, mut position) = (Vec::new(), 0);
        for (lines, &count) in self.before.iter().zip(cuts).filter(|(_, count)| **count > 0) {
            let top = &lines[count - 1];
            let (stretch, next) = (&self.stretches[top.wait], &self.stretches[top.wait + 1]);
            let mut start = top.start;
            if before {
                let earlier = &all[stretch.start..start];
                let text = earlier.trim_ascii_end().len();
                let line_end = earlier[text..].iter().position(|&byte| byte == b'\n');
                start = stretch.start + line_end.filter(|_| text > 0).map_or(0, |at| text + at + 1);
            }
            output.extend_from_slice(&all[position..start.max(position)]);
            position = stretch.end;
            if after {
                let later = &all[next.clone()];
                let blank = &later[..later.len() - later.trim_ascii_start().len()];
                position += blank.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            }
        }
        output.extend_from_slice(&all[position..]);
        output.into()
    }
}

/// The shapes of the lines that are the same, apart from echoes, in every dialogue that has their wait.
pub fn constant_shapes(all: &[&Printed]) -> BTreeSet<String> {
    // The first dialogue that has a wait stands for the others.
    let mut firsts: Vec<&Printed> = Vec::new();
    let mut varying: HashSet<(usize, usize)> = HashSet::new();
    for &printed in all {
        for (wait, lines) in printed.before.iter().enumerate() {
            let Some(first) = firsts.get(wait) else {
                firsts.push(printed);
                continue;
            };
            let theirs = &first.before[wait];
            let is_same = |row: usize| {
                let pair = lines.get(row).zip(theirs.get(row));
                pair.is_some_and(|(own, theirs)| printed.is_same_but_for_echoes(own, first, theirs))
            };
            varying.extend(
                (0..lines.len().max(theirs.len()))
                    .filter(|&row| !is_same(row))
                    .map(|row| (wait, row)),
            );
        }
    }
    let mut is_constant: HashMap<&String, bool> = HashMap::new();
    let rows = || {
        all.iter().flat_map(|printed| &printed.before).flat_map(|lines| lines.iter().enumerate())
    };
    for (row, line) in rows() {
        *is_constant.entry(&line.shape).or_insert(true) &= !varying.contains(&(line.wait, row));
    }
    // What precedes all input cannot be an answer to it, wherever it is printed again.
    let opening = rows().filter(|(row, line)| line.wait == 0 && !varying.contains(&(0, *row)));
    let opening: HashMap<&String, &String> =
        opening.map(|(_, line)| (&line.shape, &line.text)).collect();
    let changed =
        rows().filter(|(_, line)| opening.get(&line.shape).is_some_and(|text| **text != line.text));
    let changed: HashSet<&String> = changed.map(|(_, line)| &line.shape).collect();
    let is_kept = |(shape, is_constant): &(&String, bool)| {
        *is_constant || opening.contains_key(shape) && !changed.contains(shape)
    };
    is_constant.into_iter().filter(is_kept).map(|(shape, _)| shape.clone()).collect()
}

/// The shape of the line that every dialogue prints last before it meets the end of its input. That
/// wait has another number in each, so [`constant_shapes`] does not compare them.
pub fn closing_shape(all: &[&Printed]) -> Option<String> {
    let closing = all.iter().map(|printed| printed.last_lines().find(|line| line.is_at_end));
    let lines: Vec<&Line> = closing.collect::<Option<_>>()?;
    let first = lines.first()?;
    lines.iter().all(|line| line.text == first.text).then(|| first.shape.clone())
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation())
        .filter(|word| !word.is_empty())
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

/// Where the line is in the input that was typed just before this wait.
pub fn typed_before(dialogue: &Dialogue, wait: usize) -> Option<Range<usize>> {
    Some(dialogue.waits[wait.checked_sub(1)?].input..dialogue.waits[wait].input)
}

fn lines_before(dialogue: &Dialogue, wait: usize, stretch: Range<usize>) -> Vec<Line> {
    let typed = typed_before(dialogue, wait).and_then(|range| dialogue.input.get(range));
    let (mut lines, mut start): (Vec<Line>, _) = (Vec::new(), stretch.end);
    for bytes in dialogue.stdout[stretch].split_inclusive(|&byte| byte == b'\n').rev() {
        start -= bytes.len();
        let text = String::from_utf8_lossy(bytes).trim().to_owned();
        if lines.len() == MAX_PROMPT_LINES {
            break;
        } else if text.is_empty() {
            continue;
        }
        let mut line = Line {
            wait,
            shape: shape(&text),
            start,
            is_ended: bytes.ends_with(b"\n"),
            is_at_end: dialogue.reached_end && wait + 1 == dialogue.waits.len(),
            is_echo: typed.is_some_and(|typed| typed.trim_ascii() == text.as_bytes()),
            text,
        };
        // A question may have a bare `>` beneath it, where the answer is typed. The two are one line.
        if let [below] = &lines[..]
            && below.is_request()
            && !below.text.contains(char::is_alphanumeric)
            && line.is_request()
        {
            line.is_ended = below.is_ended;
            lines.clear();
        }
        lines.push(line);
    }
    lines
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
