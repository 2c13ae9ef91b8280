//! Which of a submission's C or C++ files belong to one program.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::definitions::Definitions;
use crate::languages::paths::{folder, normalize, without_extension};
use crate::languages::ranking::{Ranking, Role};
use crate::languages::source::Source;

/// Keeps the search for other versions of a part linear.
const MAX_COMPARED_NAMES: usize = 64;

/// A file without a `main`, and what it offers to the others.
struct Part<'a> {
    source: &'a Source,
    defined: BTreeSet<String>,
}

impl<'a> Part<'a> {
    fn new(source: &'a Source) -> Part<'a> {
        Part { source, defined: Definitions::of(source).defined }
    }
}

/// The parts that the program refers to, and all that can be linked with them.
pub fn parts_of<'a>(
    entry: &'a Source,
    parts: &[&'a Source],
    ranking: &Ranking,
) -> [Vec<&'a Source>; 2] {
    let parts: Vec<Part> = parts.iter().copied().map(Part::new).collect();
    // `grid.c` also belongs to a program that includes `grid.h`.
    let mut providers: HashMap<String, Vec<&Part>> = HashMap::new();
    for part in &parts {
        for key in part.defined.iter().cloned().chain([header_key(&part.source.path)]) {
            providers.entry(key).or_default().push(part);
        }
    }
    let mut program = Linked::default();
    program.add(entry, &Definitions::of(entry).defined);
    for part in parts.iter().filter(|part| part.source.is_instructors) {
        program.add(part.source, &part.defined);
    }
    let mut next = 0;
    while let Some(&user) = program.sources.get(next) {
        let included = |path: &String| header_key(&normalize(&[folder(&user.path), path].concat()));
        let headers: Vec<String> = user.outline.imports.iter().map(included).collect();
        for key in headers.iter().chain(&Definitions::of(user).needed) {
            if program.defined.contains(key) {
                continue;
            }
            // Another version of a part defines the same names under another file name.
            let found = providers.get(key).into_iter().flatten();
            let names = found.flat_map(|part| &part.defined).take(MAX_COMPARED_NAMES).chain([key]);
            let mut seen = HashSet::new();
            let versions = names.filter_map(|name| providers.get(name)).flatten().copied();
            let versions =
                versions.filter(|part| seen.insert(&part.source.path) && program.fits(part));
            let fit = |part: &&Part| {
                let path = &part.source.path;
                (folder(path) == folder(&user.path), headers.contains(&header_key(path)))
            };
            let best =
                ranking.choose(Role::Helper, versions.collect(), |part| &part.source.path, fit);
            if let Some(part) = best {
                program.add(part.source, &part.defined);
                program.defined.insert(key.clone());
            }
        }
        next += 1;
    }
    let needed = program.sources[1..].to_vec();
    let mut rest: Vec<&Part> = parts.iter().collect();
    let is_near = |part: &&Part| folder(&part.source.path) == folder(&entry.path);
    ranking.sort(Role::Helper, &mut rest, |part| &part.source.path, is_near);
    program.add_fitting(rest);
    [needed, program.sources.split_off(1)]
}

/// Those of `others`, in order, that define nothing a second time when they are added to `linked`.
pub fn linkable_with<'a>(linked: &'a [Source], others: &'a [Source]) -> Vec<&'a Source> {
    let mut program = Linked::default();
    linked.iter().for_each(|source| program.add(source, &Definitions::of(source).defined));
    program.add_fitting(&others.iter().map(Part::new).collect::<Vec<_>>());
    program.sources.split_off(linked.len())
}

/// The header of a source file, in a form that no name in the code has.
fn header_key(path: &str) -> String {
    format!("{}.h", without_extension(path))
}

#[derive(Default)]
struct Linked<'a> {
    sources: Vec<&'a Source>,
    paths: HashSet<&'a str>,
    defined: HashSet<String>,
}

impl<'a> Linked<'a> {
    fn add(&mut self, source: &'a Source, defined: &BTreeSet<String>) {
        self.sources.push(source);
        self.paths.insert(&source.path);
        self.defined.extend(defined.iter().cloned());
    }

    fn add_fitting<'p>(&mut self, parts: impl IntoIterator<Item = &'p Part<'a>>)
    where
        'a: 'p,
    {
        for part in parts {
            if self.fits(part) {
                self.add(part.source, &part.defined);
            }
        }
    }

    fn fits(&self, part: &Part) -> bool {
        !self.paths.contains(&*part.source.path)
            && !part.defined.iter().any(|name| self.defined.contains(name))
    }
}
