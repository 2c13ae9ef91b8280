//! The pages for staff alone: the class's overview, and two submissions side by side.

use std::collections::{BTreeSet, HashMap};

use askama::Template;

use super::common::{STYLE, percent, render, short, signed};
use super::finding::expand_tabs;
use crate::model::{Class, Cluster, MarkedFile, PairComparison, Points, SimilarPair, Student};
use crate::text::count;

const STAFF_STYLE: &str = include_str!("templates/staff.css");
const SCRIPT: &str = include_str!("templates/table.js");
/// A longer list shows this many, and collapses the rest.
const MAX_EXPANDED: usize = 8;

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    class: &'a Class,
    by_id: HashMap<&'a str, &'a Student>,
    /// Lowest first.
    scores: Vec<Points>,
    maximum: Points,
}

pub fn class(class: &Class) -> String {
    let mut scores: Vec<Points> =
        class.students.iter().filter_map(|student| student.score).collect();
    scores.sort_unstable();
    render(&ClassPage {
        class,
        by_id: class.students.iter().map(|student| (student.person.id.as_str(), student)).collect(),
        scores,
        maximum: class.students.iter().map(|student| student.max_score).max().unwrap_or_default(),
    })
}

struct Bin {
    label: usize,
    students: usize,
    /// From 0 to 100.
    height: usize,
}

impl ClassPage<'_> {
    fn mean(&self) -> Option<Points> {
        average(&self.scores)
    }

    fn median(&self) -> Option<Points> {
        let count = self.scores.len();
        average(self.scores.get(count.checked_sub(1)? / 2..=count / 2)?)
    }

    /// Tenths of the maximum, and full marks on their own.
    fn bins(&self) -> Vec<Bin> {
        let mut counts = [0; 11];
        for student in &self.class.students {
            if let Some(score) = student.score {
                counts[percent(score, student.max_score) as usize / 10] += 1;
            }
        }
        let tallest = counts.into_iter().max().unwrap_or(0);
        let bin = |(tenth, students)| Bin {
            label: tenth * 10,
            students,
            height: share(students, tallest),
        };
        counts.into_iter().enumerate().map(bin).collect()
    }

    /// The ungraded first.
    fn to_review(&self) -> Vec<&Student> {
        let mut students: Vec<_> =
            self.class.students.iter().filter(|s| s.needs_review()).collect();
        students.sort_by_key(|student| student.score.is_some());
        students
    }

    /// Unnamed failures that several students share, and the students who fail in a way of their own.
    fn unnamed(&self) -> (&[Cluster], &[Cluster]) {
        let clusters = &self.class.unnamed_failures;
        clusters.split_at(clusters.partition_point(|cluster| cluster.students.len() > 1))
    }

    fn student(&self, id: &str) -> Option<&Student> {
        self.by_id.get(id).copied()
    }
}

fn average(scores: &[Points]) -> Option<Points> {
    let (sum, count) = (scores.iter().copied().sum::<Points>().hundredths(), scores.len() as i64);
    Some(Points::from_hundredths(sum.saturating_add(count / 2).checked_div(count)?))
}

fn share(part: usize, whole: usize) -> usize {
    (part * 100).checked_div(whole).unwrap_or(0)
}

fn adjusted_by(student: &Student) -> String {
    let change = student.score.zip(student.raw_score).map(|(score, raw)| score - raw);
    change.filter(|change| *change != Points::ZERO).map(signed).unwrap_or_default()
}

fn page_of(pair: &SimilarPair) -> Option<&String> {
    pair.page.as_ref()
}

fn or_dash(points: Option<Points>) -> String {
    points.map_or("–".to_owned(), |points| points.to_string())
}

#[derive(Template)]
#[template(path = "pair.html")]
struct PairPage<'a> {
    comparison: &'a PairComparison<'a>,
}

pub fn pair(comparison: &PairComparison) -> String {
    render(&PairPage { comparison })
}

/// Neighbouring lines of one passage, or of none.
struct Block {
    passage: Option<usize>,
    /// The first block of its passage, which the other side links to.
    is_first: bool,
    lines: Vec<(usize, String)>,
}

fn blocks(file: &MarkedFile) -> Vec<Block> {
    let (mut seen, mut numbers) = (BTreeSet::new(), 1..);
    let block = |lines: &[(String, Option<usize>)]| {
        let passage = lines.first().and_then(|(_, passage)| *passage);
        let lines = lines.iter().zip(&mut numbers).map(|((code, _), n)| (n, expand_tabs(code)));
        Block { passage, is_first: seen.insert(passage), lines: lines.collect() }
    };
    file.lines.chunk_by(|a, b| a.1 == b.1).map(block).collect()
}
