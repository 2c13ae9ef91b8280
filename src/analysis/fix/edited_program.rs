//! The program with some edits made: how close it is to right, and which edits to try next.

use std::collections::HashSet;

use itertools::Itertools;

use super::agreement::Agreement;
use super::patch::Sources;
use super::versions::FileEdit;
use crate::analysis::judged::JudgedCase;
use crate::graders::AnswerPair;
use crate::model::Location;
use crate::syntax::SourceTree;
use crate::syntax::edits::{Clues, EditKind, borrowed_edits, own_edits, similarity};

const MAX_DONORS: usize = 8;
const MAX_COMPARED_CHARACTERS: usize = 200;
const MIN_COMMON_WEIGHT: f32 = 0.4;
/// More, as from a warning on its line, makes an edit come earlier and no more credible.
const MAX_WEIGHT: f32 = 1.3;
const MIN_PLAUSIBLE_WEIGHT: f32 = 0.05;
/// The distance of a crash or a limit. A wrong answer's is less, and a right one's is 0.
const CRASHED: f32 = 1.0;
/// What a crash that comes later than before takes off that.
const LATER_CRASH: f32 = 0.02;

/// How one version did on one case.
#[derive(Clone, Default)]
pub struct Trial {
    pub distance: f32,
    pub answers: Option<AnswerPair>,
    /// The first check that fails or the first line that is wrong, and what was given there.
    pub first_failure: Option<(String, String)>,
    /// For a crash in a metamutant: how many steps it came after.
    pub crashed_after: Option<u64>,
}

impl Trial {
    pub fn has_passed(&self) -> bool {
        self.distance == 0.0
    }

    pub fn wrong(answers: Option<AnswerPair>) -> Trial {
        let edits = answers
            .as_ref()
            .map_or(1000, |pair| edit_distance(pair.expected.trim_end(), pair.actual.trim_end()));
        let first_failure = answers.as_ref().and_then(|AnswerPair { expected, actual, .. }| {
            let mut lines = expected.lines().zip(actual.lines().chain([""])).enumerate();
            let (number, (_, given)) = lines.find(|(_, (a, b))| a.trim_end() != b.trim_end())?;
            Some((number.to_string(), given.to_owned()))
        });
        Trial {
            distance: 0.3 + 0.6 * edits as f32 / (edits as f32 + 4.0),
            answers,
            first_failure,
            crashed_after: None,
        }
    }

    /// `share` is that of the checks which fail.
    pub fn by_checks(share: f32, first_failure: Option<(String, String)>) -> Trial {
        Trial { distance: 0.3 + 0.6 * share, first_failure, ..Trial::default() }
    }

    pub fn has_crashed(&self) -> bool {
        self.distance > CRASHED - 4.0 * LATER_CRASH
    }

    /// Of two slips that each crash, mending the first only lets the run come as far as the second.
    pub fn beside(self, before: &Trial) -> Trial {
        let is_later = self.crashed_after.zip(before.crashed_after).is_some_and(|(a, b)| a > b);
        if is_later { Trial { distance: before.distance - LATER_CRASH, ..self } } else { self }
    }

    pub fn crashed() -> Trial {
        Trial { distance: CRASHED, ..Trial::default() }
    }
}

fn edit_distance(a: &str, b: &str) -> usize {
    let (a, b) = (a.chars().collect_vec(), b.chars().collect_vec());
    let start = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    let end =
        a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let middle = |text: &[char]| {
        text[start..text.len() - end].iter().take(MAX_COMPARED_CHARACTERS).collect::<String>()
    };
    strsim::levenshtein(&middle(&a), &middle(&b)).max(a.len().abs_diff(b.len()))
}

/// One edit that was made.
#[derive(Clone)]
pub struct Step {
    pub kind: EditKind,
    pub weight: f32,
    /// In the submitted text.
    pub locations: Vec<Location>,
    pub is_borrowed: bool,
}

impl Step {
    /// It adds a special case, a `return` or a branch, so the student's own lines may all be right.
    pub fn adds_code(&self) -> bool {
        [EditKind::SpecialCase, EditKind::Return, EditKind::Branch].contains(&self.kind)
    }

    /// Of the many rarer edits, some would pass a few inputs by chance.
    pub fn is_plausible(&self) -> bool {
        self.weight >= MIN_PLAUSIBLE_WEIGHT && self.kind != EditKind::Size
    }
}

#[derive(Clone, Default)]
pub struct EditedProgram {
    pub sources: Sources,
    pub steps: Vec<Step>,
    /// One for each case.
    pub trials: Vec<Trial>,
    /// Known only for a version that passes every case that failed.
    pub agreement: Agreement,
    /// The edits that have yet to be tried, the likeliest last.
    pub queue: Vec<FileEdit>,
    pub has_own_edits: bool,
    pub has_borrowed_edits: bool,
    pub has_coverage: bool,
    /// How many batches of its edits have been tried.
    pub batches: usize,
}

