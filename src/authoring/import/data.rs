//! A package's tests, in their groups, each with the way that its output is validated.

use super::package::Package;
use crate::authoring::yaml::{YamlFile, cannot_import};
use crate::model::{Amount, AuthorError, Matching, Mode};

const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    /// The path without its `.in`.
    pub stem: String,
    pub args: Vec<String>,
    pub matching: Matching,
}

/// A folder beneath `data/`.
pub struct Group {
    /// Such as `secret/large`.
    pub name: String,
    /// Its own settings first, if it has any, then its ancestors'.
    chain: Vec<YamlFile>,
    pub own: Option<YamlFile>,
    pub tests: Vec<Test>,
    pub groups: Vec<Group>,
}

impl Group {
    /// `data/`, with only the samples and the secret tests.
    pub fn root(package: &Package, has_checker: bool) -> Result<Group, AuthorError> {
        Group::read(package, "", Vec::new(), has_checker)
    }

    fn read(
        package: &Package,
        name: &str,
        mut chain: Vec<YamlFile>,
        has_checker: bool,
    ) -> Result<Group, AuthorError> {
        let folder = if name.is_empty() { "data/".to_owned() } else { format!("data/{name}/") };
        if name.matches('/').count() > MAX_DEPTH {
            return Err(cannot_import(
                format_args!("groups nested more than {MAX_DEPTH} deep"),
                &folder,
            ));
        }
        let own = package
            .settings(&format!("{folder}test_group.yaml"))?
            .or(package.settings(&format!("{folder}testdata.yaml"))?);
        chain.splice(0..0, own.clone());
        let mut group =
            Group { name: name.to_owned(), chain, own, tests: Vec::new(), groups: Vec::new() };
        for (entry, files) in package.programs(&folder) {
            let is_folder = !files.contains_key(&entry);
            if is_folder
                && !entry.ends_with(".files")
                && (!name.is_empty() || ["sample", "secret"].contains(&entry.as_str()))
            {
                let inner = format!("{name}/{entry}");
                let inner = Group::read(
                    package,
                    inner.trim_start_matches('/'),
                    group.chain.clone(),
                    has_checker,
                )?;
                group.groups.extend(Some(inner).filter(|inner| !inner.all_tests().is_empty()));
            } else if let Some(stem) =
                entry.strip_suffix(".in").filter(|_| !is_folder && !name.is_empty())
            {
                group.tests.push(group.test(package, format!("{folder}{stem}"), has_checker)?);
            }
        }
        Ok(group)
    }

    fn test(
        &self,
        package: &Package,
        stem: String,
        has_checker: bool,
    ) -> Result<Test, AuthorError> {
        if !package.files.contains_key(&format!("{stem}.ans")) && !package.is_interactive() {
            return Err(cannot_import("a test that has no .ans file", &format!("{stem}.in")));
        }
        let own = package.settings(&format!("{stem}.yaml"))?;
        let nearest = |key| own.iter().chain(&self.chain).find(|settings| settings.has(key));
        let words = |key| nearest(key).map(|settings| settings.words(key)).unwrap_or_default();
        let flags = [
            package.problem.words("validator_flags"),
            words("output_validator_flags"),
            words("output_validator_args"),
        ]
        .concat();
        let matching = if has_checker {
            Matching { args: flags, ..Matching::by(Mode::Checker) }
        } else {
            default_validator(&flags).map_err(|flag| {
                cannot_import(format_args!("the validator flag `{flag}`"), &format!("{stem}.in"))
            })?
        };
        Ok(Test { args: words("args"), matching, stem })
    }

    /// The settings of the nearest group that has the key.
    pub fn setting(&self, key: &str) -> YamlFile {
        self.chain.iter().find(|settings| settings.has(key)).cloned().unwrap_or_default()
    }

    pub fn all_tests(&self) -> Vec<Test> {
        self.tests.iter().cloned().chain(self.groups.iter().flat_map(Group::all_tests)).collect()
    }

    pub fn child(&self, name: &str) -> Option<&Group> {
        self.groups.iter().find(|group| group.name == name)
    }

    pub fn any(&self, holds: &dyn Fn(&Group) -> bool) -> bool {
        holds(self) || self.groups.iter().any(|group| group.any(holds))
    }

    /// The file to name in a message about it.
    pub fn file(&self) -> String {
        self.chain
            .first()
            .map_or_else(|| format!("data/{}", self.name), |settings| settings.file.clone())
    }
}

/// The error is the flag that is not understood.
fn default_validator(flags: &[String]) -> Result<Matching, &str> {
    let mut how = Matching { ignore_case: true, ..Matching::by(Mode::Tokens) };
    let mut flags = flags.iter().map(String::as_str);
    while let Some(flag) = flags.next() {
        let mut amount = || {
            flags.next().and_then(|number| Amount::new(number.parse().ok()?)).map(Some).ok_or(flag)
        };
        match flag {
            "case_sensitive" => how.ignore_case = false,
            "space_change_sensitive" => how.same_spacing = true,
            "float_absolute_tolerance" => how.absolute_tolerance = amount()?,
            "float_relative_tolerance" => how.relative_tolerance = amount()?,
            "float_tolerance" => {
                how.absolute_tolerance = amount()?;
                how.relative_tolerance = how.absolute_tolerance;
            }
            _ => return Err(flag),
        }
    }
    if how.absolute_tolerance == how.relative_tolerance {
        how.tolerance = how.absolute_tolerance.take();
        how.relative_tolerance = None;
    }
    Ok(how)
}
