//! Looking for files, names, imports and patterns, outside comments and strings.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobMatcher};
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lint;
use crate::model::{AuthorError, Evidence, Files, Finding, Location};
use crate::syntax::{self, Import, ParsedFile};
use crate::text;

/// Rules about the source. All must hold for the criterion to pay.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SourceTable {
    /// Each of these must be somewhere in the submission.
    #[serde(default)]
    pub require: Targets,
    /// None of these may be anywhere in it.
    #[serde(default)]
    pub forbid: Targets,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Things")]
pub struct Targets {
    /// Globs, which match in any folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Whole names or keywords, such as `sorted`, `Arrays.sort` or `goto`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// Modules, packages or headers, with everything beneath them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<String>,
    /// Regular expressions.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub patterns: Vec<String>,
}

pub struct SourceRules(Vec<Rule>);

struct Rule {
    is_required: bool,
    /// Completes "The submission has ...".
    description: String,
    matcher: Matcher,
}

enum Matcher {
    File(GlobMatcher),
    Code(Regex),
    /// With the ways to use it that no import names: in full, or by its last part after a `*`.
    Import {
        path: String,
        in_full: Regex,
        last_part: Regex,
    },
}

struct Source<'a> {
    path: &'a str,
    code: String,
    imports: Vec<Import>,
}

impl SourceRules {
    /// The error comes with its key, such as `forbid.patterns.0`.
    pub fn new(table: &SourceTable) -> Result<SourceRules, (String, AuthorError)> {
        let mut rules = Vec::new();
        for (side, things) in [("require", &table.require), ("forbid", &table.forbid)] {
            let Targets { files, names, imports, patterns } = things;
            for (kind, list) in
                [("file", files), ("name", names), ("import", imports), ("pattern", patterns)]
            {
                for (number, written) in list.iter().enumerate() {
                    let key = format!("{side}.{kind}s.{number}");
                    lint::check(kind, written).map_err(|error| (key.clone(), error))?;
                    let matcher = Matcher::new(kind, written).map_err(|why| {
                        let error = AuthorError::new(format!("this {kind} cannot be used: {why}"));
                        (key, error.help("docs/spec.md shows source rules"))
                    })?;
                    rules.push(Rule {
                        is_required: side == "require",
                        description: format!("the {kind} `{written}`"),
                        matcher,
                    });
                }
            }
        }
        if rules.is_empty() {
            let help = "add one, such as `source.forbid.names = [\"sorted\"]`";
            return Err((
                String::new(),
                AuthorError::new("there are no source rules here").help(help),
            ));
        }
        Ok(SourceRules(rules))
    }

    /// The first rule that is broken, with a list of any others.
    pub fn breach(&self, files: &Files, replaced: &BTreeSet<String>) -> Option<Finding> {
        let is_students = |path: &str| !replaced.contains(path.rsplit('/').next().unwrap_or(path));
        let sources = files.iter().filter(|(path, _)| syntax::is_source(path) && is_students(path));
        let sources: Vec<Source<'_>> =
            sources.map(|(path, saved)| Source::new(path, saved)).collect();
        let mut breaches = self.0.iter().filter_map(|rule| {
            match (rule.is_required, rule.matcher.find(files, &sources)) {
                (true, None) => Some(Finding::new(format!(
                    "The submission must have {}, and does not.",
                    rule.description
                ))),
                (false, Some(location)) => Some(Finding {
                    location: Some(location),
                    ..Finding::new(format!(
                        "The submission has {}, which this assignment does not allow.",
                        rule.description
                    ))
                }),
                _ => None,
            }
        });
        let mut first = breaches.next()?;
        let describe = |other: Finding| {
            other.location.iter().map(|place| format!("{place}: ")).collect::<String>()
                + &other.message
        };
        let others: Vec<String> = breaches.map(describe).collect();
        first
            .evidence
            .extend((!others.is_empty()).then(|| Evidence::log("Also", &others.join("\n"))));
        Some(first)
    }
}

impl Matcher {
    fn new(kind: &str, written: &str) -> Result<Matcher, String> {
        if written.trim().is_empty() {
            return Err("it is empty".to_owned());
        }
        Ok(match kind {
            "file" => {
                let glob = GlobBuilder::new(&format!("**/{written}"))
                    .literal_separator(true)
                    .case_insensitive(true)
                    .build();
                Matcher::File(glob.map_err(|error| error.kind().to_string())?.compile_matcher())
            }
            "name" => Matcher::Code(name(written)?),
            "import" => {
                let bare = written.trim_matches(['<', '>', '"']).trim_start_matches("node:");
                let path =
                    bare.replace("::", ".").replace('\\', ".").trim_end_matches(".*").to_owned();
                let last_part = name(path.rsplit('.').next().unwrap_or(&path))?;
                Matcher::Import { in_full: name(written)?, last_part, path }
            }
            _ => Matcher::Code(pattern(written)?),
        })
    }