impl EditedProgram {
    pub fn failures(&self) -> usize {
        self.trials.iter().filter(|trial| !trial.has_passed()).count()
    }

    /// A case that passed by luck need not pass in the metamutant.
    pub fn seems_right(&self, cases: &[JudgedCase<'_>]) -> bool {
        cases
            .iter()
            .zip(&self.trials)
            .all(|(judged, trial)| trial.has_passed() || !judged.has_failed())
    }

    pub fn borrows(&self) -> bool {
        self.steps.iter().any(|step| step.is_borrowed)
    }

    pub fn output_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.kind.is_about_output() && !step.is_borrowed)
    }

    /// Whether each edit mends a slip that students often make.
    pub fn has_only_common_slips(&self) -> bool {
        !self.borrows() && self.steps.iter().all(|step| step.weight >= MIN_COMMON_WEIGHT)
    }

    /// Whether one gained case is evidence enough. Of many chains some pass a case by chance, and
    /// another size of an array often just moves a bug out of its reach. Edits to the output are
    /// checked by every character of it.
    pub fn is_credible_on_one_case(&self) -> bool {
        let kinds = self.steps.iter().map(|step| step.kind).filter(|kind| !kind.is_about_output());
        kinds.at_most_one().is_ok_and(|kind| kind != Some(EditKind::Size))
    }

    /// The failed case that its edits are first run on.
    pub fn target(&self, cases: &[JudgedCase<'_>]) -> Option<usize> {
        let failed = || self.trials.iter().positions(|trial| !trial.has_passed());
        failed().find(|case| cases[*case].has_failed()).or(failed().next())
    }

    pub fn distance(&self) -> f32 {
        self.trials.iter().map(|trial| trial.distance).sum()
    }

    /// The logarithm of how likely its edits are.
    pub fn likelihood(&self) -> f32 {
        self.steps.iter().map(|step| step.weight.min(MAX_WEIGHT).ln() - 0.7).sum()
    }

    fn trees(&self) -> Vec<(String, SourceTree)> {
        let parse =
            |(path, text): (&String, &String)| Some((path.clone(), SourceTree::parse(path, text)?));
        self.sources.iter().filter_map(parse).collect()
    }

    pub fn add_own_edits(&mut self, clues: &Clues) {
        for (path, tree) in self.trees() {
            self.queue.extend(own_edits(&tree, clues).into_iter().map(|edit| (path.clone(), edit)));
        }
        self.has_own_edits = true;
        self.reweigh(|_| 1.0);
    }

    /// From the donors that are most like each file. Its own edits that are left are the unlikely ones.
    pub fn add_borrowed_edits(&mut self, donors: &[SourceTree]) {
        let share = if self.batches > 0 { 0.3 } else { 1.0 };
        self.queue.iter_mut().for_each(|(_, edit)| edit.weight *= share);
        for (path, tree) in self.trees() {
            let alike = donors
                .iter()
                .filter(|donor| donor.dialect == tree.dialect)
                .map(|d| (similarity(&tree, d), d));
            let nearest = alike
                .sorted_by(|a, b| b.0.total_cmp(&a.0))
                .take(MAX_DONORS)
                .map(|(_, donor)| donor);
            let edits = borrowed_edits(&tree, &nearest.collect_vec());
            self.queue.extend(edits.into_iter().map(|edit| (path.clone(), edit)));
        }
        (self.has_borrowed_edits, self.batches) = (true, 0);
        self.reweigh(|_| 1.0);
    }

    /// Puts last the edits to statements that the failed case does not run.
    pub fn use_coverage(&mut self, lines: &[Location]) {
        let run: HashSet<(&str, u32)> =
            lines.iter().map(|at| (at.file.as_str(), at.line)).collect();
        self.has_coverage = true;
        self.reweigh(|(path, edit)| {
            let matters = edit.statements.iter().any(|line| run.contains(&(path.as_str(), *line)));
            if matters || edit.statements.is_empty() || run.is_empty() { 1.0 } else { 0.02 }
        });
    }

    pub fn reweigh(&mut self, factor: impl Fn(&FileEdit) -> f32) {
        for edit in &mut self.queue {
            edit.1.weight *= factor(edit);
        }
        // Of equal edits, the one that is earlier in the file is tried first.
        self.queue
            .sort_by(|(_, a), (_, b)| a.weight.total_cmp(&b.weight).then(b.lines.cmp(&a.lines)));
    }
}
