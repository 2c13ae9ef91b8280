//! Edits to what is printed, taken from how the output differs from the answer.

use std::ops::Range;

use itertools::Itertools;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::edit::Change;
use super::editor::{Editor, Example};
use super::formats::{hole_like, holes};
use super::kind::EditKind::{ExtraOutput, OutputText};
use crate::syntax::dialect::{Dialect, escape, unescape};
use crate::syntax::source_tree::NodeRef;
use crate::text;

const MAX_PIECES: usize = 400;
const MAX_STRINGS: usize = 60;
/// Fewer may be found in the output by chance.
const MIN_RESPELT_LETTERS: usize = 6;

/// An output and its answer in pieces, and which piece of one stands for which of the other.
pub struct Alignment<'e> {
    actual: Vec<&'e str>,
    expected: Vec<&'e str>,
    /// For each actual piece, the index of the expected one.
    partners: Vec<Option<usize>>,
}

impl<'e> Alignment<'e> {
    /// With `by_value` unset, any number stands for any other.
    pub fn new(example: &'e Example, by_value: bool) -> Alignment<'e> {
        let split = |text| text::pieces(text).into_iter().take(MAX_PIECES).collect_vec();
        let (actual, expected) = (split(&example.actual), split(&example.expected));
        let key = |piece: &&'e str| if text::is_number(piece) && !by_value { "0" } else { *piece };
        let [old, new] = [&actual, &expected].map(|pieces| pieces.iter().map(key).collect_vec());
        let mut partners = vec![None; actual.len()];
        for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
            if let (DiffTag::Equal, from, to) = operation.as_tag_tuple() {
                from.zip(to).for_each(|(from, to)| partners[from] = Some(to));
            }
        }
        Alignment { actual, expected, partners }
    }

    /// The first and the last place in the answer that this place in the output could stand for.
    fn places(&self, at: usize) -> [usize; 2] {
        let before = self.partners[..at].iter().rev().flatten().next();
        let after = self.partners[at..].iter().flatten().next();
        [before.map_or(0, |index| index + 1), after.copied().unwrap_or(self.expected.len())]
    }

    /// The stretches of the answer that the output lacks.
    pub fn missing(&self) -> Vec<String> {
        let places = (0..=self.actual.len()).map(|at| self.places(at)).unique();
        let texts = places.map(|[from, to]| self.expected[from..to].concat());
        texts.filter(|text| !text.trim().is_empty()).collect()
    }

    /// Where a string with holes between these parts was printed: the range of each part.
    fn find(&self, parts: &[Vec<&str>]) -> Option<Vec<Range<usize>>> {
        (0..self.actual.len()).find_map(|mut at| {
            let mut ranges = Vec::new();
            for (number, part) in parts.iter().enumerate() {
                if number > 0 {
                    let padding = self.actual[at..].iter().take_while(|p| **p == " ").count();
                    at += padding + 1;
                }
                self.actual.get(at..)?.starts_with(part).then_some(())?;
                ranges.push(at..at + part.len());
                at += part.len();
            }
            Some(ranges)
        })
    }

    /// What the string would have to be to print its part of the answer, the likeliest first.
    fn rewrite(&self, string: &str) -> Option<Vec<String>> {
        let holes = holes(string);
        let edges = holes.iter().flat_map(|hole| [hole.start, hole.end]);
        let edges = [0].into_iter().chain(edges).chain([string.len()]).tuples();
        let parts = edges.map(|(from, to)| text::pieces(&string[from..to])).collect_vec();
        let ranges = self.find(&parts)?;
        let values = ranges[1..].iter().map(|after| self.partners[after.start - 1]);
        let values: Vec<usize> = values.collect::<Option<_>>()?;
        let [starts, ends] = [ranges.first()?.start, ranges.last()?.end].map(|at| self.places(at));
        let write = |(mut from, end): (usize, usize)| {
            let mut text = String::new();
            for (hole, &value) in holes.iter().zip(&values) {
                text += &self.expected.get(from..value)?.concat();
                text += &hole_like(&string[hole.clone()], self.expected[value]);
                from = value + 1;
            }
            Some(text + &self.expected.get(from..end)?.concat())
        };
        Some(
            starts
                .into_iter()
                .cartesian_product(ends.into_iter().rev())
                .filter_map(write)
                .unique()
                .collect(),
        )
    }
}

/// The range between a string's quotes.
fn inside(string: NodeRef<'_>) -> Option<Range<usize>> {
    let opening = string.text().find(['"', '\'', '`'])?;
    let is_simple =
        !string.text()[opening..].starts_with("\"\"\"") && !string.text().contains('\n');
    is_simple.then(|| string.start() + opening + 1..string.end() - 1)
}

