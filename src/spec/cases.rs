//! Collecting the cases that the criteria name, each of them once.

use std::collections::{BTreeMap, HashMap};

use super::dir::SpecDir;
use super::document::{CriterionTable, Document, Generate, LimitsTable, Seed};
use super::forms::TextOrTable;
use super::io::tables::CaseTable;
use super::kind::{CaseReader, CollectedCases};
use super::names::{self, Naming};
use super::source::{SpecSource, unknown};
use crate::digest::Digest;
use crate::graders::Draw;
use crate::model::{AuthorError, Case};
use crate::rng::SeededRng;

const MAX_CASES: usize = 10_000;
const DEFAULT_SIZE: u32 = 30;

/// What identifies a case, so that several criteria can share it.
#[derive(PartialEq, Eq, Hash)]
enum Origin {
    /// One fixture with other settings or limits is another case.
    File {
        path: String,
        settings: String,
    },
    /// A table in the spec, by its key, such as `criteria.0.cases.2`.
    Inline(String),
    Generated(String),
    BuiltIn(String, Option<&'static str>),
}

struct CaseCollector<'a> {
    source: &'a SpecSource,
    dir: &'a mut SpecDir,
    reader: &'a dyn CaseReader,
    built_in: &'a [Case],
    seed: Option<String>,
    cases: Vec<(Case, Naming)>,
    draws: BTreeMap<usize, Draw>,
    tables: BTreeMap<usize, String>,
    index: HashMap<Origin, usize>,
}

pub fn collect(
    document: &Document,
    source: &SpecSource,
    dir: &mut SpecDir,
    reader: &dyn CaseReader,
    built_in: &[Case],
) -> Result<CollectedCases, AuthorError> {
    let (seed, (cases, draws, tables, index)) =
        (document.seed.as_ref().map(Seed::text), Default::default());
    let mut collector =
        CaseCollector { source, dir, reader, built_in, seed, cases, draws, tables, index };
    let tables = document.criteria.iter().enumerate();
    let by_criterion = tables.map(|(n, table)| collector.of(table, &format!("criteria.{n}")));
    let by_criterion: Vec<Vec<usize>> = by_criterion.collect::<Result<_, _>>()?;
    let unpaid = by_criterion.iter().enumerate().filter(|(number, _)| {
        document.criteria[*number].kind().is_some_and(|(_, kind)| !kind.has_points())
    });
    let shares =
        unpaid.map(|(number, own)| (number, own.iter().map(|at| (*at, 0)).collect())).collect();
    let CaseCollector { mut cases, draws, tables, .. } = collector;
    names::make_unique(cases.iter_mut().map(|(case, naming)| (&mut case.name, &*naming)).collect());
    let cases = cases.into_iter().map(|(case, _)| case).collect();
    Ok(CollectedCases { cases, draws, tables, by_criterion, shares })
}

