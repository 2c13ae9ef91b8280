//! Gathering the cases that the criteria name, each of them once.

use std::collections::{BTreeMap, HashMap};

use super::document::{CriterionTable, Generate};
use super::home::Home;
use super::written::{Written, unknown};
use crate::dice::Dice;
use crate::model::{AuthorError, Case};
use crate::rules::Rules;

const MOST_CASES: usize = 10_000;
const DEFAULT_SIZE: u32 = 30;

/// Where a case comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A fixture, by its path as the spec gives it.
    File(String),
    Generated {
        name: String,
    },
    Own {
        name: String,
    },
}

pub struct Gathering<'a> {
    pub written: &'a Written,
    pub home: &'a mut Home,
    pub rules: &'a dyn Rules,
    pub seed: Option<String>,
    cases: Vec<(Case, Source)>,
    index: HashMap<Source, usize>,
}

impl<'a> Gathering<'a> {
    pub fn new(
        written: &'a Written,
        home: &'a mut Home,
        rules: &'a dyn Rules,
        seed: Option<String>,
    ) -> Gathering<'a> {
        Gathering { written, home, rules, seed, cases: Vec::new(), index: HashMap::new() }
    }

    /// The indexes of the cases of the criterion that is written at `at`.
    pub fn of(&mut self, table: &CriterionTable, at: &str) -> Result<Vec<usize>, AuthorError> {
        let mut indexes = Vec::new();
        for (number, pattern) in table.cases.iter().flat_map(|cases| cases.items()).enumerate() {
            let found = match pattern.strip_prefix('@') {
                Some(own) => self.own(own, table.hidden),
                None => self.fixtures(pattern, table.hidden),
            };
            indexes
                .extend(found.map_err(|e| self.written.point(e, &format!("{at}.cases.{number}")))?);
        }
        if let Some(generate) = &table.generate {
            let found = self.generated(generate, table.hidden || generate.hidden);
            indexes.extend(found.map_err(|e| self.written.point(e, &format!("{at}.generate")))?);
        }
        indexes.sort_unstable();
        indexes.dedup();
        Ok(indexes)
    }

    /// The cases, each with a name of its own.
    pub fn finish(mut self) -> (Vec<Case>, Vec<Source>) {
        // Fixtures that share a name are told apart by as many folders as that takes.
        for folders in 1.. {
            let mut uses: BTreeMap<String, usize> = BTreeMap::new();
            for (case, _) in &self.cases {
                *uses.entry(case.name.clone()).or_default() += 1;
            }
            let mut renamed = false;
            for (case, source) in &mut self.cases {
                if let (Source::File(path), Some(2..)) = (source, uses.get(&case.name)) {
                    let longer = case_name(path, folders);
                    renamed |= longer != case.name;
                    case.name = longer;
                }
            }
            if !renamed {
                break;
            }
        }
        self.cases.into_iter().unzip()
    }

    fn own(&mut self, name: &str, hidden: bool) -> Result<Vec<usize>, AuthorError> {
        let all = self.rules.own_cases();
        let mut known: Vec<&str> = all.iter().filter_map(|case| case.own).collect();
        known.dedup();
        if !known.contains(&name) {
            return Err(unknown("case of the rules", name, known));
        }
        let named = all.into_iter().filter(|case| case.own == Some(name));
        named
            .map(|case| self.add(Source::Own { name: case.name.clone() }, hidden, |_| Ok(case)))
            .collect()
    }

    fn fixtures(&mut self, pattern: &str, hidden: bool) -> Result<Vec<usize>, AuthorError> {
        let paths = self.home.glob(pattern)?;
        if paths.is_empty() {
            return Err(AuthorError::new(format!("`{pattern}` matches no file")).help(format!(
                "paths are relative to the spec, so this looks for {}",
                self.home.display(pattern)
            )));
        }
        let load = |this: &mut Self, path: &str| {
            let saved = this.home.read(path)?;
            let input =
                this.rules.clean_input(&saved).map_err(|e| e.in_file(this.home.display(path)))?;
            Ok(Case::new(case_name(path, 0), input))
        };
        paths
            .iter()
            .map(|path| self.add(Source::File(path.clone()), hidden, |this| load(this, path)))
            .collect()
    }

    fn generated(&mut self, generate: &Generate, hidden: bool) -> Result<Vec<usize>, AuthorError> {
        let seed = self.seed.clone().ok_or_else(|| {
            AuthorError::new("generated cases need a seed")
                .help("add `seed = \"...\"` at the top of the spec, with a long random text")
        })?;
        let kinds = self.rules.kinds();
        let kind = match (&generate.kind, kinds.first()) {
            (Some(kind), _) if kinds.contains(&kind.as_str()) => kind.as_str(),
            (Some(kind), _) => return Err(unknown("kind", kind, kinds)),
            (None, Some(first)) => first,
            (None, None) => {
                return Err(
                    AuthorError::new("these rules generate no cases").help("remove `generate`")
                );
            }
        };
        let size = generate.size.unwrap_or(DEFAULT_SIZE);
        if !(1..=100).contains(&size) || !(1..=MOST_CASES).contains(&(generate.count as usize)) {
            return Err(AuthorError::new("the size or the count is out of range")
                .help(format!("`size` runs from 1 to 100, and `count` from 1 to {MOST_CASES}")));
        }
        let draw = |this: &mut Self, name: &str| {
            // The name is part of the seed, so neither may change once released.
            let input = this.rules.generate(kind, size as usize, &mut Dice::new(&[&seed, name]));
            input.map(|input| Case::new(name, input)).ok_or_else(|| {
                AuthorError::new(format!("the rules' options leave no room for the kind `{kind}`"))
                    .help("loosen the options, or choose another kind")
            })
        };
        let prefix = if hidden { "hidden" } else { "generated" };
        (1..=generate.count)
            .map(|number| format!("{prefix}-{kind}-{size}-{number}"))
            .map(|name| {
                self.add(Source::Generated { name: name.clone() }, hidden, |this| draw(this, &name))
            })
            .collect()
    }

    /// A case stays hidden only while every criterion that uses it hides it.
    fn add(
        &mut self,
        source: Source,
        hidden: bool,
        make: impl FnOnce(&mut Self) -> Result<Case, AuthorError>,
    ) -> Result<usize, AuthorError> {
        if let Some(&index) = self.index.get(&source) {
            self.cases[index].0.hidden &= hidden;
            return Ok(index);
        }
        if self.cases.len() == MOST_CASES {
            return Err(AuthorError::new(format!("the spec has more than {MOST_CASES} cases"))
                .help("use fewer"));
        }
        let case = Case { hidden, ..make(self)? };
        self.index.insert(source.clone(), self.cases.len());
        self.cases.push((case, source));
        Ok(self.cases.len() - 1)
    }
}

/// The file's stem after so many of its folders; the whole path when it has too few.
fn case_name(path: &str, folders: usize) -> String {
    let parts: Vec<&str> = path.split('/').collect();
    let Some(first) = parts.len().checked_sub(folders + 1) else { return path.to_owned() };
    let name = parts[first..].join("/");
    match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') && !stem.is_empty() => stem.to_owned(),
        _ => name,
    }
}
