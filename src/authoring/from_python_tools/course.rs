//! What is taken from a course, and the spec that is written for it.

use itertools::Itertools;
use tempfile::TempDir;
use toml::Value;

use super::packages::packages;
use crate::authoring::draft::Draft;
use crate::languages::paths::{ancestors, file_name};
use crate::model::{AuthorError, Error, Fault, Files, Test, WEIGHT_UNIT};
use crate::spec::{SPEC_FILE, Spec, is_junk};
use crate::syntax::notebook;
use crate::{disk, text};

const MAX_NAMED: usize = 10;
/// Folders of other people's work, or of what the tools made.
const SKIPPED_FOLDERS: [&str; 7] =
    ["submissions", "submitted", "autograded", "feedback", "release", "dist", ".ipynb_checkpoints"];

#[derive(Default)]
pub struct Course {
    /// At their paths in the new folder. The reference is `solution`, and any starter is `starter`.
    pub files: Files,
    /// The tool's own time limit.
    pub seconds: u32,
    /// Lines of a requirements.txt.
    pub requirements: Vec<String>,
    pub criteria: Vec<Criterion>,
    pub notes: Vec<String>,
}

pub struct Criterion {
    pub name: String,
    pub points: f64,
    /// The keys of `tests`. Without any, staff mark it.
    pub tests: Vec<(&'static str, Vec<String>)>,
}

/// The files beneath `root`, by their paths from there.
pub fn beneath(files: &Files, root: &str) -> Files {
    let own = files.iter().filter_map(|(path, saved)| Some((path.strip_prefix(root)?, saved)));
    own.filter(|(path, _)| is_courses(path))
        .map(|(p, saved)| (p.to_owned(), saved.clone()))
        .collect()
}

pub fn is_courses(path: &str) -> bool {
    !ancestors(path)
        .any(|folder| SKIPPED_FOLDERS.contains(&file_name(folder.trim_end_matches('/'))))
}

pub fn points_of<'t>(tests: impl IntoIterator<Item = &'t Test>) -> f64 {
    let units: u64 = tests.into_iter().filter_map(|test| Some(test.weight?.own)).sum();
    units as f64 / WEIGHT_UNIT as f64
}

/// A glob that matches just this text.
pub fn literal(text: &str) -> String {
    globset::escape(text)
}

impl Course {
    pub fn add(&mut self, folder: &str, files: &Files) {
        let kept = files.iter().filter(|(path, _)| !path.split('/').any(is_junk));
        self.files.extend(kept.map(|(path, saved)| (format!("{folder}/{path}"), saved.clone())));
    }

    /// Takes out the copies and the exports of the notebooks, since they have the solutions.
    pub fn leave_out_copies(&mut self, files: &mut Files) {
        let sources = files.keys().filter(|path| notebook::stem(path).is_some());
        let sources = sources.cloned().collect_vec();
        let copies = files.extract_if(.., |path, saved| {
            sources.iter().any(|source| notebook::is_copy_of(source, path))
                || notebook::keeps_secrets(path, saved)
        });
        let copies = copies.map(|(path, _)| path).join(", ");
        self.notes.extend((!copies.is_empty()).then(|| {
            format!("these were left out, since they are copies of a notebook or mark solutions: {copies}.")
        }));
    }

    /// Students get the files beside the notebooks, and need not hand them in. Gives them as `support`.
    pub fn add_given(&mut self, mut files: Files) -> Vec<String> {
        self.requirements.extend(super::packages::requirements(&files));
        files.retain(|path, _| notebook::stem(path).is_none() && !path.split('/').any(is_junk));
        let names = files.keys().map(String::as_str).collect_vec();
        self.notes.extend((!names.is_empty()).then(|| {
            format!(
                "students are given what is in `starter`: {}.",
                text::some_of(&names, MAX_NAMED)
            )
        }));
        self.add("starter", &files);
        self.add("solution", &files);
        files.keys().map(|path| format!("solution/{}", literal(path))).collect()
    }

    /// Tries the spec, as far as this machine can before `setup`.
    pub fn into_draft(mut self, name: &str) -> Result<Draft, Error> {
        let unmarked = self.criteria.extract_if(.., |it| it.tests.is_empty() && it.points == 0.0);
        let unmarked = unmarked.map(|criterion| criterion.name).join(", ");
        self.notes.extend((!unmarked.is_empty()).then(|| {
            format!(
                "these are marked by hand and have no points, so they got no criterion: {unmarked}."
            )
        }));
        let spec = self.spec(name);
        self.files.insert(SPEC_FILE.to_owned(), spec.into());
        let trial = TempDir::new().map_err(|e| Fault::could_not("make a temporary folder", e))?;
        disk::write_all(trial.path(), &self.files)?;
        let problem = match Spec::load(&trial.path().to_string_lossy()) {
            Ok(spec) => spec.suites.fault.map(|fault| {
                let why = fault.0.split("; run `whymark setup").next().unwrap_or_default().to_owned();
                format!("the tests have not been tried, because {why}. Run `whymark setup` on the new folder first.")
            }),
            Err(AuthorError(error)) => Some(format!("the spec is not ready: {}", error.message)),
        };
        Ok(Draft { files: self.files, notes: self.notes.into_iter().chain(problem).collect() })
    }

    fn spec(&self, name: &str) -> String {
        let value = |items: &[String]| match items {
            [one] => Value::from(one.as_str()),
            all => Value::from(all.to_vec()),
        };
        let mut spec = format!(
            "# docs/python-courses.md describes the keys.\nformat = 1\nname = {}\nreference = \"solution\"\n",
            Value::from(name)
        );
        let has_starter = self.files.keys().any(|path| path.starts_with("starter/"));
        spec.extend(has_starter.then_some("starter = \"starter\"\n"));
        spec += &format!("limits = {{ time = \"{}s\", memory = \"1GiB\" }}\n", self.seconds);
        let pip = packages(&self.requirements, &self.files);
        spec.extend(
            (!pip.is_empty()).then(|| format!("\n[dependencies]\npip = {}\n", value(&pip))),
        );
        for Criterion { name, points, tests } in &self.criteria {
            let keys = tests.iter().filter(|(_, items)| !items.is_empty());
            let kind = match keys.map(|(key, items)| format!("{key} = {}", value(items))).join(", ")
            {
                keys if keys.is_empty() => "manual = true".to_owned(),
                keys => format!("tests = {{ {keys} }}"),
            };
            let (name, points) = (Value::from(name.as_str()), (points * 100.0).round() / 100.0);
            spec += &format!("\n[[criteria]]\nname = {name}\npoints = {points}\n{kind}\n");
        }
        spec
    }
}