impl CaseCollector<'_> {
    /// The indexes of the cases of the criterion that is written at `at`.
    fn of(&mut self, table: &CriterionTable, at: &str) -> Result<Vec<usize>, AuthorError> {
        let (source, mut indexes) = (self.source, Vec::new());
        for (number, entry) in table.cases.iter().flat_map(|cases| cases.items()).enumerate() {
            let at = format!("{at}.cases.{number}");
            let found = match entry {
                TextOrTable::Text(pattern) => match pattern.strip_prefix('@') {
                    Some(name) => self.named(name, table.hidden),
                    None => {
                        self.fixtures(pattern, &CaseTable::default(), table.hidden, &table.limits)
                    }
                },
                TextOrTable::Table(case) => match &case.from {
                    Some(pattern) => {
                        self.fixtures(pattern, case, table.hidden || case.hidden, &table.limits)
                    }
                    None => self.inline(
                        case,
                        &names::of_inline(&table.name, number),
                        &at,
                        table.hidden || case.hidden,
                    ),
                },
            };
            for index in found.map_err(|e| source.point(e, &at))? {
                self.tables.entry(index).or_insert_with(|| at.clone());
                indexes.push(index);
            }
        }
        if let Some(generate) = &table.generate {
            let found = self.generated(generate, table.hidden || generate.hidden);
            indexes.extend(found.map_err(|e| source.point(e, &format!("{at}.generate")))?);
        }
        for case in table.kind().iter().flat_map(|(_, kind)| kind.cases(&table.name)) {
            let found = self.add_built_in(case, table.hidden);
            indexes.push(found.map_err(|e| source.point(e, &format!("{at}.name")))?);
        }
        indexes.sort_unstable();
        indexes.dedup();
        Ok(indexes)
    }

    /// Built-in cases, or one that an earlier table named.
    fn named(&mut self, name: &str, hidden: bool) -> Result<Vec<usize>, AuthorError> {
        let all = self.built_in;
        if all.iter().any(|case| case.built_in() == Some(name)) {
            let named = all.iter().filter(|case| case.built_in() == Some(name)).cloned();
            return named.map(|case| self.add_built_in(case, hidden)).collect();
        }
        let is_named = |(case, naming): &&(Case, Naming)| {
            *naming == Naming::Fixed && case.built_in().is_none()
        };
        if let Some(index) =
            self.cases.iter().position(|entry| is_named(&entry) && entry.0.name == name)
        {
            self.cases[index].0.hidden &= hidden;
            return Ok(vec![index]);
        }
        let mut known: Vec<&str> = all.iter().filter_map(|case| case.built_in()).collect();
        known.dedup();
        known.extend(self.cases.iter().filter(is_named).map(|(case, ..)| case.name.as_str()));
        Err(unknown("case", name, known))
    }

    fn add_built_in(&mut self, case: Case, hidden: bool) -> Result<usize, AuthorError> {
        let key = Origin::BuiltIn(case.name.clone(), case.built_in());
        self.add(key, Naming::Fixed, hidden, |_| Ok(case))
    }

    fn fixtures(
        &mut self,
        pattern: &str,
        table: &CaseTable,
        hidden: bool,
        limits: &Option<LimitsTable>,
    ) -> Result<Vec<usize>, AuthorError> {
        let paths = self.reader.fixtures(pattern, self.dir)?;
        if paths.is_empty() {
            return Err(AuthorError::new(format!("`{pattern}` matches no input file")).help(
                format!(
                    "paths are relative to the spec, so this looks for {}",
                    self.dir.display(pattern)
                ),
            ));
        }
        if table.input.is_some() {
            return Err(AuthorError::new("`from` and `input` both give the input")
                .help("remove one of them"));
        }
        let settings = Digest::default()
            .add_json(&CaseTable { from: None, hidden: false, ..table.clone() })
            .add_json(limits)
            .hex();
        let mut add = |path: &String| {
            let naming =
                if table.name.is_some() { Naming::Fixed } else { Naming::AfterFile(path.clone()) };
            let key = Origin::File { path: path.clone(), settings: settings.clone() };
            self.add(key, naming, hidden, |this| {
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
        let key = Origin::Inline(at.to_owned());
        Ok(vec![self.add(key, naming, hidden, |this| this.case(table, None, unnamed))?])
    }

    fn case(
        &mut self,
        table: &CaseTable,
        path: Option<&str>,
        unnamed: &str,
    ) -> Result<Case, AuthorError> {
        let name = table.name.as_deref().unwrap_or(unnamed).to_owned();
        Ok(Case { name, ..self.reader.read(table, path, self.dir)? })
    }

    fn generated(&mut self, generate: &Generate, hidden: bool) -> Result<Vec<usize>, AuthorError> {
        let kind = self.reader.input_kind(generate.kind.as_deref())?;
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
            let draw = Draw { kind, size, rng: SeededRng::new(&[&seed, &name]) };
            let index =
                self.add(Origin::Generated(name.clone()), Naming::Fixed, hidden, |this| {
                    Ok(Case { name, ..this.reader.generated(&draw)? })
                })?;
            self.draws.insert(index, draw);
            Ok(index)
        };
        (1..=generate.count).map(&mut add).collect()
    }

    /// A case stays hidden only while every criterion that uses it hides it.
    fn add(
        &mut self,
        key: Origin,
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
                .any(|(other, naming)| *naming == Naming::Fixed && other.name == case.name)
        };
        if naming == Naming::Fixed && (case.name.trim().is_empty() || is_taken()) {
            return Err(AuthorError::new(format!(
                "the name `{}` is empty, or another case has it",
                case.name
            ))
            .help("give each case a name of its own; to use a case again, write \"@NAME\""));
        }
        self.cases.push((case, naming));
        self.index.insert(key, self.cases.len() - 1);
        Ok(self.cases.len() - 1)
    }
}
