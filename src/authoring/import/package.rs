//! The files of a problem package.

use std::collections::BTreeMap;
use std::path::Path;

use regex::{Captures, Regex};

use crate::authoring::yaml::YamlFile;
use crate::model::{AuthorError, Files};
use crate::{submission, text};

pub const PROBLEM_FILE: &str = "problem.yaml";
/// The parts of a package that verdicts depend on.
const GRADED_PARTS: [&str; 5] =
    ["data", "output_validator", "output_validators", "include", PROBLEM_FILE];
/// The other parts that are copied.
const COPIED_PARTS: [&str; 3] = ["submissions", "statement", "problem_statement"];

pub struct Package {
    pub files: Files,
    pub problem: YamlFile,
    /// What the author should know about its links.
    pub notes: Vec<String>,
}

impl Package {
    pub fn read(path: &Path) -> Result<Package, AuthorError> {
        let loaded =
            submission::load_whole(path).map_err(|error| AuthorError::new(error.to_string()))?;
        let tops: Vec<&str> = (loaded.files.keys())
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
        let mut package = Package {
            files: loaded.files.clone(),
            problem: YamlFile::default(),
            notes: Vec::new(),
        };
        package.notes = check_links(&loaded.broken_links, &loaded.from_outside, top)?;
        package.files = package.beneath(top);
        package.files.retain(|name, _| !name.split('/').any(|part| part.starts_with('-')));
        package.problem = package.settings(PROBLEM_FILE)?.unwrap_or_default();
        package.fill_in_constants();
        Ok(package)
    }

    pub fn is_interactive(&self) -> bool {
        ["type", "validation"]
            .iter()
            .any(|key| self.problem.words(key).iter().any(|w| w == "interactive"))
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
        YamlFile::parse(file, saved).map(Some)
    }

    /// Replaces `{{name}}` and `{{name.variant}}`, in one pass so that no value is expanded again.
    fn fill_in_constants(&mut self) {
        let (Ok(pattern), true) =
            (Regex::new(r"\{\{([A-Za-z_]\w*(?:\.\w+)?)\}\}"), self.problem.has("constants"))
        else {
            return;
        };
        let value = |found: &Captures<'_>| {
            let name = &found[1];
            let keys = [name, &format!("{name}.value"), name.trim_end_matches(".value")];
            let value = keys.iter().find_map(|key| self.problem.text(&format!("constants.{key}")));
            value.unwrap_or_else(|| found[0].to_owned())
        };
        let is_test = |path: &str| path.starts_with("data/") && !path.ends_with(".yaml");
        for (_, contents) in self.files.iter_mut().filter(|(path, _)| !is_test(path)) {
            if let Ok(text) = std::str::from_utf8(contents) {
                *contents = pattern.replace_all(text, &value).into_owned().into();
            }
        }
    }
}

/// Notes on the links in the parts that are copied. A broken one is refused if verdicts depend on it.
fn check_links(
    broken: &[String],
    outside: &[String],
    top: &str,
) -> Result<Vec<String>, AuthorError> {
    let within = |links: &[String], parts: &[&str]| -> Vec<String> {
        let inner = links.iter().filter_map(|link| link.strip_prefix(top));
        let is_in_parts =
            |link: &&str| parts.iter().any(|part| link.split('/').next() == Some(part));
        inner.filter(is_in_parts).map(String::from).collect()
    };
    // Only these files of the test data are read, and a link to a folder has no extension.
    let is_read = |link: &String| {
        let is_unread_data = link.starts_with("data/")
            && !link.contains(".files")
            && Path::new(link)
                .extension()
                .is_some_and(|end| !["in", "ans", "yaml"].iter().any(|read| end == *read));
        !is_unread_data
    };
    if let Some(link) = within(broken, &GRADED_PARTS).into_iter().find(is_read) {
        return Err(AuthorError::new(format!(
            "{link} is a link that leads to no file in the package"
        ))
        .help("put the file itself there"));
    }
    let note = |links: Vec<String>, what: &str| {
        let links: Vec<&str> = links.iter().map(String::as_str).collect();
        (!links.is_empty()).then(|| format!("{what}: {}.", text::some_of(&links, 10)))
    };
    let copied = within(outside, &[&GRADED_PARTS[..], &COPIED_PARTS].concat());
    let notes = [
        note(copied, "these files were copied from outside the package, where their links lead"),
        note(within(broken, &COPIED_PARTS), "these links lead to no file, and were left out"),
    ];
    Ok(notes.into_iter().flatten().collect())
}
