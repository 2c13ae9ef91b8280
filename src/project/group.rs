//! Sorting a submission's source files by language.

use crate::languages::paths::{is_draft, is_vendored};
use crate::languages::{
    self, BuildOptions, BuildPlan, Language, Outline, Overlaid, Ranking, Source, SourceSet,
};

/// Tokens take many times the room of their text. Past this, the largest sources go unread.
const MAX_SOURCE_BYTES: usize = 8 << 20;

/// The files of one language in a submission.
pub struct Group {
    pub name: String,
    /// `None` for a language that the spec adds.
    pub built_in: Option<&'static dyn Language>,
    pub sources: SourceSet,
}

impl Group {
    /// One group for each language, the spec's own first.
    pub fn all(files: &Overlaid, options: &BuildOptions) -> Vec<Group> {
        let added = options.custom.keys().filter(|name| languages::named(name).is_none());
        let names = added.map(String::as_str).chain(languages::language_names());
        names.map(|name| Group::new(name, files, options)).collect()
    }

    pub fn new(name: &str, files: &Overlaid, options: &BuildOptions) -> Group {
        let built_in = languages::named(name);
        let is_source = |path: &str| options.language_of(path) == Some(name) && !is_vendored(path);
        let all = files.instructors.iter().chain(&files.students);
        let mut found: Vec<_> = all.filter(|(path, _)| is_source(path)).collect();
        found.sort_by_cached_key(|(path, bytes)| {
            (!files.instructors.contains_key(*path), is_draft(path), bytes.len())
        });
        let mut total = 0;
        found.retain(|(_, bytes)| {
            total += bytes.len();
            total <= MAX_SOURCE_BYTES
        });
        let sources = found.into_iter().map(|(path, bytes)| Source {
            is_instructors: files.instructors.contains_key(path),
            ..Source::outlined(path, bytes, |source, parsed| match built_in {
                Some(language) => language.outline(source, parsed),
                None => Outline { is_entry_point: true, imports: Vec::new() },
            })
        });
        Group { name: name.to_owned(), built_in, sources: SourceSet::new(sources.collect()) }
    }

    pub fn title(&self) -> &str {
        self.built_in.map_or(&self.name, |language| language.definition().title)
    }

    pub fn dependencies(&self, source: &Source) -> Vec<&Source> {
        self.built_in
            .map(|language| language.dependencies(source, &self.sources))
            .unwrap_or_default()
    }

    pub fn plans(&self, entry: &Source, ranking: &Ranking) -> Vec<BuildPlan> {
        match self.built_in {
            Some(language) => language.plans(entry, &self.sources, ranking),
            None => vec![BuildPlan::with_parts(&entry.path, self.sources.iter().map(|s| &s.path))],
        }
    }
}
