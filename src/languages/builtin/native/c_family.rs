//! The rules that C and C++ have in common.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::recipe::{CRASH_HANDLER, recipe};
use crate::languages::paths::{extension, folder, is_draft, stem};
use crate::languages::prelude::*;
use crate::languages::source::reachable;

pub struct CFamily {
    pub definition: &'static Definition,
    pub flags: &'static str,
}

impl Language for CFamily {
    fn definition(&self) -> &'static Definition {
        self.definition
    }

    fn outline(&self, source: &Source, _: &ParsedFile) -> Outline {
        // From tokens, since the tree of a file that does not compile can lose its `main`.
        let words = source.words();
        let defines_main = words.windows(2).enumerate().any(|(at, pair)| {
            pair == ["main", "("]
                && words[at..].iter().take(64).find(|w| ["{", ";"].contains(w)) == Some(&"{")
        });
        Outline { is_entry_point: defines_main, imports: source.strings_after(&["include"]) }
    }

    fn resolve<'a>(&self, path: &str, user: &Source, all: &'a SourceSet) -> Option<&'a Source> {
        all.at_written_path(path, user)
    }

    /// Every file that has no `main` of its own; failing that, fewer and fewer.
    fn plans(&self, entry: &Source, all: &SourceSet) -> Vec<BuildPlan> {
        let included = all.iter().flat_map(|user| self.dependencies(user, all));
        let included: HashSet<&String> = included.map(|source| &source.path).collect();
        let is_part =
            |part: &&Source| !part.outline.is_entry_point && !included.contains(&part.path);
        let parts: Vec<&String> = all.iter().filter(is_part).map(|part| &part.path).collect();
        // `grid.c` belongs to a program that includes `grid.h`.
        let by_header = reachable(entry, |user| {
            user.strings().filter_map(|(_, name)| all.with_stem(stem(name), user)).collect()
        });
        let by_header: HashSet<&String> = by_header.iter().collect();
        let filters: [&dyn Fn(&&String) -> bool; 4] = [
            &|part| !is_draft(part) || by_header.contains(part),
            &|part| by_header.contains(part),
            &|_| false,
            &|_| true,
        ];
        let mut plans = Vec::new();
        for filter in filters {
            let plan = BuildPlan::with_parts(&entry.path, parts.iter().copied().filter(filter));
            if !plans.contains(&plan) {
                plans.push(plan);
            }
        }
        plans
    }

    fn builder(&self, _: &BuildPlan, files: &Files) -> Builder {
        let headers = files.keys().filter(|path| extension(path).starts_with('h'));
        let folders: BTreeSet<&str> = headers.map(|path| folder(path)).collect();
        // A header of the student's must not take the place of a system header of the same name.
        let includes =
            folders.iter().flat_map(|folder| ["-idirafter".into(), format!("./{folder}")]);
        let compile = |options: &str| {
            let flags = self.flags;
            let line = format!(
                "{{tool}} {flags} -w -pipe -pthread {options} {{sources}} -o {{output}} -lm"
            );
            vec![command(&line).into_iter().chain(includes.clone()).collect()]
        };
        Builder::Commands(recipe(
            compile("-O2"),
            compile(&format!("-O0 -g -no-pie {CRASH_HANDLER}")),
        ))
    }
}

/// Parses the answer to `-dumpversion`.
pub fn parse_version(program: &Path, output: &str) -> Option<Installation> {
    let major = output.trim().split('.').next().filter(|major| major.parse::<u32>().is_ok())?;
    let version = format!("{} {major}", program.file_stem()?.to_string_lossy());
    Some(Installation { version, program: program.to_owned(), ..Installation::default() })
}

/// Students leave a `main` of their own beside their functions, and a program can have only one.
/// It is renamed in place, so that messages still point at the right line.
pub fn fit_driver(language: &Definition, overlay: &mut Files, students: &Files) {
    let main_offset = |source: &Source| {
        let is_main = |three: &[&str]| matches!(three, ["int" | "void", "main", "("]);
        Some(source.tokens[source.words().windows(3).position(is_main)? + 1].span.start)
    };
    if !language.sources(overlay).any(|driver| main_offset(&driver).is_some()) {
        return;
    }
    let headers = overlay.keys().chain(students.keys()).filter(|path| language.is_header(path));
    let header_stems: HashSet<String> = headers.map(|path| stem(path).to_owned()).collect();
    let sources: Vec<Source> = language.sources(students).collect();
    for (number, source) in sources.iter().enumerate() {
        let is_part = sources.len() == 1 || header_stems.contains(stem(&source.path));
        if let Some(offset) = main_offset(source).filter(|_| is_part) {
            let (before, after) = source.text.split_at(offset);
            overlay.insert(source.path.clone(), format!("{before}unused_{number}_{after}").into());
        }
    }
}
