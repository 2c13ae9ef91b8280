//! Trying repairs: the syntax tree sorts them, and the compiler decides.

use itertools::Itertools;

use super::broken::{Broken, Repair};
use crate::analysis::fix::Sources;
use crate::model::{Evidence, Finding, Location, Points};
use crate::syntax::edits::apply;
use crate::syntax::{ParsedFile, tokens_without_parsing};

const MAX_BYTES: usize = 64 << 10;
const MAX_REPAIRS: usize = 4;
const MAX_BUILDS: usize = 36;
/// For one error.
const MAX_TRIES: usize = 12;
/// Of the versions that build, this many are compared by their scores.
const MAX_COMPARED: usize = 3;
/// The syntax of only the likeliest is checked.
const MAX_PARSED: usize = 400;

#[derive(Clone)]
pub struct Repaired {
    pub sources: Sources,
    /// Each with its file.
    pub repairs: Vec<(String, Repair)>,
    pub score: Points,
}

/// What a version that builds scores and whether that is everything, or else its first error.
pub type Grade<'g> = dyn FnMut(&Sources) -> Option<Result<(Points, bool), Finding>> + 'g;

pub fn search(sources: &Sources, error: &Finding, grade: &mut Grade<'_>) -> Option<Repaired> {
    let mut current =
        Repaired { sources: sources.clone(), repairs: Vec::new(), score: Points::ZERO };
    let (mut error, mut builds) = (error.clone(), 0);
    for _ in 0..MAX_REPAIRS {
        // A linker's error has no place.
        let own = error.location.clone().filter(|at| current.sources.contains_key(&at.file));
        let at = own.or_else(|| Some(Location::new(current.sources.keys().next()?.clone(), 1)))?;
        let text = &current.sources[&at.file];
        let (mut built, mut further) = (Vec::<Repaired>::new(), None);
        let repairs = likely_repairs(&at, text, &error.message);
        for (tries, (repair, edited)) in repairs.into_iter().take(MAX_TRIES).enumerate() {
            let is_less_likely = built
                .first()
                .and_then(|it| it.repairs.last())
                .is_some_and(|(_, first)| repair.weight < first.weight / 3.0);
            if builds == MAX_BUILDS || built.len() == MAX_COMPARED || is_less_likely {
                break;
            }
            builds += 1;
            let (added, is_sure) = (
                edited.lines().count().saturating_sub(text.lines().count()) as u32,
                repair.weight >= 2.0,
            );
            let is_common = repair.is_common();
            let mut next = current.clone();
            next.sources.insert(at.file.clone(), edited);
            next.repairs.push((at.file.clone(), repair));
            match grade(&next.sources)? {
                Ok((score, true)) => return Some(Repaired { score, ..next }),
                Ok((score, false)) => built.push(Repaired { score, ..next }),
                Err(other) => {
                    let line = other.location.as_ref().map_or(u32::MAX, |it| it.line);
                    let is_another = line >= at.line
                        && (is_sure && other.message != error.message
                            || is_common && count_errors(&other) < count_errors(&error));
                    if further.is_none() && (line > at.line + added || is_another) {
                        further = Some((next, other));
                    }
                }
            }
            // Once a repair leads to a later error, only its likely rivals are worth a build.
            if built.is_empty() && !is_sure && further.is_some() && tries >= MAX_TRIES / 3 {
                break;
            }
        }
        if let Some(best) = built.into_iter().rev().max_by_key(|it| it.score) {
            return Some(best);
        }
        (current, error) = further?;
    }
    None
}

fn count_errors(finding: &Finding) -> usize {
    let count = |shown: &Evidence| match shown {
        Evidence::Log { text, .. } => text.matches("error").count(),
        _ => 0,
    };
    finding.evidence.iter().chain(&finding.detail).map(count).sum()
}

/// How much of the text its grammar cannot read, and the line where that begins.
fn damage(path: &str, text: &str) -> (usize, Option<u32>) {
    let parsed = ParsedFile::new(path, text);
    let errors = parsed.nodes().filter(|node| node.is_error() || node.is_missing()).collect_vec();
    (errors.len(), errors.last().map(|node| node.start_position().row as u32 + 1))
}

/// With the text after each, the likeliest first.
fn likely_repairs(at: &Location, text: &str, error: &str) -> Vec<(Repair, String)> {
    let (Some(dialect), true) = (ParsedFile::new(&at.file, "").dialect(), text.len() <= MAX_BYTES)
    else {
        return Vec::new();
    };
    let (tokens, (before, first_error)) =
        (tokens_without_parsing(&at.file, text), damage(&at.file, text));
    let line = at.line.clamp(1, text.lines().count().max(1) as u32);
    let previous = tokens.iter().map(|token| token.line).rfind(|other| *other < line);
    let suspects = [Some(line), previous, first_error.filter(|it| *it < line)]
        .into_iter()
        .flatten()
        .unique()
        .collect();
    let is_cpp = !at.file.ends_with(".c");
    let broken = Broken { text, dialect, is_cpp, tokens, error, line, suspects };
    if broken.tokens.is_empty() {
        return Vec::new();
    }
    let all = [broken.blocks(), broken.naming(), broken.typing(), broken.punctuation()].concat();
    let likeliest =
        all.into_iter().sorted_by(|a, b| b.weight.total_cmp(&a.weight)).take(MAX_PARSED);
    let edited = likeliest.map(|repair| (apply(text, &repair.changes), repair));
    let edited =
        edited.filter(|(edited, _)| edited != text).unique_by(|(edited, _)| edited.clone());
    let ranked = edited.filter_map(|(edited, repair)| {
        let after = damage(&at.file, &edited).0;
        let fit = match after {
            0 => 1.0,
            _ if after < before => 0.4,
            _ if after == before => 0.1,
            _ => return None,
        };
        Some((fit * repair.weight, repair, edited))
    });
    ranked
        .sorted_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, repair, edited)| (repair, edited))
        .collect()
}
