//! What a failed assertion expected, and what it got.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::model::{TestResult, TestStatus};
use crate::syntax::{Kind, ParsedFile};

/// How JUnit, Hamcrest, AssertJ, GoogleTest, Unity and Rust word a difference. The instructor's own
/// message is `before` or `after` it.
const DIFFERENCES: [&str; 6] = [
    r"(?s)^(?<before>.*?)(?: ==> |; )?expected: ?(?:[\w.]+)?<(?<expected>.*)> but was: ?(?:[\w.]+)?<(?<actual>.*)>$",
    r"(?s)^(?<before>.*?)\s*Expected: (?:is )?<?(?<expected>.*?)>?\n +but: was <?(?<actual>.*?)>?$",
    r"(?s)^(?<before>.*?)\s*expected: (?<expected>.*)\n but was: (?<actual>.*)$",
    r"^Expected equality of these values:\n  (?:.*\n    Which is: )?(?<actual>.*)(?:\n    As Text: .*)?\n  (?:.*\n    Which is: )?(?<expected>.*)(?:\n    As Text: .*)?(?s:\nWith diff:.*|(?<after>.*))$",
    r"^(?<before>Element \d+ )?Expected (?<expected>'.*'|\S+) Was (?<actual>'.*?'|\S+?)(?:\. (?<after>.*))?$",
    r"(?s)^assertion `left == right` failed(?:: (?<after>.*?))?\n  left: (?<actual>.*)\n right: (?<expected>.*)$",
];
/// What the name of an assertion begins with, in lower case.
const ASSERTION_STARTS: [&str; 5] = ["assert", "expect_", "require", "check", "test_assert"];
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
        // The patterns take longer to compile than most checks do to run.
        let may_have_values = ["xpected", "left == right"].iter().any(|it| message.contains(it));
        let found =
            may_have_values.then(|| PATTERNS.iter().find_map(|it| it.captures(message))).flatten();
        let mut assertion = match found {
            Some(found) => {
                let part = |name| found.name(name).map_or("", |it| it.as_str());
                let message = format!("{} {}", part("before").trim(), part("after").trim());
                Assertion {
                    message: message.trim().trim_end_matches(',').to_owned(),
                    values: values
                        .clone()
                        .or(Some(["expected", "actual"].map(|it| part(it).into()))),
                }
            }
            None => Assertion { message: message.to_owned(), values: values.clone() },
        };
        if result.test_line.as_ref().is_some_and(|at| is_reversed(&at.file, &result.statement)) {
            assertion.values.iter_mut().for_each(|values| values.reverse());
        }
        Some(assertion)
    }
}

/// JUnit and Unity take the expected value first, and the others' habit is the opposite. Many tests keep to
/// neither, so a literal or a name such as `expected` decides.
fn is_reversed(path: &str, statement: &str) -> bool {
    let parsed = ParsedFile::new(path, statement.trim_start());
    let words: Vec<(Kind, &str)> = parsed.words().map(|(token, word)| (token.kind, word)).collect();
    let is_assertion = |(_, word): &(Kind, &str)| {
        ASSERTION_STARTS.iter().any(|start| word.to_lowercase().starts_with(start))
    };
    let Some(start) = words.iter().position(is_assertion) else { return false };
    let is_statement = path.ends_with(".py") && words[start].1 == "assert";
    let count = words[start..].iter().take_while(|(_, word)| *word != "(" && !is_statement).count();
    let name = words[start..start + count].iter().map(|(_, word)| word.to_lowercase()).join("");
    let compares = ["eq", "same", "assertis"].iter().any(|part| name.contains(part))
        || ["require", "check", ""].contains(&name.as_str());
    if !compares {
        return false;
    }
    let (mut operands, mut depth) = (vec![Vec::new()], 0);
    for &(kind, word) in words.iter().skip(start + count + 1) {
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
    let expects_first = path.ends_with(".java") || name.starts_with("test_assert");
    match &operands[..] {
        // A third argument in Java may be a message before the values, or a tolerance after them.
        [first, second] if expects_first => likeness(second) > likeness(first),
        [first, second, ..] if !expects_first => likeness(first) > likeness(second),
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
            ("t.cpp", "EXPECT_EQ(5, add(2, 3));", true),
            ("t.cpp", "REQUIRE(add(2, 3) == 5);", false),
            ("t.c", "TEST_ASSERT_EQUAL_INT(add(2, 3), 5);", true),
            ("t.js", "assert.strictEqual(5, add(2, 3));", true),
            ("t.rs", "assert_eq!(expected, output);", true),
            ("T.java", "assertThat(size(), is(2));", false),
        ] {
            assert_eq!(is_reversed(path, statement), reversed, "{statement}");
        }
    }
}
