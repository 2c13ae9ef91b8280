//! Looking for files, names, imports and patterns, outside comments and strings.

use globset::{GlobBuilder, GlobMatcher};
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lint;
use crate::model::{AuthorError, Evidence, Finding, Location};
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

pub struct Source<'a> {
    path: &'a str,
    code: String,
    imports: Vec<Import>,
    /// A test that the program does not use can satisfy a rule, but cannot break one.
    is_unused_test: bool,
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
    pub fn breach(&self, files: &[&str], sources: &[Source<'_>]) -> Option<Finding> {
        let mut breaches = self.0.iter().filter_map(|rule| {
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
        Source { path, code: file.code(), imports: syntax::imports(&file), is_unused_test }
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
        let finding = rules.breach(&[path], &[Source::new(path, text.as_bytes(), false)])?;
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

    /// Each text is clean, and breaks the rule once `@` is replaced with `sort`.
    #[test]
    fn each_languages_literals_and_comments_end_where_its_compiler_ends_them() {
        for (path, text) in [
            ("a.js", "x = s => /'sort/.test(s); @ (1); y = 4 / 2; z = 'sort' / 1"),
            ("a.js", "x = `sort ${`sort ${@ (1)}`} }`; $sort = 1"),
            ("a.py", "\"\"\"a \\\"\"\" sort\"\"\"\nx = f'{d[\"}sort\"] + @ (1):sort}'"),
            ("a.rs", "/* /* */ sort */ fn f<'a>() { '\"'; br#\"\" sort\"#; @ (); \"\nsort\"; }"),
            ("a.cpp", "auto s = u8R\"x()\" sort)x\"; // \\\n sort\nint n = 1'0 + @ (1);"),
            ("a.c", "#if 0\nit's sort\n#else\nint a = @ (1);\n#endif\n"),
            ("A.java", "class A { String s = \"\"\"\n \\\"\"\" sort\"\"\"; int a = @ (1); }"),
            ("a.php", "it's sort <?php $sort = <<<A\nit's sort\nA;\n# sort ?> sort <?php @ ($a);"),
            ("a.php", "<?php echo \"sort $sort {$a[@ (1)]}\";"),
            ("a.hs", "{- sort -} f' x = @ x -- sort"),
            ("a.lua", "--[[\nsort ]] x = 7 // @ (2) -- sort"),
            ("a.rkt", "(f 'a @ \"sort\") ; sort"),
        ] {
            let with = |name| breach("forbid.names = ['sort']", path, &text.replace("@", name));
            assert_eq!((with("").is_some(), with("sort ").is_some()), (false, true), "{text}");
        }
    }

    #[test]
    fn an_import_that_is_never_written_out_is_found() {
        let math = "forbid.imports = ['java.lang.Math', 'java.util.Arrays']";
        assert_eq!(breach(math, "A.java", "class A {\nint a = Math.abs(1); }"), Some(2));
        assert_eq!(breach(math, "A.java", "import module java.base;\nint a = Arrays.b;"), Some(2));
        assert_eq!(
            breach("forbid.imports = ['java.util.*']", "A.java", "java.util.List a;"),
            Some(1)
        );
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
            let tag = if path == "a.php" { "<?php " } else { "" };
            prop_assert_eq!(breach("forbid.names = ['goto']", &path, &format!("{tag}goto\n{rest}")), Some(1));
        }
    }
}
