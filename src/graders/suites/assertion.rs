//! What a failed assertion expected, and what it got.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{TestResult, TestStatus};
use crate::syntax::{Kind, ParsedFile};

/// How JUnit, Hamcrest and AssertJ word a difference, after any message of the instructor's.
const DIFFERENCES: [&str; 3] = [
    r"(?s)^(.*?)(?: ==> |; )?expected: ?(?:[\w.]+)?<(.*)> but was: ?(?:[\w.]+)?<(.*)>$",
    r"(?s)^(.*?)\s*Expected: (?:is )?<?(.*?)>?\n +but: was <?(.*?)>?$",
    r"(?s)^(.*?)\s*expected: (.*)\n but was: (.*)$",
];
const EXPECTED_WORDS: [&str; 6] = ["expect", "want", "correct", "answer", "solution", "ref"];
const ACTUAL_WORDS: [&str; 4] = ["actual", "result", "got", "student"];

pub struct Assertion {
    /// What the instructor or the framework says, apart from the values.
    pub message: String,
    /// The expected one, then the actual one.
    pub values: Option<[String; 2]>,
}

impl Assertion {
    pub fn of(result: &TestResult) -> Option<Assertion> {
        static PATTERNS: LazyLock<Vec<Regex>> =
            LazyLock::new(|| DIFFERENCES.iter().flat_map(|pattern| Regex::new(pattern)).collect());
        let TestStatus::Failed { message, values } = &result.status else { return None };
        let message = message.trim();
        let may_have_values = message.contains("xpected:");
        let found =
            may_have_values.then(|| PATTERNS.iter().find_map(|it| it.captures(message))).flatten();
        let mut assertion = match found.map(|found| found.extract::<3>().1) {
            Some([message, expected, actual]) => Assertion {
                message: message.trim().trim_end_matches(',').to_owned(),
                values: values.clone().or(Some([expected.to_owned(), actual.to_owned()])),
            },
            None => Assertion { message: message.to_owned(), values: values.clone() },
        };
        if result.test_line.as_ref().is_some_and(|at| is_reversed(&at.file, &result.statement)) {
            assertion.values.iter_mut().for_each(|values| values.reverse());
        }
        Some(assertion)
    }
}

/// JUnit takes the expected value first, and Python's habit is the opposite. Many tests keep to
/// neither, so a literal or a name such as `expected` decides.
fn is_reversed(path: &str, statement: &str) -> bool {
    let parsed = ParsedFile::new(path, statement.trim_start());
    let words: Vec<(Kind, &str)> = parsed.words().map(|(token, word)| (token.kind, word)).collect();
    let Some(start) = words.iter().position(|(_, word)| word.starts_with("assert")) else {
        return false;
    };
    let is_call = words[start].1 != "assert";
    if is_call && !["Equal", "Same", "assertIs"].iter().any(|part| words[start].1.contains(part)) {
        return false;
    }
    let (mut operands, mut depth) = (vec![Vec::new()], 0);
    for &(kind, word) in words.iter().skip(start + 1 + usize::from(is_call)) {
        depth +=
            i32::from(["(", "[", "{"].contains(&word)) - i32::from([")", "]", "}"].contains(&word));
        match (word, operands.last_mut()) {
            _ if depth < 0 => break,
            ("," | "==" | "=" | "is", Some(last)) if depth == 0 => {
                if !last.is_empty() {
                    operands.push(Vec::new());
                }
            }
            (_, last) => last.into_iter().for_each(|last| last.push((kind, word))),
        }
    }
    let is_java = path.ends_with(".java");
    match &operands[..] {
        // A third argument in Java may be a message before the values, or a tolerance after them.
        [first, second] if is_java => likeness(second) > likeness(first),
        [first, second, ..] if !is_java => likeness(first) > likeness(second),
        _ => false,
    }
}

/// How much an expression looks like an expected value.
fn likeness(operand: &[(Kind, &str)]) -> i32 {
    let is_name = |(kind, word): &&(Kind, &str)| {
        let constants = ["true", "false", "none", "null", "new", "int"];
        *kind != Kind::Literal
            && word.starts_with(char::is_alphabetic)
            && !constants.contains(&word.to_lowercase().as_str())
    };
    let Some((_, name)) = operand.iter().find(is_name) else { return 2 };
    let has = |words: &[&str]| words.iter().any(|word| name.to_lowercase().starts_with(word));
    i32::from(has(&EXPECTED_WORDS)) - i32::from(has(&ACTUAL_WORDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_expected_side_is_told_from_the_code() {
        for (path, statement, reversed) in [
            ("t.py", "self.assertEqual(add(2, 3), 5)", false),
            ("t.py", "self.assertEqual([5, -1], add(2, 3), msg='a')", true),
            ("t.py", "assert expected == f(x), 'no'", true),
            ("t.py", "assert f(x) == g(x)", false),
            ("t.py", "assert None is f(1)", true),
            ("T.java", "assertEquals(5, add(2, 3));", false),
            ("T.java", "assertEquals(list.toString(), \"1, 2\");", true),
            ("T.java", "assertEquals(test, RefList.of(1));", true),
            ("T.java", "assertEquals(area(2), 4.0, 0.1);", false),
            ("T.java", "assertThat(size(), is(2));", false),
        ] {
            assert_eq!(is_reversed(path, statement), reversed, "{statement}");
        }
    }
}
