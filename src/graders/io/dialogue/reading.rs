//! Deciding which of the lines before a program's waits are prompts, and taking those out.
//!
//! Any of them may be a prompt or part of the answer. If the judge could pick freely, a program
//! could print one guess before each wait and always be right. So a line that looks like an answer
//! always counts, and the others are kept or passed over by kind, in a few fixed ways.

use std::collections::HashSet;
use std::ops::Range;

use itertools::Itertools;

use super::last_lines::{LastLine, last_lines, shape, stretches};
use crate::model::{Bytes, Dialogue};
use crate::text;

/// For each of the last lines, whether it is kept.
type Kept = Vec<bool>;

pub struct Readings<'a> {
    dialogue: &'a Dialogue,
    stretches: Vec<Range<usize>>,
    lines: Vec<LastLine>,
}

impl<'a> Readings<'a> {
    pub fn new(dialogue: &'a Dialogue) -> Readings<'a> {
        Readings { dialogue, stretches: stretches(dialogue), lines: last_lines(dialogue) }
    }

    /// The outputs that may be compared with this answer, the likeliest first.
    pub fn against(&self, answer: &[u8]) -> impl Iterator<Item = Bytes> {
        let answer = text::output(answer);
        let answers = self.answer_like(&answer);
        let words: HashSet<String> = answer.split_whitespace().map(shape).collect();
        let has_its_words = |line: &LastLine| {
            line.is_ended && line.text.split_whitespace().all(|word| words.contains(&shape(word)))
        };
        let kinds: [&dyn Fn(&LastLine) -> bool; 6] = [
            &|_| false,
            &|line| line.is_at_end,
            &has_its_words,
            &|line| line.wait > 0 && !line.asks() && line.is_ended,
            &|line| line.wait > 0 && !line.asks(),
            &|_| true,
        ];
        let with_kind = |is_kind: &&dyn Fn(&LastLine) -> bool| {
            let kept = self.lines.iter().zip(&answers).map(|(line, kept)| *kept || is_kind(line));
            self.with_rivals(kept.collect())
        };
        let choices: Vec<Kept> = kinds.iter().map(with_kind).unique().collect();
        let choices = choices.into_iter().filter(|kept| !self.hides_answer(kept));
        let blanks = [(false, false), (true, false), (false, true), (true, true)];
        choices.cartesian_product(blanks).map(|(kept, blanks)| self.output(&kept, blanks)).dedup()
    }

    /// The output to show when none is right. A last line before the end of the input is more
    /// likely a wrong answer than a prompt, unless it asks or was printed before.
    pub fn when_wrong(&self, answer: &[u8]) -> Bytes {
        let mut kept = self.answer_like(&text::output(answer));
        if let Some((last, earlier)) = self.lines.split_last() {
            let is_new = earlier.iter().all(|line| line.text != last.text);
            kept[earlier.len()] |= last.is_at_end && !last.asks() && is_new;
        }
        self.output(&self.with_rivals(kept), (false, false))
    }

    /// The one output for a checker, which may accept outputs that are unlike the answer.
    pub fn for_checker(&self, answer: &[u8]) -> Bytes {
        let has_prompts = self.lines.first().is_some_and(|line| line.wait == 0);
        if !has_prompts || self.after_last_input().trim_ascii().is_empty() {
            return self.as_answer();
        }
        self.output(&self.answer_like(&text::output(answer)), (false, false))
    }

    /// The answer that the reference gives, where there is none to compare with.
    pub fn as_answer(&self) -> Bytes {
        let first = self.lines.first().filter(|line| line.wait == 0).map(|line| &line.text);
        self.without(|line| {
            line.asks()
                || (line.has_letters() && !line.is_at_end && !line.is_ended)
                || (line.has_letters() && Some(&line.text) == first && !line.is_at_end)
        })
    }

    pub fn without(&self, is_prompt: impl Fn(&LastLine) -> bool) -> Bytes {
        let kept: Kept = self.lines.iter().map(|line| !is_prompt(line)).collect();
        self.output(&kept, (false, false))
    }

    /// The whole lines that are like one of the answer's, or like nothing that a prompt would be.
    fn answer_like(&self, answer: &str) -> Kept {
        let shapes: HashSet<String> = answer.lines().map(shape).collect();
        let symbols: HashSet<char> = answer.chars().collect();
        let is_answer = |line: &LastLine| {
            let is_figure = !line.has_letters()
                && (line.text.contains(|c: char| c.is_ascii_digit())
                    || line.text.chars().all(|c| symbols.contains(&c)));
            let is_last_word = line.is_at_end
                && line.is_ended
                && line.is_one_word()
                && self.lines.iter().filter(|other| other.text == line.text).count() == 1;
            let shape = shape(&line.text);
            (!shape.is_empty() && shapes.contains(&shape))
                || (!line.asks() && (is_figure || line.is_echo || is_last_word))
        };
        self.lines.iter().map(|line| line.is_whole() && is_answer(line)).collect()
    }

    /// Once one line is taken for an answer, so are the others that could be another guess at it.
    fn with_rivals(&self, kept: Kept) -> Kept {
        let answers = || self.lines.iter().zip(&kept).filter(|(_, kept)| **kept).map(|(l, _)| l);
        let has_word = answers().any(LastLine::is_one_word);
        let closing = self.lines.last().filter(|line| line.is_at_end).map_or(0, |l| l.text.len());
        let is_over_early = self.after_last_input().trim_ascii().len() <= closing
            && answers()
                .any(|line| line.is_ended && !line.is_at_end && line.has_letters() && !line.asks());
        let repeats = self.lines.iter().map(|line| &line.text).counts();
        let is_rival = |line: &LastLine| {
            line.is_whole()
                && line.has_letters()
                && !line.asks()
                && ((is_over_early && repeats[&line.text] == 1)
                    || (has_word && line.wait > 0 && line.is_one_word()))
        };
        self.lines.iter().zip(&kept).map(|(line, kept)| *kept || is_rival(line)).collect()
    }

    /// Whether the output would end in the text that asked for a line of input.
    fn hides_answer(&self, kept: &[bool]) -> bool {
        let mut answers = self.lines.iter().zip(kept).filter(|(_, kept)| **kept).map(|(l, _)| l);
        let Some(last) = answers.next_back() else { return false };
        let is_part_of_run = answers.next_back().is_some_and(|before| !before.is_ended)
            || (last.wait > 0 && !kept.contains(&false));
        !last.is_ended && !last.is_at_end && !is_part_of_run && self.after_last_input().is_empty()
    }

    fn after_last_input(&self) -> &[u8] {
        let typed = self.dialogue.waits.len().saturating_sub(self.dialogue.reached_end.into());
        &self.dialogue.stdout[self.stretches[typed].start..]
    }

    /// `blanks` says whether the blank lines before a prompt go with it, and those after it.
    fn output(&self, kept: &[bool], (before, after): (bool, bool)) -> Bytes {
        let all = &self.dialogue.stdout[..];
        let (mut output, mut position) = (Vec::new(), 0);
        for (line, _) in self.lines.iter().zip(kept).filter(|(_, kept)| !**kept) {
            let (stretch, next) = (&self.stretches[line.wait], &self.stretches[line.wait + 1]);
            let mut start = line.span.start;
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
