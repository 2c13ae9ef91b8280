//! The YAML files of a problem package or a workflow. JSON is YAML too.

use yaml_rust2::Yaml;

use crate::model::AuthorError;
use crate::text;

/// The error for something that a spec cannot express.
pub fn cannot_import(what: impl std::fmt::Display, file: &str) -> AuthorError {
    AuthorError::new(format!("cannot import {what}"))
        .help("docs/import.md lists what is carried over")
        .in_file(file)
}

/// One YAML file. Keys are paths such as `limits.memory`.
#[derive(Clone, Default)]
pub struct YamlFile {
    pub file: String,
    yaml: Option<Yaml>,
}

impl YamlFile {
    pub fn parse(file: &str, saved: &[u8]) -> Result<YamlFile, AuthorError> {
        let text = text::decode(saved);
        let invalid = |why: &str, line| {
            AuthorError::new(format!("this YAML cannot be read: {why}"))
                .help("mend it")
                .in_file(file)
                .at_line(&text, line)
        };
        let yaml = text::read_yaml(&text).map_err(|error| invalid(&error.why, error.line))?;
        Ok(YamlFile { file: file.to_owned(), yaml })
    }

    fn get(&self, key: &str) -> Option<&Yaml> {
        let steps = key.split('.').filter(|step| !step.is_empty());
        Some(steps.fold(self.yaml.as_ref()?, |yaml, step| &yaml[step]))
            .filter(|yaml| !yaml.is_badvalue() && !yaml.is_null())
    }

    /// The items of a list, or the values of a table.
    pub fn items(&self, key: &str) -> Vec<YamlFile> {
        let items: Vec<&Yaml> = match self.get(key) {
            Some(Yaml::Array(items)) => items.iter().collect(),
            Some(Yaml::Hash(table)) => table.values().collect(),
            _ => Vec::new(),
        };
        let item = |yaml: &Yaml| YamlFile { file: self.file.clone(), yaml: Some(yaml.clone()) };
        items.into_iter().map(item).collect()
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

    /// The values of the top level by their keys, which may hold dots.
    pub fn entries(&self) -> Vec<(String, YamlFile)> {
        let map = self.get("").and_then(Yaml::as_hash).into_iter().flatten();
        let inner = |value: &Yaml| YamlFile { file: self.file.clone(), yaml: Some(value.clone()) };
        map.filter_map(|(key, value)| Some((scalar(key)?, inner(value)))).collect()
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
