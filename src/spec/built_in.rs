//! Adapts a built-in assignment, whose engine needs no program to be run, to a spec.

use std::sync::Arc;

use super::dir::SpecDir;
use super::document::Document;
use super::io::tables::CaseTable;
use super::kind::{CaseReader, Inputs};
use super::source::{SpecSource, unknown};
use crate::assignments::{Assignment, Engine, InputGenerator};
use crate::graders::{CaseSource, Draw, Generator, Oracle};
use crate::model::{AuthorError, Case, Error, Expected};
use crate::runner::{Runner, StaffProgramError};

const IO: &str = "io";

/// The assignment that `rules` names, or `None` for `io`.
pub fn find(document: &Document, source: &SpecSource) -> Result<Option<Assignment>, AuthorError> {
    let (entries, rules) = (document.options.entries(), document.rules.as_str());
    let tables = entries.iter().map(|entry| (entry.name, entry.has_table));
    let mut tables = [(IO, document.io.is_some())].into_iter().chain(tables);
    let names = tables.clone().map(|(name, _)| name);
    if !names.clone().any(|name| name == rules) {
        return Err(source.point(unknown("rules", rules, names), "rules"));
    }
    if let Some((other, _)) = tables.find(|&(name, has_table)| has_table && name != rules) {
        let message = format!("`[{other}]` holds options of other rules than `{rules}`");
        return Err(source.error(other, message, "remove the table, or change `rules`"));
    }
    let Some(entry) = entries.iter().find(|entry| entry.name == rules) else { return Ok(None) };
    let assignment = (entry.build)().map_err(|error| source.point(error, rules))?;
    if !document.mistakes.is_empty() {
        let help = "remove the table: these rules know their mistakes already";
        return Err(source.error(
            "mistakes.0",
            "only `rules = \"io\"` takes wrong solutions",
            help,
        ));
    }
    if document.reference.is_some() {
        let help = "remove it: these rules have a reference built in";
        return Err(source.error("reference", "only `rules = \"io\"` takes a reference", help));
    }
    Ok(Some(assignment))
}

pub fn inputs(assignment: &Assignment, cases: &[Case]) -> Inputs {
    Inputs {
        source: Arc::new(cases.to_vec()),
        oracle: Arc::new(assignment.engine.clone()),
        generator: assignment.generator.clone().map(|generator| Arc::new(generator) as _),
        kinds: kinds(assignment),
        shrinker: assignment.shrinker.clone(),
    }
}

fn kinds(assignment: &Assignment) -> Vec<&'static str> {
    assignment.generator.iter().flat_map(|generator| generator.kinds()).collect()
}

fn generate(generator: &dyn InputGenerator, draw: &Draw) -> Option<Case> {
    Some(Case::new("found", generator.generate(draw.kind?, draw.size, &mut draw.rng.clone())?))
}

impl CaseReader for Assignment {
    fn fixtures(&self, pattern: &str, dir: &SpecDir) -> Result<Vec<String>, AuthorError> {
        dir.glob(pattern)
    }

    fn read(
        &self,
        table: &CaseTable,
        path: Option<&str>,
        dir: &mut SpecDir,
    ) -> Result<Case, AuthorError> {
        if (CaseTable { name: None, from: None, input: None, hidden: false, ..table.clone() })
            != CaseTable::default()
        {
            return Err(AuthorError::new("these rules work out the answer from the input alone")
                .help("keep only `name`, `hidden`, and `from` or `input`"));
        }
        let clean = |saved: &[u8]| self.engine.clean_input(saved);
        let input = match path {
            Some(path) => clean(&dir.read(path)?).map_err(|e| e.in_file(dir.display(path))),
            // The error's own position is within the string, not the spec.
            None => clean(table.input.as_deref().unwrap_or_default().as_bytes())
                .map_err(|e| AuthorError::new(format!("in this input, {e}"))),
        };
        Ok(Case::new("", input?))
    }

    fn input_kind(&self, wanted: Option<&str>) -> Result<Option<&'static str>, AuthorError> {
        let kinds = kinds(self);
        match (kinds.iter().find(|kind| wanted.is_none_or(|name| name == **kind)), wanted) {
            (Some(kind), _) => Ok(Some(kind)),
            (None, Some(name)) => Err(unknown("kind", name, kinds)),
            (None, None) => {
                Err(AuthorError::new("these rules generate no cases").help("remove `generate`"))
            }
        }
    }

    fn generated(&self, draw: &Draw) -> Result<Case, AuthorError> {
        self.generator.as_deref().and_then(|generator| generate(generator, draw)).ok_or_else(|| {
            let kind = draw.kind.unwrap_or_default();
            AuthorError::new(format!("the rules' options leave no room for the kind `{kind}`"))
                .help("loosen the options, or choose another kind")
        })
    }
}

impl CaseSource for Vec<Case> {
    fn cases(&self, _: &Runner) -> Result<Vec<Case>, StaffProgramError> {
        Ok(self.clone())
    }
}

impl Oracle for Arc<dyn Engine> {
    fn case(&self, _: &Runner, name: &str, saved: &[u8]) -> Result<Case, Error> {
        Ok(Case::new(name, self.clean_input(saved).map_err(|error| error.in_file(name))?))
    }

    fn solve(&self, _: &Runner, name: &str, saved: &[u8]) -> Result<Expected, Error> {
        let output = self.as_ref().solve(saved).map_err(|error| error.in_file(name))?;
        Ok(Expected { output: Some(output.into()), ..Expected::default() })
    }
}

impl Generator for Arc<dyn InputGenerator> {
    fn generate(&self, _: &Runner, draws: &[Draw]) -> Result<Vec<Option<Case>>, StaffProgramError> {
        Ok(draws.iter().map(|draw| generate(self.as_ref(), draw)).collect())
    }
}