pub fn add(editor: &mut Editor<'_>) {
    let (tree, clues) = (editor.tree, editor.clues);
    let is_read = |s: &NodeRef<'_>| {
        s.statement().is_some_and(|statement| statement.text().starts_with("scanf"))
    };
    let strings = tree.nodes().filter(|node| node.is_string() && !is_read(node));
    let strings = strings.filter_map(|s| Some((s, inside(s)?))).take(MAX_STRINGS).collect_vec();
    let mut together: Vec<Change> = Vec::new();
    for alignment in clues.examples.iter().map(|example| Alignment::new(example, false)) {
        for (string, range) in &strings {
            let old = unescape(&tree.text[range.clone()]);
            let rewritten = alignment.rewrite(&old).filter(|_| !old.is_empty()).unwrap_or_default();
            let fair = rewritten
                .iter()
                .filter(|new| !new.is_empty() && is_wording(&old, new, &clues.answers));
            for (number, new) in fair.enumerate() {
                let is_single = string.text().ends_with('\'');
                let written =
                    if is_single { escape(new).replace('\'', "\\'") } else { escape(new) };
                let change = Change::new(range.clone(), written);
                let is_news = !old.trim().is_empty() && *new != old && number == 0;
                if is_news && together.iter().all(|other| other.range != *range) {
                    together.push(change.clone());
                }
                let twins = strings.iter().filter(|(other, _)| other.text() == string.text());
                editor.add(
                    twins.map(|(_, at)| Change::new(at.clone(), &change.text)),
                    OutputText,
                    0.8,
                );
                editor.add([change], OutputText, 1.0 / (1.0 + number as f32 / 4.0));
            }
        }
    }
    editor.add(together, OutputText, 0.9);
    let squeezed = clues.examples.iter().filter(|it| !it.expected.contains(' '));
    let changes = squeezed
        .cartesian_product(&strings)
        .map(|(example, (_, at))| (at, respelt(&tree.text, at.clone(), example)));
    let changes = changes.filter(|(_, own)| !own.is_empty()).collect_vec();
    editor.add(changes.iter().unique_by(|it| it.0).flat_map(|it| it.1.clone()), OutputText, 1.1);
    changes.into_iter().for_each(|(_, own)| editor.add(own, OutputText, 1.0));
    if clues.examples.iter().any(|example| !example.is_value) {
        let printed = strings.iter().filter(|(s, _)| s.statement().is_some_and(NodeRef::is_print));
        spacing(editor, &printed.map(|(_, range)| range.clone()).collect_vec());
        extra_output(editor);
        labels(editor);
    }
}

/// For a test that takes the spaces out before it compares: the letters to change in the string at `range`.
fn respelt(source: &str, range: Range<usize>, example: &Example) -> Vec<Change> {
    let written = &source[range.clone()];
    let holes = holes(written);
    let is_escape = |at: usize| written[at..].starts_with('\\') || written[..at].ends_with('\\');
    let is_letter = |(at, c): &(usize, char)| {
        !c.is_whitespace() && !is_escape(*at) && !holes.iter().any(|hole| hole.contains(at))
    };
    let [actual, expected] =
        [&example.actual, &example.expected].map(|it| it.chars().take(MAX_PIECES).collect_vec());
    let operations = capture_diff_slices(Algorithm::Myers, &actual, &expected);
    let letters = written.char_indices().filter(is_letter).collect_vec();
    let parts = letters.chunk_by(|a, b| !holes.iter().any(|hole| (a.0..b.0).contains(&hole.start)));
    let mut changes = Vec::new();
    for part in parts.filter(|part| part.len() >= MIN_RESPELT_LETTERS && written.contains(' ')) {
        let is_part = |window: &[char]| window.iter().eq(part.iter().map(|it| &it.1));
        let Some(start) = actual.windows(part.len()).position(is_part) else { continue };
        let end_of = |at: usize| range.start + part[at].0 + part[at].1.len_utf8();
        for (tag, from, to) in operations.iter().map(|it| it.as_tag_tuple()) {
            let new: String = expected[to].iter().collect();
            let is_inside =
                start <= from.start && from.end <= start + part.len() && from.end > start;
            if tag != DiffTag::Equal && is_inside && !new.contains(|c: char| c.is_ascii_digit()) {
                let end = end_of(from.end - start - 1);
                let first =
                    if from.is_empty() { end } else { range.start + part[from.start - start].0 };
                changes.push(Change::new(first..end, escape(&new)));
            }
        }
    }
    changes
}