    fn find(&self, files: &Files, sources: &[Source<'_>]) -> Option<Location> {
        if let Matcher::File(glob) = self {
            return files
                .keys()
                .find(|path| glob.is_match(path))
                .map(|path| Location { file: path.clone(), line: 1 });
        }
        sources.iter().find_map(|source| {
            Some(Location { line: self.line_in(source)?, file: source.path.to_owned() })
        })
    }

    fn line_in(&self, source: &Source<'_>) -> Option<u32> {
        let matching = |regex: &Regex| {
            let found = regex.find(&source.code)?;
            // A pattern may begin with space that runs back over line ends.
            let start = found.end() - found.as_str().trim_start().len();
            u32::try_from(source.code[..start].matches('\n').count() + 1).ok()
        };
        match self {
            Matcher::File(_) => None,
            Matcher::Code(regex) => matching(regex),
            Matcher::Import { path, in_full, last_part } => {
                let beneath = |import: &&Import| {
                    import
                        .path
                        .strip_prefix(path)
                        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
                };
                let named = source.imports.iter().find(beneath).map(|import| import.line);
                named.or_else(|| {
                    let everything = format!("{}.*", path.rsplit_once('.')?.0);
                    let is_wild = source.imports.iter().any(|import| import.path == everything);
                    matching(if is_wild { last_part } else { in_full })
                })
            }
        }
    }
}

fn pattern(written: &str) -> Result<Regex, String> {
    let built = RegexBuilder::new(written).multi_line(true).build();
    built.map_err(|error| {
        error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
    })
}

/// Matches the name's tokens whole, however they are spaced.
fn name(written: &str) -> Result<Regex, String> {
    let tokens = syntax::tokens("", written).into_iter().map(|token| {
        let text = &written[token.span];
        let edge = |c: Option<char>| {
            if c.is_some_and(|c| c.is_alphanumeric() || c == '_') { r"\b" } else { "" }
        };
        [edge(text.chars().next()), &regex::escape(text), edge(text.chars().last())].concat()
    });
    match tokens.collect::<Vec<_>>().join(r"\s*") {
        nothing if nothing.is_empty() => Err("it holds no name".to_owned()),
        tokens => pattern(&tokens),
    }
}

impl<'a> Source<'a> {
    fn new(path: &'a str, saved: &[u8]) -> Source<'a> {
        let file = ParsedFile::new(path, text::decode(saved));
        Source { path, code: file.code(), imports: syntax::imports(&file) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Where the rules are broken: a line, or 0 for something that is missing.
    fn breach(rules: &str, path: &str, text: &str) -> Option<u32> {
        let rules = SourceRules::new(&toml::from_str(rules).unwrap()).unwrap();
        let finding =
            rules.breach(&Files::from([(path.to_owned(), text.into())]), &BTreeSet::new())?;
        Some(finding.location.map_or(0, |place| place.line))
    }

    #[test]
    fn comments_strings_and_longer_names_do_not_count() {
        let rules = "forbid.names = ['sorted', 'Arrays.sort']";
        assert_eq!(
            breach(rules, "a.py", "# sorted\nis_sorted = 'sorted'\nf'{{sorted}} sorted {é}'"),
            None
        );
        assert_eq!(breach(rules, "a.py", "x = 1\nprint(f'{sorted(x)}')"), Some(2));
        assert_eq!(breach(rules, "A.java", "\r\n\r\nArrays . /* */ sort(a);"), Some(3));
        assert_eq!(breach("require.patterns = ['while\\s*\\(']", "a.c", "// while (1)"), Some(0));
    }

    #[test]
    fn an_import_is_found_however_it_is_reached() {
        let rules = "forbid.imports = ['java.util.Arrays', 'numpy', 'algorithm']";
        assert_eq!(breach(rules, "A.java", "import java.util.*;\nList a; int numpy;"), None);
        assert_eq!(breach(rules, "A.java", "import java.util.*;\nArrays.fill(a);"), Some(2));
        assert_eq!(breach(rules, "A.java", "java.util.Arrays.fill(a);"), Some(1));
        assert_eq!(breach(rules, "a.py", "import numpyish\nfrom numpy.linalg import inv"), Some(2));
        assert_eq!(breach(rules, "a.cpp", "#include <algorithm>"), Some(1));
    }

    #[test]
    fn a_rule_may_be_written_as_its_language_writes_it() {
        assert_eq!(breach("forbid.names = ['sum(']", "a.py", "sum = 0\nx = sum (a)"), Some(2));
        assert_eq!(breach("forbid.imports = ['node:fs']", "a.js", "require('fs')"), Some(1));
        assert_eq!(
            breach("forbid.imports = ['std::io::*']", "a.rs", "use std::io::Read;"),
            Some(1)
        );
    }

    #[test]
    fn a_required_file_may_lie_in_any_folder() {
        assert_eq!(breach("require.files = ['README.*']", "hw/Readme.md", ""), None);
        assert_eq!(breach("require.files = ['README.*']", "main.py", ""), Some(0));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 100, ..ProptestConfig::default() })]

        #[test]
        fn a_name_on_the_first_line_is_found_whatever_follows(
            rest in r#"(import |from |use |#include|f'|f"|\$\{|as|[a{}()<>,;.:*'"`é\\\n ]){0,40}"#,
            path in "a\\.(java|py|rs|js|php|cpp)",
        ) {
            prop_assert_eq!(breach("forbid.names = ['goto']", &path, &format!("goto\n{rest}")), Some(1));
        }
    }
}
