//! Rewriting source so that it counts its work, and reading the count.
//!
//! A step is a statement, a round of a loop, or one item that a library goes through, copies or moves.
//! Whenever the count has grown by a 32nd, the program writes a line to standard error: [`MARK`], the steps
//! since its last line, and the number of the line of code that it is at. So it needs no hook at its
//! end, and those lines are also a sample of where the work goes. A runtime ends the program with
//! `MARK cap` after more steps than a run should take.

mod braces;
mod java;
mod python;
mod writer;

use std::collections::HashMap;

use self::writer::Writer;
use super::insertions::Insertions;
use super::{Dialect, SourceTree};
use crate::model::{CallCase, Location};

/// Each runtime has this text too.
const MARK: &str = "@@whymark-work ";

#[derive(Default)]
pub struct Counters {
    /// By their numbers.
    lines: Vec<Location>,
}

#[derive(Debug, Default)]
pub struct Work {
    pub steps: u64,
    /// The program was ended, and would have taken more.
    pub is_capped: bool,
    /// The line with most steps, and those.
    pub busiest: Option<(Location, u64)>,
}

impl Counters {
    /// The file's text with counters in it. `None` for a language that has none. `own_methods` are the
    /// names of the functions of all the program's files.
    pub fn add(&mut self, path: &str, tree: &SourceTree, own_methods: &[String]) -> Option<String> {
        let class = format!("WhymarkCounter{}", self.lines.len());
        self.lines.push(Location::new(path.to_owned(), 1));
        let mut writer = Writer { lines: &mut self.lines, path, insertions: Insertions::default() };
        match tree.dialect {
            Dialect::Python => python::add(&mut writer, tree),
            Dialect::Java => java::add(&mut writer, tree, &class, own_methods),
            Dialect::JavaScript => braces::add_to_javascript(&mut writer, tree),
            Dialect::C => braces::add_to_c(&mut writer, tree),
            Dialect::Rust => braces::add_to_rust(&mut writer, tree),
            Dialect::Php => return None,
        }
        Some(writer.insertions.apply(&tree.text))
    }

    /// The count of a run. For a call, `None` if it never got past its setup.
    pub fn read(&self, stderr: &str, is_call: bool) -> Option<Work> {
        let start = format!("{MARK}start\n");
        let stderr = if is_call { stderr.split_once(&start)?.1 } else { stderr };
        let (mut work, mut by_line) = (Work::default(), HashMap::<(&String, u32), u64>::new());
        for record in stderr.split(MARK).skip(1).filter_map(|rest| rest.lines().next()) {
            work.is_capped |= record == "cap";
            let Some((steps, number)) = record.split_once(' ') else { continue };
            let steps: u64 = steps.parse::<u32>().map_or(0, u64::from);
            work.steps += steps;
            if let Some(at) = number.parse().ok().and_then(|number: usize| self.lines.get(number)) {
                *by_line.entry((&at.file, at.line)).or_default() += steps;
            }
        }
        let busiest = by_line.into_iter().max_by_key(|(place, steps)| (*steps, *place));
        let busiest =
            busiest.map(|((file, line), steps)| (Location::new(file.clone(), line), steps));
        Some(Work { busiest, ..work })
    }
}

/// The same call, with only its expression counted.
pub fn counted_call(call: &CallCase, dialect: Dialect) -> CallCase {
    let CallCase { setup, expression, .. } = call;
    let (start, expression) = match dialect {
        Dialect::Python => {
            ("__import__('sys').modules['whymark_counter'].start()".to_owned(), expression.clone())
        }
        // Each file has a counter of its own, which starts again when it sees another stream.
        Dialect::Java => (
            format!(
                "; java.lang.System.err.print(\"{MARK}start\\n\"); java.lang.System.setErr(new java.io.PrintStream(java.lang.System.err, true));"
            ),
            expression.clone(),
        ),
        _ => (
            ";whymarkCounter.start();".to_owned(),
            format!("whymarkCounter.stop(await ({expression}\n))"),
        ),
    };
    CallCase { setup: format!("{setup}\n{start}"), expression, ..call.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_steps_after_a_setup_count_even_among_the_programs_own_words() {
        let counters =
            Counters { lines: [3, 8].map(|line| Location::new("a.py".into(), line)).into() };
        let stderr =
            format!("{MARK}90 0\n{MARK}start\nhi{MARK}2 0\n{MARK}5 1\n{MARK}1 99\n{MARK}cap\n");
        let work = counters.read(&stderr, true).unwrap();
        assert_eq!((work.steps, work.is_capped), (8, true));
        assert_eq!(work.busiest, Some((Location::new("a.py".into(), 8), 5)));
        assert_eq!(counters.read(&stderr, false).unwrap().steps, 98);
        assert!(counters.read(&format!("{MARK}90 0\n{MARK}cap\n"), true).is_none());
    }
}
