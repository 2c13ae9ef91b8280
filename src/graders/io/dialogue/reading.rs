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
                && line.is_one_word()
                && self.lines.iter().filter(|other| other.text == line.text).count() == 1;
            let shape = shape(&line.text);
            (!shape.is_empty() && shapes.contains(&shape))
                || (!line.asks() && (is_figure || line.is_echo || is_last_word))
        };
        self.lines.iter().map(|line| line.is_ended && is_answer(line)).collect()
    }

    /// Once one line is taken for an answer, so are the others that could be another guess at it.
    fn with_rivals(&self, kept: Kept) -> Kept {
        let answers = || self.lines.iter().zip(&kept).filter(|(_, kept)| **kept).map(|(l, _)| l);
        let has_word = answers().any(LastLine::is_one_word);
        let is_over_early = self.after_last_input().trim_ascii().is_empty()
            && answers().any(|line| line.is_ended && line.has_letters() && !line.asks());
        let repeats = self.lines.iter().map(|line| &line.text).counts();
        let is_rival = |line: &LastLine| {
            line.is_ended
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Wait;

    /// In the script, `|` is a wait that gets a line, and `$` one that finds the input used up.
    fn dialogue(script: &str) -> Dialogue {
        let (mut stdout, mut waits) = (String::new(), Vec::new());
        for c in script.chars() {
            match c {
                '|' | '$' => {
                    waits.push(Wait { stdout: stdout.len(), stderr: 0, input: 5 * waits.len() })
                }
                c => stdout.push(c),
            }
        }
        let input = "word\n".repeat(script.matches('|').count()).into();
        let reached_end = script.contains('$');
        Dialogue { stdout: stdout.into(), input, waits, reached_end, is_deadlocked: false }
    }

    fn passes(script: &str, answer: &str) -> bool {
        let is_right = |output: Bytes| output.trim_ascii_end() == answer.trim_end().as_bytes();
        Readings::new(&dialogue(script)).against(answer.as_bytes()).any(is_right)
    }

    #[test]
    fn a_line_before_a_wait_is_kept_when_the_answer_needs_it() {
        for (script, answer) in [
            ("|1\n|4\n|9\n", "1\n4\n9"),
            ("How many\n||YES\n|NO\n|YES\n", "YES\nNO\nYES"),
            ("Count\n||YES\n|NO\n", "YES\nNO"),
            ("n: |1\nn: |4\nn: $", "1\n4"),
            ("n: |1 |4 |9 \n", "1 4 9"),
            ("n: |7$", "7"),
            ("n: |Sum is 7\nPress Enter to go on\n$", "Sum is 7"),
            ("Welcome\n|Width\n|Area 6\n", "Welcome\nArea 6"),
            ("Next one\n|odd\nNext one\n|even\nNext one\n|", "odd\neven"),
            ("Height: |#\n", "Height: #"),
            ("\nn:\n\n|\n\nm: |\n7\n", "7"),
            ("Enter:\n  |  #\n ##\n", "  #\n ##"),
        ] {
            assert!(passes(script, answer), "{script:?}");
        }
    }

    #[test]
    fn an_answer_in_a_prompt_or_among_others_does_not_pass() {
        for (script, answer) in [
            ("Enter 8 rows: |", "8"),
            ("8|", "8"),
            ("a: |8|", "8"),
            ("7\n|8\n|", "8"),
            ("7\n|8\n", "8"),
            ("|7\n8\n$", "7"),
            ("YES\n|NO\n|", "YES"),
            ("YES\n|NO\n|", "NO"),
            ("YES|NO|", "NO"),
            ("It is even\n|Odd number\n|\n", "Odd number"),
            ("|YES\nNO\n$", "YES"),
            ("|#\n##\n###\n$", "#\n##"),
            ("|1\n|3\n|4\n", "4"),
            ("|word\n|word\n|", ""),
            ("|Sum: 3\n|Sum: 7\n", "Sum: 7"),
        ] {
            assert!(!passes(script, answer), "{script:?}");
        }
    }

    #[test]
    fn a_reference_keeps_its_results_and_loses_its_prompts() {
        for (script, answer) in [
            ("Height: |Height: |#\n", "#\n"),
            ("Your number\n|Your number\n|7\n", "7\n"),
            ("|YES\n|NO\n$", "YES\nNO\n"),
            ("n |Enter m\n|1 |2\n", "1 2\n"),
        ] {
            assert_eq!(Readings::new(&dialogue(script)).as_answer(), answer.into());
        }
    }

    proptest! {
        #[test]
        fn any_wording_of_prompts_passes(
            prompts in prop::collection::vec("([a-zé]{2,6}[ :?>(-]{0,2}[0-9]?){0,3}\n?", 1..5),
            answer in "(-?[0-9]{1,3}|#{1,3}|Total: [0-9])\n",
        ) {
            prop_assume!(prompts.iter().all(|prompt| !shape(prompt).starts_with("total")));
            prop_assume!(prompts.iter().all(|prompt| prompt.trim() != "word" && prompt != "\n"));
            let script = format!("{}|{answer}", prompts.join("|"));
            prop_assert!(passes(&script, &answer));
        }

        #[test]
        fn no_dialogue_passes_for_two_answers_of_one_kind(
            script in "((YES|NO|7|8|n: )\n?\\|){0,4}((YES|NO|7|8)\n)?\\$?",
        ) {
            for pair in [["YES", "NO"], ["7", "8"]] {
                prop_assert!(!pair.iter().all(|answer| passes(&script, answer)));
            }
        }
    }
}
