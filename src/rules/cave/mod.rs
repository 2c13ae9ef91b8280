//! The cave explorer assignment. `engine` is the reference; the rest judges and explains.

mod answer;
mod calls;
mod diagnose;
mod draw;
mod engine;
mod fixture;
mod generate;
mod imitate;
mod judge;
mod known;
mod mistakes;
mod output;
mod path;
mod searches;
mod simplify;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Diagnosis, Judgement, KnownMistake, Rules, Work};
use crate::model::{AuthorError, Bytes, Case, Contract, Evidence, Run, Task};
use crate::rng::SeededRng;
use fixture::Fixture;
use known::Known;
use mistakes::Way;

const LARGEST_SIDE: usize = 2000;
const READABLE_SIDE: usize = 12;
const MAX_REMEMBERED: usize = 2000;

/// The options of the cave rules.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "CaveOptions")]
pub struct Options {
    /// Every cave is one unbranched corridor. With `false`, caves may have branches, loops and rooms.
    pub corridor: bool,
    /// Only a shortest path is right.
    pub shortest: bool,
    /// The most rows, and the most columns, of a case.
    pub max_side: usize,
    /// The most cells that can be reached from the start of a case.
    pub max_reachable: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { corridor: true, shortest: false, max_side: 60, max_reachable: 900 }
    }
}

pub fn rules(options: Options) -> Result<Box<dyn Rules>, AuthorError> {
    if !(6..=LARGEST_SIDE).contains(&options.max_side) || options.max_reachable < 8 {
        return Err(AuthorError::new("these limits on a cave's size are out of range").help(
            format!("`max_side` runs from 6 to {LARGEST_SIDE}, and `max_reachable` from 8"),
        ));
    }
    Ok(Box::new(CaveRules { options, remembered: Mutex::default() }))
}

struct CaveRules {
    options: Options,
    /// Every check of every student asks about the same few caves.
    remembered: Mutex<HashMap<Bytes, Arc<Known>>>,
}

impl CaveRules {
    fn known(&self, case: &Case) -> Option<Arc<Known>> {
        let mut remembered = self.remembered.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = remembered.get(&case.input) {
            return Some(Arc::clone(known));
        }
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        let known = Arc::new(Known::read(&case.input, self.options.shortest)?);
        remembered.insert(case.input.clone(), Arc::clone(&known));
        Some(known)
    }
}

fn cave(input: &str) -> Option<engine::Cave> {
    Some(Fixture::read(input.as_bytes()).ok()?.cave)
}

impl Rules for CaveRules {
    fn checks(&self) -> &'static [&'static str] {
        judge::CHECKS
    }

    fn applies(&self, check: &str, case: &Case, contract: Contract) -> bool {
        judge::applies(self, check, case, contract)
    }

    fn passing(&self, check: &str) -> Option<&'static str> {
        (check == judge::FINDS_POOL).then_some("you find the pool")
    }

    fn class_name(&self) -> Option<&'static str> {
        Some(calls::CLASS)
    }

    fn own_cases(&self) -> Vec<Case> {
        calls::own_cases()
    }

    fn clean_input(&self, saved: &[u8]) -> Result<Bytes, AuthorError> {
        Ok(Fixture::read(saved)?.obeying(&self.options)?.to_file().into())
    }

    fn solve(&self, saved: &[u8]) -> Result<String, AuthorError> {
        Ok(imitate::printed(&Fixture::read(saved)?.cave))
    }

    fn task(&self, case: &Case, contract: Contract) -> Task {
        calls::task(case, contract)
    }

    fn judge(&self, work: &Work<'_>) -> Vec<Judgement> {
        judge::judge(self, work)
    }

    fn diagnose(&self, work: &Work<'_>, judgements: &[Judgement]) -> Vec<Diagnosis> {
        diagnose::diagnose(self, work, judgements)
    }

    fn known_mistakes(&self, contract: Contract) -> Vec<KnownMistake> {
        let known =
            |way: Way| KnownMistake { code: way.mistake().wording().code, variant: way.variant() };
        Way::all(&self.options, contract).into_iter().map(known).collect()
    }

    fn imitate(&self, mistake: Option<usize>, case: &Case, contract: Contract) -> Run {
        let way = mistake.and_then(|index| Way::all(&self.options, contract).get(index).copied());
        imitate::imitate(way, case, contract).unwrap_or_default()
    }

    fn kinds(&self) -> Vec<&'static str> {
        generate::kinds(&self.options)
    }

    fn generate(&self, kind: &str, size: usize, rng: &mut SeededRng) -> Option<String> {
        Some(generate::generate(&self.options, kind, size, rng)?.to_file())
    }

    fn simplify(&self, input: &str) -> Vec<String> {
        cave(input).iter().flat_map(simplify::simpler).map(|cave| cave.to_file()).collect()
    }

    fn bulk(&self, input: &str) -> usize {
        cave(input).map_or(0, |cave| simplify::bulk(&cave))
    }

    fn is_hard_to_read(&self, input: &str) -> bool {
        cave(input).is_some_and(|cave| cave.rock.height().max(cave.rock.width()) > READABLE_SIDE)
    }

    fn draw(&self, case: &Case) -> Evidence {
        let titled = |known: Arc<Known>| crate::model::Picture {
            title: "The cave".to_owned(),
            ..draw::cave(&known)
        };
        Evidence::pictures(self.known(case).map(titled))
    }
}
