//! The ways to tell a student's prompts from their answers, and choosing one by trial.
//!
//! No way looks at an answer, and one way holds for every case. So a program that prints a guess
//! before each wait is graded as one program that prints some of them, and earns no more.

use std::collections::{BTreeSet, HashSet};

use itertools::{Itertools, iproduct};

use super::lines::{Cuts, Line, Printed, closing_shape, constant_shapes, shape};
use crate::model::Bytes;
use crate::text;

/// Which of the last lines before the waits are prompts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    /// Requests, and lines that are the same in every case, but not one that may be the last answer.
    Usual,
    UsualAndPause,
    Requests,
    All,
    AllButPause,
    AllButOpening,
    Opening,
    None,
}

/// Which of the lines above a prompt are part of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Above {
    None,
    /// Those that were also printed before the first wait, such as a greeting or a menu.
    Opening,
    Constant,
}

#[derive(Clone, Copy)]
pub struct Way(Last, Above);

impl Way {
    /// The likeliest first.
    pub fn all() -> Vec<Way> {
        use Last::*;
        let lasts =
            [Usual, UsualAndPause, Requests, All, AllButPause, AllButOpening, Opening, None];
        let aboves = [Above::None, Above::Opening, Above::Constant];
        iproduct!(lasts, aboves).map(|(last, above)| Way(last, above)).collect()
    }

    pub fn describe(self) -> String {
        let last = match self.0 {
            Last::None => return "no line".into(),
            Last::Usual => "a last line before a wait that asks, or that is the same in every case",
            Last::UsualAndPause => {
                "a last line that asks or is the same in every case, also at the end of the input"
            }
            Last::Requests => "a last line before a wait that asks",
            Last::All => "the last line before each wait",
            Last::AllButPause => "the last line before each wait for a line of input",
            Last::AllButOpening => "the last line before each wait but the first",
            Last::Opening => "the last line before the first wait",
        };
        let above = match self.1 {
            Above::None => "",
            Above::Opening => ", with the greeting or menu above it",
            Above::Constant => ", with the lines above it that are the same in every case",
        };
        format!("{last}{above}")
    }

    /// `constant` are the shapes of the lines that are the same in every case.
    pub fn cuts(self, printed: &Printed, constant: &BTreeSet<String>) -> Cuts {
        let opening = printed.before.first().into_iter().flatten();
        let opening: HashSet<&String> = opening.map(|line| &line.shape).collect();
        let is_constant = |line: &Line| constant.contains(&line.shape);
        let is_opening = |line: &Line| opening.contains(&line.shape);
        let asks = |line: &Line| {
            line.is_request()
                || is_opening(line)
                || (printed.has_opening() && !line.is_whole() && line.has_letters())
        };
        // An ended line that varies is an answer, unless the program prompts for its first line too.
        let may_ask = |line: &Line| {
            asks(line) || is_constant(line) || !line.is_whole() || printed.has_opening()
        };
        let is_prompt = |line: &&Line| match self.0 {
            _ if line.is_data() => false,
            Last::Usual => {
                asks(line) || (is_constant(line) && line.has_letters() && !line.is_at_end)
            }
            Last::UsualAndPause => asks(line) || is_constant(line),
            Last::Requests => asks(line),
            Last::All => may_ask(line),
            Last::AllButPause => may_ask(line) && !line.is_at_end,
            Last::AllButOpening => may_ask(line) && line.wait > 0,
            Last::Opening => is_opening(line),
            Last::None => false,
        };
        let belongs = |line: &&Line| match self.1 {
            _ if line.is_data() => false,
            Above::None => false,
            Above::Opening => is_opening(line) && is_constant(line),
            Above::Constant => is_constant(line),
        };
        let count = |lines: &Vec<Line>| match lines.first().filter(is_prompt) {
            Some(_) => 1 + lines[1..].iter().take_while(belongs).count(),
            None => 0,
        };
        printed.before.iter().map(count).collect()
    }
}

/// What the answers of some cases are made of.
pub struct AnswerLines {
    texts: HashSet<String>,
    shapes: HashSet<String>,
    symbols: HashSet<char>,
}

