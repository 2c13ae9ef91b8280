//! The rule that requires or forbids recursion.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::graders::EntryPoints;
use crate::model::{AuthorError, Finding};
use crate::syntax::recursion::{CallGraph, Certainty, Cycle};
use crate::text;

const MAX_NAMED: usize = 5;

/// `true` for any function, or the names of some.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "`recursion` is `true`, or a list of functions' names")]
#[schemars(inline)]
pub enum Recursion {
    Anywhere(bool),
    In(Vec<String>),
}

pub struct RecursionRule {
    pub is_required: bool,
    /// `None` for any function.
    function: Option<String>,
}

impl RecursionRule {
    pub fn all(written: &Recursion, is_required: bool) -> Result<Vec<RecursionRule>, AuthorError> {
        let rule = |function| RecursionRule { is_required, function };
        let names = match written {
            Recursion::Anywhere(true) => return Ok(vec![rule(None)]),
            Recursion::In(names) if !names.is_empty() => names,
            _ => {
                return Err(AuthorError::new("this says nothing about recursion")
                    .help("write `recursion = true` under `require` or `forbid`, or remove it"));
            }
        };
        let is_word =
            |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_name = |name: &&String| name.replace("::", ".").split('.').all(is_word);
        match names.iter().find(|name| !is_name(name)) {
            None => Ok(names.iter().cloned().map(Some).map(rule).collect()),
            Some(name) => Err(AuthorError::new(format!("`{name}` is not a function's name"))
                .help("write each name by itself and without brackets, as in `[\"solve\", \"Tree.height\"]`")),
        }
    }

    /// Where the code leaves it open whether a call is recursive, the student has the benefit.
    pub fn breach(&self, calls: &CallGraph) -> Option<Finding> {
        let name = self.function.as_deref();
        if !self.is_required {
            let cycle = calls.cycle(name, Certainty::Certain)?;
            let within = name.map_or(String::new(), |name| format!(" in `{name}`"));
            return Some(found(
                cycle,
                &format!("This assignment does not allow recursion{within}."),
            ));
        }
        calls.cycle(name, Certainty::Possible).is_none().then(|| {
            Finding::new(match name {
                None => "The submission must use recursion, but no function calls itself.".into(),
                Some(name) if calls.defines(name) => format!(
                    "`{name}` must use recursion, but neither it nor a function that it calls calls itself."
                ),
                Some(name) => format!("`{name}` must use recursion, but no function has that name."),
            })
        })
    }

    /// For `require = true`: recursion that the cases do not reach, and whether that is certain.
    pub fn unreached(&self, calls: &CallGraph, entries: &EntryPoints) -> Option<(Finding, bool)> {
        let cycle = calls.cycle(None, Certainty::Possible);
        let cycle = cycle.filter(|_| self.is_required && self.function.is_none())?;
        let top = if entries.runs_program { Certainty::Certain } else { Certainty::Possible };
        match calls.reaches_cycle(&entries.names, top) {
            Some(Certainty::Certain) => None,
            None if entries.are_all_known => Some((
                found(
                    cycle,
                    "But nothing that is graded calls it, so it does not count as the required recursion.",
                ),
                true,
            )),
            _ => Some((
                found(
                    cycle,
                    "The code does not show that anything graded calls it; the rule was taken to hold.",
                ),
                false,
            )),
        }
    }

    /// For staff, when the rule holds only by that benefit.
    pub fn doubt(&self, calls: &CallGraph) -> Option<Finding> {
        let name = self.function.as_deref();
        let cycle = calls.cycle(name, Certainty::Possible);
        let cycle = cycle.filter(|_| calls.cycle(name, Certainty::Certain).is_none())?;
        Some(found(
            cycle,
            "That is not certain from the code alone, so the rule was taken to hold.",
        ))
    }
}

fn found(Cycle { functions, location }: Cycle, verdict: &str) -> Finding {
    let names: Vec<String> =
        functions.iter().map(|name| format!("`{}`", text::excerpt(name, 60))).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let through = match &names[1..] {
        [] => String::new(),
        others => format!(" through {}", text::some_of(others, MAX_NAMED)),
    };
    let message = format!("{} calls itself{through}. {verdict}", names[0]);
    Finding { location: Some(location), ..Finding::new(message) }
}
