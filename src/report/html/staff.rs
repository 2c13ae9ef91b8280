//! The class's overview, for staff alone.

use std::cmp::Reverse;

use askama::Template;
use itertools::Itertools;

use super::common::{
    STAFF_STYLE, STYLE, owner_ids, owners, percent, render, short, signed, student_by_id,
};
use crate::model::{Class, Cluster, Points, SimilarPair, Student};
use crate::text::count;

const SCRIPT: &str = include_str!("templates/table.js");
/// A longer list shows this many, and collapses the rest.
const MAX_EXPANDED: usize = 8;

#[derive(Template)]
#[template(path = "class.html")]
struct ClassPage<'a> {
    class: &'a Class,
    /// Each graded student's score, and the points that they were assessed on.
    scores: Vec<(Points, Points)>,
    maximum: Points,
    /// What the costliest mistake or failure cost the class. Its bar is a full one.
    highest_cost: Points,
}

pub fn class(class: &Class) -> String {
    let score = |one: &Student| Some((one.score?, one.max_score - unassessed(one)));
    let clusters = class
        .mistakes
        .iter()
        .chain(&class.explanations)
        .chain(&class.unnamed_failures)
        .chain(&class.lint_rules);
    render(&ClassPage {
        highest_cost: clusters.map(|cluster| cluster.cost).max().unwrap_or_default(),
        class,
        scores: class.students.iter().filter_map(score).collect(),
        maximum: class.students.iter().map(|student| student.max_score).max().unwrap_or_default(),
    })
}

struct Bin {
    label: usize,
    students: usize,
    /// From 0 to 100.
    height: usize,
}

/// A pair that has a page, with the name of that.
type PagedPair<'a> = (&'a SimilarPair, &'a String);

impl ClassPage<'_> {
    /// Some points are not marked yet. They are not lost, so the figures are shares of the rest.
    fn is_partial(&self) -> bool {
        self.class.students.iter().any(|one| one.score.is_some() && unassessed(one) > Points::ZERO)
    }

    /// The scores that say something: a student of whom nothing is assessed has none.
    fn assessed(&self) -> impl Iterator<Item = (Points, Points)> {
        self.scores.iter().copied().filter(|(_, out_of)| *out_of > Points::ZERO)
    }

    /// Points, or per cent while the marking is partial. Lowest first.
    fn figures(&self) -> Vec<Points> {
        if !self.is_partial() {
            return self.scores.iter().map(|(score, _)| *score).sorted().collect();
        }
        let in_percent = |(score, out_of): (Points, Points)| {
            Points::from_hundredths(score.hundredths().saturating_mul(10_000) / out_of.hundredths())
        };
        self.assessed().map(in_percent).sorted().collect()
    }

    fn mean(&self) -> Option<Points> {
        average(&self.figures())
    }

    fn median(&self) -> Option<Points> {
        let figures = self.figures();
        average(figures.get(figures.len().checked_sub(1)? / 2..=figures.len() / 2)?)
    }

    /// Tenths of the assessed points, and full marks or more on their own.
    fn bins(&self) -> Vec<Bin> {
        let mut counts = [0; 11];
        for (score, out_of) in self.assessed() {
            counts[percent(score, out_of) as usize / 10] += 1;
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
    fn unnamed(&self) -> (Vec<&Cluster>, Vec<&Cluster>) {
        by_cost(&self.class.unnamed_failures).into_iter().partition(|one| one.students.len() > 1)
    }

    /// The pairs with a page that lie within a group of near-identical submissions.
    fn pairs_within(&self, members: &[String]) -> Vec<PagedPair<'_>> {
        self.paged_pairs().filter(|(pair, _)| is_within(pair, members)).collect()
    }

    fn other_pairs(&self) -> Vec<PagedPair<'_>> {
        let groups = &self.class.similar_groups;
        self.paged_pairs().filter(|(pair, _)| !groups.iter().any(|g| is_within(pair, g))).collect()
    }

    fn paged_pairs(&self) -> impl Iterator<Item = PagedPair<'_>> {
        self.class.similarity.iter().filter_map(|pair| Some((pair, pair.page.as_ref()?)))
    }
}

/// The part of the student's maximum that is not marked yet.
fn unassessed(student: &Student) -> Points {
    student.unassessed_points - student.unassessed_extra_credit
}

fn is_within(pair: &SimilarPair, members: &[String]) -> bool {
    members.contains(&pair.a) && members.contains(&pair.b)
}

/// What cost the class most comes first. Results of format 1 have no costs, and stay in their order.
fn by_cost(clusters: &[Cluster]) -> Vec<&Cluster> {
    clusters.iter().sorted_by_key(|cluster| Reverse(cluster.cost)).collect()
}

fn total_cost(clusters: &[&Cluster]) -> Points {
    clusters.iter().map(|cluster| cluster.cost).sum()
}

/// From 10 points up, a sum over the class is shown without its decimals.
fn rounded(cost: Points) -> Points {
    if cost < Points::whole(10) { cost } else { Points::whole((cost.hundredths() + 50) / 100) }
}

/// What a search finds a student by, besides the text of their row.
fn search_words(student: &Student) -> String {
    let failure = student.has_note("no-program").then_some("did not build");
    student.person.aliases.iter().map(String::as_str).chain(failure).join(" ")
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

fn or_dash(points: Option<Points>) -> String {
    points.map_or("–".to_owned(), |points| points.to_string())
}
