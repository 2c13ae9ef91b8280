//! Gathering the cases that the criteria name, each of them once.

use std::collections::HashMap;

use super::document::{CriterionTable, Generate};
use super::forms::TextOrTable;
use super::home::Home;
use super::io::tables::CaseTable;
use super::io::{Setup, is_companion};
use super::names::{self, Naming};
use super::written::{SpecSource, unknown};
use crate::digest::Digest;
use crate::graders::source;
use crate::model::{AuthorError, Case};
use crate::rng::SeededRng;
use crate::rules::Rules;

const MAX_CASES: usize = 10_000;
const DEFAULT_SIZE: u32 = 30;

/// Where a case comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A fixture, by its path as the spec gives it.
    File(String),
    /// A table in the spec, by its key, such as `criteria.0.cases.2`.
    Inline(String),
    Generated {
        name: String,
    },
    /// The spec's generator has yet to be run for its input.
    Drawn(Draw),
    Own {
        name: String,
    },
}

impl Source {
    pub fn draw(&self) -> Option<Draw> {
        if let Source::Drawn(draw) = self { Some(*draw) } else { None }
    }
}

/// The arguments of an instructor's generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Draw {
    pub seed: usize,
    pub size: usize,
}

impl Draw {
    /// The seed fits a signed 32-bit number, which every language can read.
    pub fn new(rng: &mut SeededRng, size: usize) -> Draw {
        Draw { seed: rng.below(1 << 31), size }
    }
}

pub struct Gathering<'a> {
    written: &'a SpecSource,
    home: &'a mut Home,
    rules: &'a dyn Rules,
    io: Option<&'a Setup>,
    seed: Option<String>,
    cases: Vec<(Case, Source, Naming)>,
    /// By its source and whatever else sets it apart: one fixture with other settings is another case.
    index: HashMap<(Source, String), usize>,
}

