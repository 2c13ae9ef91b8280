//! The files of a problem package, and its YAML.

use std::collections::BTreeMap;
use std::path::Path;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::model::{AuthorError, Files};
use crate::{submission, text};

const PROBLEM_FILE: &str = "problem.yaml";
const MAX_YAML_DEPTH: usize = 32;

pub struct Package {
    pub files: Files,
    pub problem: YamlFile,
}

/// The error for something that a spec cannot express.
pub fn cannot_import(what: impl std::fmt::Display, file: &str) -> AuthorError {
    AuthorError::new(format!("cannot import {what}"))
        .help("docs/import.md lists what is carried over")
        .in_file(file)
}

impl Package {
    pub fn read(path: &Path) -> Result<Package, AuthorError> {
        let all =
            submission::load_whole(path).map_err(|error| AuthorError::new(error.to_string()))?;
        let tops: Vec<&str> = all
            .keys()
            .filter_map(|name| name.strip_suffix(PROBLEM_FILE))
            .filter(|top| top.is_empty() || top.ends_with('/'))
            .collect();
        let top = match tops[..] {
            [top] => top,
            _ if tops.contains(&"") => "",
            _ => {
                let found = text::count(tops.len(), "problem package");
                return Err(AuthorError::new(format!(
                    "{} holds no whymark.toml, and {found}",
                    path.display()
                ))
                .help(format!(
                    "name the folder or the archive of one problem, with its {PROBLEM_FILE}"
                )));
            }
        };
        let mut package = Package { files: all.clone(), problem: YamlFile::default() };
        package.files = package.beneath(top);
        package.files.retain(|name, _| !name.split('/').any(|part| part.starts_with('-')));
        package.problem = package.settings(PROBLEM_FILE)?.unwrap_or_default();
        package.fill_in_constants();
        Ok(package)
    }

    /// The files whose paths begin so, by the rest of their paths.
    pub fn beneath(&self, folder: &str) -> Files {
        let inner = self.files.range(folder.to_owned()..).map_while(|(name, contents)| {
            Some((name.strip_prefix(folder)?.to_owned(), contents.clone()))
        });
        inner.collect()
    }

    /// Each file or folder in the folder, as the files of one program.
    pub fn programs(&self, folder: &str) -> BTreeMap<String, Files> {
        let mut programs: BTreeMap<String, Files> = BTreeMap::new();
        for (path, contents) in self.beneath(folder) {
            let name = path.split('/').next().unwrap_or(&path).to_owned();
            programs.entry(name).or_default().insert(path, contents);
        }
        programs
    }

    pub fn settings(&self, file: &str) -> Result<Option<YamlFile>, AuthorError> {
        let Some(saved) = self.files.get(file) else { return Ok(None) };
        let text = text::decode(saved);
        let invalid = |why: &str, line| {
            AuthorError::new(format!("this YAML cannot be read: {why}"))
                .help("mend it")
                .in_file(file)
                .at_line(&text, line)
        };
        // A few aliases or brackets can stand for more than memory holds.
        let (mut events, mut depth) = (Parser::new_from_str(&text), 0);
        loop {
            let (event, place) = events
                .next_token()
                .map_err(|error| invalid(error.info(), error.marker().line()))?;
            match event {
                Event::StreamEnd => break,
                Event::Alias(_) => return Err(invalid("aliases are not supported", place.line())),
                Event::MappingStart(..) | Event::SequenceStart(..) if depth == MAX_YAML_DEPTH => {
                    return Err(invalid("it is nested too deeply", place.line()));
                }
                Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
                Event::MappingEnd | Event::SequenceEnd => depth -= 1,
                _ => {}
            }
        }
        let documents = YamlLoader::load_from_str(&text)
            .map_err(|error| invalid(error.info(), error.marker().line()))?;
        Ok(Some(YamlFile { file: file.to_owned(), yaml: documents.into_iter().next() }))
    }

    fn fill_in_constants(&mut self) {
        for name in self.problem.keys("constants") {
            let value = self
                .problem
                .text(&format!("constants.{name}"))
                .or_else(|| self.problem.text(&format!("constants.{name}.value")));
            // The format allows no constant within another, and a chain of them could grow without end.
            let value = value.filter(|value| !value.contains(['{', '}']));
            let is_test = |path: &str| path.starts_with("data/") && !path.ends_with(".yaml");
            for (_, contents) in self.files.iter_mut().filter(|(path, _)| !is_test(path)) {
                if let (Ok(text), Some(value)) = (std::str::from_utf8(contents), &value) {
                    *contents = text
                        .replace(&format!("{{{{{name}}}}}"), value)
                        .replace(&format!("{{{{{name}.value}}}}"), value)
                        .into();
                }
            }
        }
    }
}

/// One YAML file. Keys are paths such as `limits.memory`.
#[derive(Clone, Default)]
pub struct YamlFile {
    pub file: String,
    yaml: Option<Yaml>,
}

impl YamlFile {
    fn get(&self, key: &str) -> Option<&Yaml> {
        let steps = key.split('.').filter(|step| !step.is_empty());
        Some(steps.fold(self.yaml.as_ref()?, |yaml, step| &yaml[step]))
            .filter(|yaml| !yaml.is_badvalue() && !yaml.is_null())
    }

    /// Of problem.yaml: whether it claims the earlier version of the format.
    pub fn is_legacy(&self) -> bool {
        self.text("problem_format_version").is_none_or(|version| version.starts_with("legacy"))
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn keys(&self, key: &str) -> Vec<String> {
        self.get(key)
            .and_then(Yaml::as_hash)
            .into_iter()
            .flat_map(|map| map.keys())
            .filter_map(scalar)
            .collect()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        scalar(self.get(key)?)
    }

    /// A list, or a string of words.
    pub fn words(&self, key: &str) -> Vec<String> {
        match self.get(key) {
            Some(Yaml::Array(items)) => items.iter().filter_map(scalar).collect(),
            _ => self
                .text(key)
                .iter()
                .flat_map(|text| text.split_whitespace())
                .map(String::from)
                .collect(),
        }
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, AuthorError> {
        let read = |text: String| {
            let number = text.parse::<f64>().ok().filter(|number| (0.0..=1e9).contains(number));
            number.ok_or_else(|| {
                cannot_import(
                    format_args!("`{key}: {text}`, which is not a number from 0 to 1000000000"),
                    &self.file,
                )
            })
        };
        self.text(key).map(read).transpose()
    }
}

fn scalar(yaml: &Yaml) -> Option<String> {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
