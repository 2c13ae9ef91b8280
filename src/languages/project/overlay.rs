//! Which of the instructor's files are placed over a submission, and where.

use crate::languages::builtin;
use crate::languages::options::BuildOptions;
use crate::languages::paths::file_name;
use crate::model::Files;

/// The folder of an overlay that serves every language without one of its own.
const ANY_LANGUAGE: &str = "default";

pub fn overlay_for(overlay: &Files, submitted: &Files, options: &BuildOptions) -> Files {
    if overlay.is_empty() {
        return Files::new();
    }
    let is_ours = |path: &str| overlay.keys().any(|ours| file_name(ours) == file_name(path));
    let sources: Vec<(&str, &str)> = submitted
        .keys()
        .filter(|path| !is_ours(path))
        .filter_map(|path| Some((path.as_str(), options.language_of(path)?)))
        .filter(|(_, language)| options.allows(language))
        .collect();

    let is_language = |name: &str| name == ANY_LANGUAGE || options.knows(name);
    let mut files = overlay.clone();
    if overlay.keys().all(|path| path.split_once('/').is_some_and(|(top, _)| is_language(top))) {
        let uses = |language: &&str| sources.iter().filter(|(_, other)| other == language).count();
        let language = sources.iter().map(|(_, language)| *language).max_by_key(uses);
        let mut choices =
            language.into_iter().chain([ANY_LANGUAGE]).map(|folder| within(overlay, folder));
        files = choices.find(|files| !files.is_empty()).unwrap_or_default();
    }

    // A driver finds the student's code only if it lies beside it, in src/ or wherever that is.
    let folders = sources.iter().map(|(path, _)| &path[..path.len() - file_name(path).len()]);
    let is_imported_by_folder = |folder: &str| {
        let name = folder.split('/').next().unwrap_or_default();
        let mentions = |text: &str| {
            [".", "/", " import"].iter().any(|after| text.contains(&format!("{name}{after}")))
        };
        files.values().any(|contents| mentions(&String::from_utf8_lossy(contents)))
    };
    let mut files: Files = match folders.min_by_key(|folder| folder.matches('/').count()) {
        Some(folder)
            if !folder.is_empty()
                && !is_imported_by_folder(folder)
                && !files.keys().any(|path| path.contains('/')) =>
        {
            files
                .into_iter()
                .map(|(name, contents)| (format!("{folder}{name}"), contents))
                .collect()
        }
        _ => files,
    };
    let mut students = submitted.clone();
    students.retain(|path, _| !is_ours(path));
    for language in builtin::definitions() {
        if let Some(fit_driver) = language.fit_driver
            && files.keys().any(|path| language.is_source(path))
        {
            fit_driver(language, &mut files, &students);
        }
    }
    files
}

fn within(files: &Files, folder: &str) -> Files {
    let inner = |path: &str| Some(path.strip_prefix(folder)?.strip_prefix('/')?.to_owned());
    files.iter().filter_map(|(path, contents)| Some((inner(path)?, contents.clone()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(overlay: &[&str], submitted: &[&str]) -> Vec<String> {
        let files = |names: &[&str]| {
            names.iter().map(|&name| (name.to_owned(), "import shapes.area".into())).collect()
        };
        overlay_for(&files(overlay), &files(submitted), &BuildOptions::default())
            .into_keys()
            .collect()
    }

    #[test]
    fn each_language_gets_its_own_folder() {
        let overlay = ["python/driver.py", "java/Driver.java", "default/words.txt"];
        assert_eq!(placed(&overlay, &["Stack.java", "notes.md"]), ["Driver.java"]);
        assert_eq!(placed(&overlay, &["stack.c"]), ["words.txt"]);
    }

    #[test]
    fn a_driver_goes_beside_the_code_unless_it_names_the_folder() {
        assert_eq!(placed(&["driver.py"], &["README.md", "src/area.py"]), ["src/driver.py"]);
        assert_eq!(placed(&["driver.py"], &["shapes/area.py"]), ["driver.py"]);
    }
}
