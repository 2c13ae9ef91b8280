//! Refusing source rules that would not match what their author means.

use crate::model::AuthorError;
use crate::syntax::{ParsedFile, imports};

/// No name has these, and many a regular expression does.
const REGEX_SIGNS: [&str; 6] = [r"\(", r"\.", r"\s*", r"\s+", r"\w+", ".*"];

pub fn check(kind: &str, written: &str) -> Result<(), AuthorError> {
    let problem = match kind {
        "file" => in_file(written),
        "name" => in_name(written.trim()),
        "import" => in_import(written),
        _ => None,
    };
    problem.map_or(Ok(()), |(why, help)| {
        Err(AuthorError::new(format!("the {kind} `{written}` {why}")).help(help))
    })
}

/// What is wrong, and what to write.
type Problem = Option<(&'static str, String)>;

fn suggest<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    format!("write `{}`", toml::Value::from(items.into_iter().collect::<Vec<_>>()))
}

fn in_file(written: &str) -> Problem {
    let parts = written.split('/').filter(|part| !["", ".", ".."].contains(part));
    let beneath = written.ends_with('/').then_some("**");
    let plain = parts.chain(beneath).collect::<Vec<_>>().join("/");
    (plain != written).then(|| ("can match no file of a submission", suggest([plain.as_str()])))
}

fn in_name(written: &str) -> Problem {
    let listed = || written.split([',', '|']).map(str::trim);
    let call = ["()", "(...)"].iter().find_map(|brackets| written.strip_suffix(brackets));
    if written.contains(['"', '\'']) {
        Some((
            "can never match, since strings are ignored",
            "write only the name, without quotes or arguments".into(),
        ))
    } else if REGEX_SIGNS.iter().any(|sign| written.contains(sign)) || written.ends_with(r"\b") {
        Some(("is taken letter for letter", "put a regular expression under `patterns`".into()))
    } else if let Some(name) = call.filter(|name| !name.is_empty()) {
        let help = format!("{}, or \"{name}(\" for calls only", suggest([name]));
        Some(("would miss every call that has arguments", help))
    } else if listed().count() > 1 && !written.contains('(') && !listed().any(str::is_empty) {
        Some(("is several names in one", suggest(listed())))
    } else {
        None
    }
}

fn in_import(written: &str) -> Problem {
    let path = written.trim_end_matches(".*").trim_end_matches("::*");
    if !path.contains(|c: char| c.is_whitespace() || ";,()'#*|{".contains(c)) {
        return None;
    }
    let is_python = written.starts_with("from ") || !written.contains([';', '#', '\'', '"', ':']);
    let file = if is_python { "rule.py" } else { "rule" };
    let meant = imports(&ParsedFile::new(file, written.trim_start_matches('#')));
    let help = if meant.is_empty() {
        "write each module, package or header by itself, as in `[\"statistics\", \"math.h\"]`"
            .into()
    } else {
        suggest(meant.iter().map(|import| import.path.as_str()))
    };
    Some(("can never match, since no module has that name", help))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_that_cannot_match_is_refused_with_a_suggestion() {
        for (kind, written, help) in [
            ("import", "import statistics", r#"["statistics"]"#),
            ("import", "from os import path", r#"["os.path"]"#),
            ("import", "import java.util.Arrays;", r#"["java.util.Arrays"]"#),
            ("import", "#include <math.h>", r#"["math.h"]"#),
            ("import", "os, re", "by itself"),
            ("name", "sum()", r#"["sum"]"#),
            ("name", "min, max", r#"["min", "max"]"#),
            ("name", r"sum\(", "`patterns`"),
            ("name", "open('a')", "only the name"),
            ("file", "./README.md", r#"["README.md"]"#),
            ("file", "tests/", r#"["tests/**"]"#),
        ] {
            let told = check(kind, written).unwrap_err().0.help.unwrap();
            assert!(told.contains(help), "{written}: {told}");
        }
    }

    #[test]
    fn what_can_match_is_let_through() {
        for name in ["sum(", ".sort", "std::sort", "char*", "||", "[::-1]", "while True"] {
            assert!(check("name", name).is_ok(), "{name}");
        }
        for import in ["java.util.*", "std::io::*", "<sys/types.h>", "@scope/left-pad", r"A\B"] {
            assert!(check("import", import).is_ok(), "{import}");
        }
    }
}