/// Whether new text is the same in several answers or close to the old. Otherwise printing it
/// would only copy one case's answer into the program.
fn is_wording(old: &str, new: &str, answers: &[String]) -> bool {
    let without_holes = |text: &str| {
        let changes = holes(text).into_iter().map(|hole| Change::new(hole, " ")).collect_vec();
        super::edit::apply(text, &changes)
    };
    let (old, new) = (without_holes(old), without_holes(new));
    let had = text::pieces(&old);
    let found_in = |piece: &str| answers.iter().filter(|answer| answer.contains(piece)).count();
    let is_close = strsim::normalized_levenshtein(&old.to_lowercase(), &new.to_lowercase()) >= 0.6;
    text::pieces(&new).into_iter().filter(|piece| !had.contains(piece)).all(|piece| match piece {
        _ if text::is_number(piece) => found_in(piece) >= answers.len().max(2),
        _ if text::is_word(piece) => is_close || found_in(piece) >= 2,
        _ => true,
    })
}

/// Adds or drops a line end or a space at either end of a string.
fn spacing(editor: &mut Editor<'_>, strings: &[Range<usize>]) {
    let text = &editor.tree.text;
    let forms: [fn(&str) -> String; 7] = [
        |old| format!("{old}\\n"),
        |old| format!("\\n{old}"),
        |old| format!("{old} "),
        |old| old.strip_suffix("\\n").or(old.strip_suffix(' ')).unwrap_or(old).to_owned(),
        |old| old.strip_prefix("\\n").or(old.strip_prefix(' ')).unwrap_or(old).to_owned(),
        |old| old.strip_suffix(' ').map_or(old.to_owned(), |rest| format!("{rest}\\n")),
        |old| old.strip_suffix("\\n").map_or(old.to_owned(), |rest| format!("{rest} ")),
    ];
    for form in forms {
        let change = |range: &Range<usize>| Change::new(range.clone(), form(&text[range.clone()]));
        for range in strings {
            editor.add([change(range)], OutputText, 0.2);
            let twins =
                strings.iter().filter(|other| text[(*other).clone()] == text[range.clone()]);
            editor.add(twins.map(change), OutputText, 0.15);
        }
    }
}

fn extra_output(editor: &mut Editor<'_>) {
    let (tree, answers) = (editor.tree, &editor.clues.answers);
    let is_unwanted = |node: NodeRef<'_>| {
        let strings = node.descendants().filter(|n| n.is_string()).map(|s| unescape(s.text()));
        let text = strings.collect::<String>();
        let words = text::pieces(&text).into_iter().filter(|p| text::is_word(p) && p.len() > 2);
        let (known, unknown): (Vec<_>, Vec<_>) =
            words.partition(|w| answers.iter().any(|a| a.contains(w)));
        unknown.len() > known.len()
    };
    let mut prompts = Vec::new();
    for node in tree.nodes() {
        let prompt =
            node.callee().filter(|name| name.text() == "input").and(node.field("arguments"));
        let removal = match prompt {
            Some(arguments) => Change::new(arguments.range(), "()"),
            None if node.is_print() => editor.removal(node),
            None => continue,
        };
        let has_values =
            node.named_children().next().is_some_and(|call| call.arguments().len() > 1);
        prompts.extend((is_unwanted(node) && !has_values).then(|| removal.clone()));
        editor.add([removal], ExtraOutput, if is_unwanted(node) { 1.1 } else { 0.3 });
    }
    editor.add(prompts, ExtraOutput, 1.05);
}

/// For a print of bare values: adds the answer's label, or changes how it ends.
fn labels(editor: &mut Editor<'_>) {
    let (tree, clues) = (editor.tree, editor.clues);
    let labels =
        clues.examples.iter().filter_map(|e| e.expected.trim_end().strip_suffix(e.actual.trim()));
    let label =
        labels.filter(|label| is_wording("", label, &clues.answers)).find(|l| !l.is_empty());
    let calls = tree.nodes().filter(|n| n.is_print()).filter_map(|s| s.named_children().next());
    for arguments in calls.map(NodeRef::arguments).filter(|_| tree.dialect != Dialect::C) {
        let Some((&first, &last)) = arguments.first().zip(arguments.last()) else { continue };
        let convert = if tree.dialect == Dialect::Python { "str" } else { "" };
        if let Some(label) = label {
            let text = format!("\"{}\" + {convert}({})", escape(label), first.text());
            editor.replace(first, text, OutputText, 0.8);
        }
        if first != last && first.is_string() {
            editor.add([Change::new(first.start()..arguments[1].start(), "")], ExtraOutput, 0.5);
        }
        if let Some([label, _, value]) = first.operands().filter(|parts| parts[0].is_string()) {
            editor.add([Change::new(label.start()..value.start(), "")], ExtraOutput, 0.5);
        }
        for form in ["@, end=\" \"", "@, end=\"\"", "@, sep=\"\"", "*@"] {
            let change = Change::new(last.range(), form.replace('@', last.text()));
            editor.add((tree.dialect == Dialect::Python).then_some(change), OutputText, 0.25);
        }
    }
}
