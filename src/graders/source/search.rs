//! Looking for files, names, imports and patterns, outside comments and strings.

use std::cell::LazyCell;

use globset::{GlobBuilder, GlobMatcher};
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lint;
use super::recursion::{Recursion, RecursionRule};
use crate::model::{AuthorError, Evidence, Finding, Location};
use crate::syntax::recursion::CallGraph;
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
    /// A function that calls itself, directly or through others: `true`, or the functions' names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recursion: Option<Recursion>,
}

pub struct SourceRules {
    rules: Vec<Rule>,
    recursion: Vec<RecursionRule>,
}

/// What the rules say of one submission.
#[derive(Default)]
pub struct Review {
    /// The first rule that is broken, with a list of any others.
    pub breach: Option<Finding>,
    /// For staff: a rule that may be broken.
    pub doubt: Option<Finding>,
    /// The files in which recursion could not be looked for, when the result depends on them.
    pub unread: Vec<String>,
}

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

pub struct Source<'a> {
    path: &'a str,
    parsed: ParsedFile,
    code: String,
    imports: Vec<Import>,
    /// A test that the program does not use can satisfy a rule, but cannot break one.
    is_unused_test: bool,
}

impl SourceRules {
    /// The error comes with its key, such as `forbid.patterns.0`.
    pub fn new(table: &SourceTable) -> Result<SourceRules, (String, AuthorError)> {
        let (mut rules, mut of_recursion) = (Vec::new(), Vec::new());
        for (side, things) in [("require", &table.require), ("forbid", &table.forbid)] {
            let Targets { files, names, imports, patterns, recursion } = things;
            if let Some(written) = recursion {
                let read = RecursionRule::all(written, side == "require");
                of_recursion.extend(read.map_err(|error| (format!("{side}.recursion"), error))?);
            }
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
        if rules.is_empty() && of_recursion.is_empty() {
            let help = "add one, such as `source.forbid.names = [\"sorted\"]`";
            return Err((
                String::new(),
                AuthorError::new("there are no source rules here").help(help),
            ));
        }
        Ok(SourceRules { rules, recursion: of_recursion })
    }

    pub fn review(&self, files: &[&str], sources: &[Source<'_>]) -> Review {
        let (mut review, mut breaches) = (Review::default(), Vec::new());
        let calls = LazyCell::new(|| {
            let used = sources.iter().filter(|source| !source.is_unused_test);
            CallGraph::new(used.map(|source| (source.path, &source.parsed)))
        });
        for rule in &self.recursion {
            let breach = rule.breach(&calls);
            // Finding none proves nothing while a file is unread.
            if breach.is_some() == rule.is_required {
                review.unread.clone_from(&calls.unread);
            }
            review.doubt = review.doubt.or_else(|| rule.doubt(&calls));
            breaches.extend(breach);
        }
        Review { breach: self.breach(files, sources, breaches), ..review }
    }

    fn breach(
        &self,
        files: &[&str],
        sources: &[Source<'_>],
        more: Vec<Finding>,
    ) -> Option<Finding> {
        let breaches = self.rules.iter().filter_map(|rule| {
            let sources =
                sources.iter().filter(|source| rule.is_required || !source.is_unused_test);
            match (rule.is_required, rule.matcher.find(files, sources)) {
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
        let mut breaches = breaches.chain(more);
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
                Matcher::Import {
                    in_full: name(written.trim_end_matches(".*").trim_end_matches("::*"))?,
                    last_part,
                    path,
                }
            }
            _ => Matcher::Code(pattern(written)?),
        })
    }

    fn find<'a>(
        &self,
        files: &[&str],
        mut sources: impl Iterator<Item = &'a Source<'a>>,
    ) -> Option<Location> {
        if let Matcher::File(glob) = self {
            return files
                .iter()
                .find(|path| glob.is_match(path))
                .map(|path| Location { file: path.to_string(), line: 1 });
        }
        sources.find_map(|source| {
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
                    // Java imports these without naming them.
                    let is_wild = everything == "java.lang.*"
                        || source.imports.iter().any(|import| {
                            import.path == everything
                                || (import.path == "module.java.base" && path.starts_with("java."))
                        });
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
        // `$sort` is not `sort`, though a word boundary lies before the `s`.
        tokens if tokens.starts_with(r"\b") => pattern(&format!(r"(?:^|[^$]){tokens}")),
        tokens => pattern(&tokens),
    }
}

impl<'a> Source<'a> {
    pub fn new(path: &'a str, saved: &[u8], is_unused_test: bool) -> Source<'a> {
        let file = ParsedFile::new(path, text::decode(saved));
        let (code, imports) = (file.code(), syntax::imports(&file));
        let imports =
            imports.into_iter().filter(|i| i.kind != syntax::ImportKind::ModuleFile).collect();
        Source { path, parsed: file, code, imports, is_unused_test }
    }
}