impl AnswerLines {
    pub fn new<'a>(answers: impl Iterator<Item = &'a Bytes>) -> AnswerLines {
        let (mut texts, mut shapes, mut symbols) = (HashSet::new(), HashSet::new(), HashSet::new());
        for answer in answers.map(|answer| text::output(answer)) {
            texts.extend(answer.lines().map(|line| line.trim().to_owned()));
            shapes.extend(answer.lines().map(shape).filter(|shape| !shape.is_empty()));
            symbols.extend(answer.chars().filter(|c| !c.is_alphanumeric()));
        }
        AnswerLines { texts, shapes, symbols }
    }

    /// Whether these cuts would hide a surplus or a wrong answer, such as a sum printed in the loop.
    fn are_among(&self, printed: &Printed, cuts: &[usize]) -> bool {
        let mut cut = printed.before.iter().zip(cuts).flat_map(|(lines, &count)| &lines[..count]);
        cut.any(|line| {
            let is_drawing = line.wait > 0 && line.text.chars().all(|c| self.symbols.contains(&c));
            let is_alike = self.shapes.contains(&line.shape);
            if line.is_whole() {
                is_alike || is_drawing && !line.is_request()
            } else {
                let is_counter =
                    line.text.parse().is_ok_and(|number: usize| number <= line.wait + 1);
                let is_figure = self.texts.contains(&line.text) && !is_counter;
                (is_alike && line.has_letters() || is_figure) && !line.is_request()
            }
        })
    }
}

/// One way, tried on a batch of dialogues.
#[derive(Clone)]
pub struct Tried {
    pub way: usize,
    pub outputs: Vec<Bytes>,
    pub passes: Vec<bool>,
}

/// The judge of a batch's outputs.
pub trait Answers {
    fn lines(&self) -> AnswerLines;

    /// For each dialogue with these cuts, the output that is judged and whether it is right.
    fn judge(&mut self, printed: &[&Printed], cuts: &[Cuts]) -> (Vec<Bytes>, Vec<bool>);

    /// How many lines these outputs have too many or too few.
    fn distance(&self, outputs: &[Bytes]) -> usize;
}

pub struct Choice {
    pub best: Tried,
    /// The numbers of the ways that did as well, with the best one first.
    pub ways: Vec<usize>,
    pub constant: BTreeSet<String>,
}

/// `earlier` are the ways that are left from earlier batches, and the constant lines of those.
pub fn choose(
    printed: &[&Printed],
    (earlier, known): (&[usize], &BTreeSet<String>),
    answers: &mut dyn Answers,
) -> Choice {
    let ways = Way::all();
    let mut constant = constant_shapes(printed);
    constant.extend(known.iter().cloned().chain(closing_shape(printed)));
    let numbers = if earlier.is_empty() { (0..ways.len()).collect() } else { earlier.to_vec() };
    let cuts_of =
        |way: usize| printed.iter().map(|one| ways[way].cuts(one, &constant)).collect_vec();
    // Ways that cut the same lines are tried once.
    let mut groups: Vec<(Vec<Cuts>, Vec<usize>)> = Vec::new();
    for (way, cuts) in numbers.into_iter().map(|way| (way, cuts_of(way))) {
        match groups.iter_mut().find(|(other, _)| *other == cuts) {
            Some((_, same)) => same.push(way),
            None => groups.push((cuts, vec![way])),
        }
    }
    if printed.iter().any(|one| one.last_lines().next().is_some()) {
        let lines = answers.lines();
        groups.retain(|(cuts, _)| {
            !printed.iter().zip(cuts).any(|(one, cuts)| lines.are_among(one, cuts))
        });
    }
    if groups.is_empty() {
        groups.push((cuts_of(ways.len() - 1), vec![ways.len() - 1]));
    }

    let mut tried: Vec<(Tried, &[usize])> = Vec::new();
    for (cuts, same) in &groups {
        let (outputs, passes) = answers.judge(printed, cuts);
        let is_right = !passes.contains(&false);
        tried.push((Tried { way: same[0], outputs, passes }, same));
        if is_right {
            break;
        }
    }
    // Among equals, a greeting is cut if that brings a wrong output closer to its answer.
    let first_rule = ways[groups[0].1[0]].0;
    tried.sort_by_cached_key(|(one, _)| {
        let distance =
            if ways[one.way].0 == first_rule { answers.distance(&one.outputs) } else { usize::MAX };
        (one.passes.iter().filter(|passes| !**passes).count(), distance)
    });
    let best = tried[0].0.clone();
    let equals = tried.iter().filter(|(one, _)| one.passes == best.passes);
    Choice { ways: equals.flat_map(|(_, same)| same.iter().copied()).collect(), best, constant }
}