impl<'a> Gathering<'a> {
    pub fn new(
        written: &'a SpecSource,
        home: &'a mut Home,
        rules: &'a dyn Rules,
        io: Option<&'a Setup>,
        seed: Option<String>,
    ) -> Gathering<'a> {
        Gathering { written, home, rules, io, seed, cases: Vec::new(), index: HashMap::new() }
    }

    /// The indexes of the cases of the criterion that is written at `at`.
    pub fn of(&mut self, table: &CriterionTable, at: &str) -> Result<Vec<usize>, AuthorError> {
        let (written, mut indexes) = (self.written, Vec::new());
        for (number, entry) in table.cases.iter().flat_map(|cases| cases.items()).enumerate() {
            let at = format!("{at}.cases.{number}");
            let found = match entry {
                TextOrTable::Text(pattern) => match pattern.strip_prefix('@') {
                    Some(name) => self.called(name, table.hidden),
                    None => self.fixtures(pattern, &CaseTable::default(), table.hidden),
                },
                TextOrTable::Table(case) => match &case.from {
                    Some(pattern) => self.fixtures(pattern, case, table.hidden || case.hidden),
                    None => self.inline(
                        case,
                        &names::of_inline(&table.name, number),
                        &at,
                        table.hidden || case.hidden,
                    ),
                },
            };
            indexes.extend(found.map_err(|e| written.point(e, &at))?);
        }
        if let Some(generate) = &table.generate {
            let found = self.generated(generate, table.hidden || generate.hidden);
            indexes.extend(found.map_err(|e| written.point(e, &format!("{at}.generate")))?);
        }
        if table.source.is_some() {
            let found = self.own(source::case(&table.name), table.hidden);
            indexes.push(found.map_err(|e| written.point(e, &format!("{at}.name")))?);
        }
        indexes.sort_unstable();
        indexes.dedup();
        Ok(indexes)
    }

    /// The cases, each with a name of its own.
    pub fn finish(mut self) -> (Vec<Case>, Vec<Source>) {
        names::make_unique(
            self.cases.iter_mut().map(|(case, _, naming)| (&mut case.name, &*naming)).collect(),
        );
        self.cases.into_iter().map(|(case, source, _)| (case, source)).unzip()
    }

    /// Cases of the rules' own, or one that an earlier table named.
    fn called(&mut self, name: &str, hidden: bool) -> Result<Vec<usize>, AuthorError> {
        let all = self.rules.own_cases();
        if all.iter().any(|case| case.own == Some(name)) {
            let named = all.into_iter().filter(|case| case.own == Some(name));
            return named.map(|case| self.own(case, hidden)).collect();
        }
        let is_named = |(case, _, naming): &&(Case, Source, Naming)| {
            *naming == Naming::Fixed && case.own.is_none()
        };
        if let Some(index) =
            self.cases.iter().position(|entry| is_named(&entry) && entry.0.name == name)
        {
            self.cases[index].0.hidden &= hidden;
            return Ok(vec![index]);
        }
        let mut known: Vec<&str> = all.iter().filter_map(|case| case.own).collect();
        known.dedup();
        known.extend(self.cases.iter().filter(is_named).map(|(case, ..)| case.name.as_str()));
        Err(unknown("case", name, known))
    }

    fn own(&mut self, case: Case, hidden: bool) -> Result<usize, AuthorError> {
        let key =
            (Source::Own { name: case.name.clone() }, case.own.unwrap_or_default().to_owned());
        self.add(key, Naming::Fixed, hidden, |_| Ok(case))
    }

    fn fixtures(
        &mut self,
        pattern: &str,
        table: &CaseTable,
        hidden: bool,
    ) -> Result<Vec<usize>, AuthorError> {
        let mut paths = self.home.glob(pattern)?;
        paths.retain(|path| self.io.is_none() || !is_companion(path));
        if paths.is_empty() {
            return Err(AuthorError::new(format!("`{pattern}` matches no input file")).help(
                format!(
                    "paths are relative to the spec, so this looks for {}",
                    self.home.display(pattern)
                ),
            ));
        }
        if table.input.is_some() {
            return Err(AuthorError::new("`from` and `input` both give the input")
                .help("remove one of them"));
        }
        let settings = Digest::default()
            .add_json(&CaseTable { from: None, hidden: false, ..table.clone() })
            .hex();
        let mut add = |path: &String| {
            let naming =
                if table.name.is_some() { Naming::Fixed } else { Naming::AfterFile(path.clone()) };
            self.add((Source::File(path.clone()), settings.clone()), naming, hidden, |this| {
                this.case(table, Some(path), &names::of_file(path, 0))
            })
        };
        paths.iter().map(&mut add).collect()
    }

    fn inline(
        &mut self,
        table: &CaseTable,
        unnamed: &str,
        at: &str,
        hidden: bool,
    ) -> Result<Vec<usize>, AuthorError> {
        let naming = if table.name.is_some() { Naming::Fixed } else { Naming::Free };
        let key = (Source::Inline(at.to_owned()), String::new());
        Ok(vec![self.add(key, naming, hidden, |this| this.case(table, None, unnamed))?])
    }

    fn case(
        &mut self,
        table: &CaseTable,
        path: Option<&str>,
        unnamed: &str,
    ) -> Result<Case, AuthorError> {
        let name = table.name.as_deref().unwrap_or(unnamed).to_owned();
        if let Some(io) = self.io {
            return Ok(Case { name, ..io.case(table, path, self.home)? });
        }
        if (CaseTable { name: None, from: None, input: None, hidden: false, ..table.clone() })
            != CaseTable::default()
        {
            return Err(AuthorError::new("these rules work out the answer from the input alone")
                .help("keep only `name`, `hidden`, and `from` or `input`"));
        }
        let input = match path {
            Some(path) => self
                .rules
                .clean_input(&self.home.read(path)?)
                .map_err(|e| e.in_file(self.home.display(path))),
            // The error's own place would be within the string, not the spec.
            None => self
                .rules
                .clean_input(table.input.as_deref().unwrap_or_default().as_bytes())
                .map_err(|e| AuthorError::new(format!("in this input, {e}"))),
        };
        Ok(Case::new(name, input?))
    }

    fn generated(&mut self, generate: &Generate, hidden: bool) -> Result<Vec<usize>, AuthorError> {
        let kind = self.kind(generate)?;
        let seed = self.seed.clone().ok_or_else(|| {
            AuthorError::new("generated cases need a seed")
                .help("add `seed = \"...\"` at the top of the spec, with a long random text")
        })?;
        let size = generate.size.unwrap_or(DEFAULT_SIZE) as usize;
        if !(1..=100).contains(&size) || !(1..=MAX_CASES).contains(&(generate.count as usize)) {
            return Err(AuthorError::new("the size or the count is out of range")
                .help(format!("`size` runs from 1 to 100, and `count` from 1 to {MAX_CASES}")));
        }
        let prefix = if hidden { "hidden" } else { "generated" };
        let infix = kind.map(|kind| format!("-{kind}")).unwrap_or_default();
        let mut add = |number| {
            // The name is part of the seed, so neither may change once released.
            let name = format!("{prefix}{infix}-{size}-{number}");
            let mut rng = SeededRng::new(&[&seed, &name]);
            let Some(kind) = kind else {
                let key = (Source::Drawn(Draw::new(&mut rng, size)), name.clone());
                let blank = self.io.map(|io| io.blank.clone()).unwrap_or_default();
                return self.add(key, Naming::Fixed, hidden, |_| Ok(Case { name, ..blank }));
            };
            self.add(
                (Source::Generated { name: name.clone() }, String::new()),
                Naming::Fixed,
                hidden,
                |this| {
                    this.rules
                        .generate(kind, size, &mut rng)
                        .map(|input| Case::new(name, input))
                        .ok_or_else(|| {
                            AuthorError::new(format!(
                                "the rules' options leave no room for the kind `{kind}`"
                            ))
                            .help("loosen the options, or choose another kind")
                        })
                },
            )
        };
        (1..=generate.count).map(&mut add).collect()
    }

    /// `None` for an instructor's generator, which has no kinds.
    fn kind(&self, generate: &Generate) -> Result<Option<&'static str>, AuthorError> {
        let kinds = self.rules.kinds();
        match (&generate.kind, self.io) {
            (Some(kind), _) => kinds
                .iter()
                .find(|known| *known == kind)
                .map(|known| Some(*known))
                .ok_or_else(|| unknown("kind", kind, kinds.clone())),
            (None, Some(io)) if io.generator.is_some() => Ok(None),
            (None, Some(_)) => Err(AuthorError::new("generated cases need a generator")
                .help("name a program with `generator` in `[io]`")),
            (None, None) if kinds.is_empty() => {
                Err(AuthorError::new("these rules generate no cases").help("remove `generate`"))
            }
            (None, None) => Ok(kinds.first().copied()),
        }
    }

    /// A case stays hidden only while every criterion that uses it hides it.
    fn add(
        &mut self,
        key: (Source, String),
        naming: Naming,
        hidden: bool,
        make: impl FnOnce(&mut Self) -> Result<Case, AuthorError>,
    ) -> Result<usize, AuthorError> {
        if let Some(&index) = self.index.get(&key) {
            self.cases[index].0.hidden &= hidden;
            return Ok(index);
        }
        if self.cases.len() == MAX_CASES {
            return Err(AuthorError::new(format!("the spec has more than {MAX_CASES} cases"))
                .help("use fewer"));
        }
        let case = Case { hidden, ..make(self)? };
        let is_taken = || {
            self.cases
                .iter()
                .any(|(other, _, naming)| *naming == Naming::Fixed && other.name == case.name)
        };
        if naming == Naming::Fixed && (case.name.trim().is_empty() || is_taken()) {
            return Err(AuthorError::new(format!(
                "the name `{}` is empty, or another case has it",
                case.name
            ))
            .help("give each case a name of its own; to use a case again, write \"@NAME\""));
        }
        self.cases.push((case, key.0.clone(), naming));
        self.index.insert(key, self.cases.len() - 1);
        Ok(self.cases.len() - 1)
    }
}
