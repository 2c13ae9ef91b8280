//! Which lines decide the first thing that is wrong, by what edits to them do.
//!
//! An edit to the code that finds groups changes which cells are marked, and leaves the board before
//! that as it was. One to other code leaves the marks alone, or spoils what comes earlier.

use std::collections::BTreeMap;

use super::edited_program::Trial;
use super::patch::Sources;
use super::versions::FileEdit;
use crate::model::Location;
use crate::syntax::SourceTree;

/// Fewer could be chance.
const MIN_EDITS: usize = 3;
/// What an edit's weight is multiplied by, on a line that decides nothing and on one that always does.
const FACTORS: [f32; 2] = [0.4, 3.0];

/// By file and line: how many edits changed the first failure alone, and how many were tried.
#[derive(Default)]
pub struct Influence(BTreeMap<(String, u32), (usize, usize)>);

impl Influence {
    pub fn add(&mut self, (path, edit): &FileEdit, before: &Trial, after: &Trial) {
        let (Some((place, finding)), [line]) = (&before.first_failure, &edit.lines[..]) else {
            return;
        };
        let is_changed = |(own, told): &(String, String)| own == place && told != finding;
        let (changed, tried) = self.0.entry((path.clone(), *line)).or_default();
        *changed += usize::from(after.has_passed() || after.first_failure.iter().any(is_changed));
        *tried += 1;
    }

    pub fn factor(&self, (path, edit): &FileEdit) -> f32 {
        let counts = edit.lines.first().and_then(|line| self.0.get(&(path.clone(), *line)));
        match counts {
            Some(&(changed, tried)) if changed > 0 => {
                1.0 + (FACTORS[1] - 1.0) * changed as f32 / tried as f32
            }
            Some(&(_, tried)) if tried >= MIN_EDITS => FACTORS[0],
            _ => 1.0,
        }
    }

    /// Code that prints can alter anything, so a function that does is passed over.
    pub fn strongest(&self, sources: &Sources) -> Option<Location> {
        let only_computes = |(path, line): &(String, u32)| {
            let tree = SourceTree::parse(path, &sources[path]);
            let first = tree.as_ref().and_then(|it| it.nodes().find(|node| node.line() == *line));
            first.is_some_and(|it| !it.function().descendants().any(|node| node.is_print()))
        };
        let lines =
            self.0.iter().filter(|(at, (changed, _))| *changed >= MIN_EDITS && only_computes(at));
        let ((path, line), _) =
            lines.max_by_key(|(_, (changed, tried))| 100 * changed.pow(2) / tried)?;
        Some(Location::new(path.clone(), *line))
    }
}
