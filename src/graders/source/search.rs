//! Looking for files, names, imports and patterns, outside comments and strings.

use std::cell::LazyCell;

use globset::{GlobBuilder, GlobMatcher};
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lint;
use super::names::{ImportRule, Match, NameRule};
use super::recursion::{Recursion, RecursionRule};
use crate::graders::EntryPoints;
use crate::model::{AuthorError, Evidence, Finding, Location};
use crate::syntax::ParsedFile;
use crate::syntax::names::{FileNames, resolve_names};
use crate::syntax::recursion::CallGraph;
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

/// What `forbid` and `require` each take.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Things")]
pub struct Targets {
    /// Globs, which match in any folder and any letter case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    /// Whole names or keywords, such as `goto`, `Arrays.sort` or `std::sort`. `sum(` matches only
    /// where a bracket follows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// Modules, packages or headers, with everything beneath them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<String>,
    /// Regular expressions, which match the text of the code.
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
    /// The same, where a person should decide.
    pub question: Option<Finding>,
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
    Pattern(Regex),
    Name(NameRule),
    Import(ImportRule),
}

pub struct Source<'a> {
    path: &'a str,
    parsed: ParsedFile,
    /// A file that the program does not use breaks no rule, and satisfies one only if it is a test.
    is_unused: bool,
}

/// A rule's match in a submission.
struct Found {
    location: Location,
    is_certain: bool,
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

    pub fn review(&self, files: &[&str], sources: &[Source<'_>], entries: &EntryPoints) -> Review {
        let (mut review, mut breaches) = (Review::default(), Vec::new());
        let (unused, used): (Vec<_>, Vec<_>) = sources.iter().partition(|source| source.is_unused);
        let [used, unused] = [used, unused].map(|sources| {
            sources.into_iter().map(|source| (source.path, &source.parsed)).collect::<Vec<_>>()
        });
        let names = LazyCell::new(|| resolve_names(&used));
        let tests = LazyCell::new(|| {
            let all = resolve_names(&[&unused[..], &used].concat());
            unused.iter().copied().zip(all).filter(|(_, names)| names.is_test()).unzip()
        });
        for rule in &self.rules {
            let found = rule.find(files, &used, || &names).or_else(|| {
                let is_open = rule.is_required && !unused.is_empty();
                let (tests, names): &(Vec<_>, Vec<_>) = is_open.then(|| &*tests)?;
                rule.find(files, tests, || names)
            });
            match found {
                Some(found) if !found.is_certain => {
                    review.question = review.question.or(Some(rule.doubt(found.location)));
                }
                found => breaches.extend(rule.breach(found)),
            }
        }
        let calls = LazyCell::new(|| CallGraph::new(used.iter().copied()));
        for rule in &self.recursion {
            let breach = rule.breach(&calls);
            // Finding none proves nothing while a file is unread.
            if breach.is_some() == rule.is_required {
                review.unread.clone_from(&calls.unread);
            }
            review.doubt = review.doubt.or_else(|| rule.doubt(&calls));
            breaches.extend(breach);
            match rule.unreached(&calls, entries).filter(|_| calls.unread.is_empty()) {
                Some((finding, true)) => breaches.push(finding),
                unsure => review.question = review.question.or(unsure.map(|(finding, _)| finding)),
            }
        }
        Review { breach: first_with_others(breaches), ..review }
    }
}

fn first_with_others(breaches: Vec<Finding>) -> Option<Finding> {
    let mut breaches = breaches.into_iter();
    let mut first = breaches.next()?;
    let describe = |other: Finding| {
        other.location.iter().map(|place| format!("{place}: ")).collect::<String>() + &other.message
    };
    let others: Vec<String> = breaches.map(describe).collect();
    first.evidence.extend((!others.is_empty()).then(|| Evidence::log("Also", &others.join("\n"))));
    Some(first)
}

impl Rule {
    fn breach(&self, found: Option<Found>) -> Option<Finding> {
        let what = &self.description;
        match (self.is_required, found) {
            (true, None) => {
                Some(Finding::new(format!("The submission must have {what}, and does not.")))
            }
            (false, Some(found)) => Some(Finding {
                location: Some(found.location),
                ..Finding::new(format!(
                    "The submission has {what}, which this assignment does not allow."
                ))
            }),
            _ => None,
        }
    }

    fn doubt(&self, location: Location) -> Finding {
        let message = format!(
            "The code does not show whether {} is the student's own here or a library's, or whether it is used, so the rule was taken to hold.",
            self.description
        );
        Finding { location: Some(location), ..Finding::new(message) }
    }

    /// The first certain match, or else the first. `names` are those of `sources`.
    fn find<'n, 't: 'n>(
        &self,
        files: &[&str],
        sources: &[(&str, &ParsedFile)],
        names: impl FnOnce() -> &'n Vec<FileNames<'t>>,
    ) -> Option<Found> {
        let certain = |line| Match { line, is_certain: true };
        let (path, Match { line, is_certain }) = match &self.matcher {
            Matcher::File(glob) => (*files.iter().find(|path| glob.is_match(path))?, certain(1)),
            Matcher::Pattern(regex) => (sources.iter()).find_map(|(path, parsed)| {
                Some((*path, certain(line_of(regex, &parsed.code())?)))
            })?,
            Matcher::Import(rule) => (names().iter())
                .find_map(|file| Some((file.path, rule.find(file, self.is_required)?)))?,
            Matcher::Name(rule) => (names().iter())
                .flat_map(|file| {
                    rule.matches(file, self.is_required).map(|found| (file.path, found))
                })
                .min_by_key(|(_, found)| !found.is_certain)?,
        };
        Some(Found { location: Location::new(path.to_owned(), line), is_certain })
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
            "name" => Matcher::Name(NameRule::new(written)?),
            "import" => Matcher::Import(ImportRule::new(written)),
            _ => Matcher::Pattern(pattern(written)?),
        })
    }
}

fn line_of(regex: &Regex, code: &str) -> Option<u32> {
    let found = regex.find(code)?;
    // A pattern may begin with space that runs back over line ends.
    let start = found.end() - found.as_str().trim_start().len();
    u32::try_from(code[..start].matches('\n').count() + 1).ok()
}

fn pattern(written: &str) -> Result<Regex, String> {
    let built = RegexBuilder::new(written).multi_line(true).build();
    built.map_err(|error| {
        error.to_string().lines().last().unwrap_or_default().replace("error: ", "")
    })
}

impl<'a> Source<'a> {
    pub fn new(path: &'a str, saved: &[u8], is_unused: bool) -> Source<'a> {
        Source { path, parsed: ParsedFile::new(path, text::decode(saved)), is_unused }
    }
}
