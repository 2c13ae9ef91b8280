//! Reading the Test Anything Protocol.

use std::collections::HashMap;

use itertools::Itertools;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::model::{Test, TestResult, TestStatus};

const MAX_DETAIL_BYTES: usize = 64 << 10;
const MAX_DEPTH: usize = 20;
/// Each subtest repeats its parent's name, so these two bound the memory. A spec has far fewer cases.
const MAX_TESTS: usize = 50_000;
const MAX_NAME_BYTES: usize = 1000;

struct Point {
    indent: usize,
    name: String,
    status: TestStatus,
}

/// The tests that have no subtests, each named with those around it. Any other line is passed over.
pub fn read(stream: &str) -> Vec<TestResult> {
    let lines: Vec<&str> = stream.lines().take_while(|l| !l.starts_with("Bail out!")).collect();
    let mut points: Vec<Point> = Vec::new();
    let (mut at, mut count) = (0, 0);
    while let Some(line) = lines.get(at) {
        at += 1;
        let indent = line.len() - line.trim_start_matches(' ').len();
        let Some((is_ok, rest)) = result_of(&line[indent..]).filter(|_| indent <= 4 * MAX_DEPTH)
        else {
            continue;
        };
        count += usize::from(indent == 0);
        let (number, mut name, is_excused) = description(rest);
        name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
        let (detail, length) = detail(&lines[at..]);
        at += length;
        let name = match (name.is_empty(), number) {
            (false, _) => name,
            (true, "") => format!("test {count}"),
            (true, number) => format!("test {number:.20}"),
        };
        let first_inner =
            points.iter().rposition(|point| point.indent <= indent).map_or(0, |at| at + 1);
        if first_inner < points.len() {
            for inner in &mut points[first_inner..] {
                (inner.indent, inner.name) = (indent, format!("{name} > {}", inner.name));
                inner.name.truncate(inner.name.floor_char_boundary(MAX_NAME_BYTES));
            }
            // A failure of the test's own must cost something, though its subtests all passed.
            let inner = &mut points[first_inner..];
            let has_failed = |point: &Point| matches!(point.status, TestStatus::Failed { .. });
            if !is_ok
                && !is_excused
                && !inner.iter().any(has_failed)
                && let Some(last) =
                    inner.iter_mut().rfind(|point| point.status == TestStatus::Passed)
            {
                last.status = detail;
            }
            continue;
        }
        let status = match (is_excused, is_ok) {
            (true, _) => TestStatus::Skipped,
            (false, true) => TestStatus::Passed,
            (false, false) => detail,
        };
        if points.len() == MAX_TESTS {
            return Vec::new();
        }
        points.push(Point { indent, name, status });
    }
    let result = |Point { name, status, .. }| {
        TestResult::new(Test { id: String::clone(&name), name, ..Test::default() }, status)
    };
    points.into_iter().map(result).collect()
}

fn result_of(line: &str) -> Option<(bool, &str)> {
    let (is_ok, line) = line.strip_prefix("not ").map_or((true, line), |rest| (false, rest));
    let rest = line.strip_prefix("ok")?;
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then_some((is_ok, rest.trim()))
}

/// The number, the name, and whether a SKIP or a TODO follows.
fn description(rest: &str) -> (&str, String, bool) {
    let (first, after) = rest.split_once([' ', '\t']).unwrap_or((rest, ""));
    let is_number = first.bytes().all(|byte| byte.is_ascii_digit());
    let (number, rest) = if is_number { (first, after.trim_start()) } else { ("", rest) };
    let rest = format!(" {}", rest.strip_prefix("- ").unwrap_or(rest));
    let directive = |(at, _): (usize, &str)| {
        let word = rest[at + 2..].trim_start().to_lowercase();
        let is_excused = word.starts_with("skip") || word.starts_with("todo");
        // Some producers end every line with the time that it took.
        (is_excused || word.starts_with("time=")).then_some((at, is_excused))
    };
    let (end, is_excused) =
        rest.match_indices(" #").take(8).find_map(directive).unwrap_or((rest.len(), false));
    let name = rest[..end].trim().replace("\\#", "#").replace("\\\\", "\\");
    (number, name, is_excused)
}

/// The failure that the YAML block or the comments after a result describe, and their number of lines.
fn detail(lines: &[&str]) -> (TestStatus, usize) {
    let is_block = lines.first().is_some_and(|first| first.trim() == "---");
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_inside = |line: &&&str| match is_block {
        true => {
            line.trim() != "..."
                && (line.trim().is_empty() || indent(line) >= indent(lines[0]).max(1))
        }
        false => line.trim_start().starts_with('#') && !line.contains("# Subtest"),
    };
    let inside: Vec<&str> =
        lines.iter().skip(is_block.into()).take_while(is_inside).copied().collect();
    let length = inside.len() + usize::from(is_block);
    let unmarked =
        inside.iter().map(|l| if is_block { l } else { l.trim_start().trim_start_matches('#') });
    let mut text = textwrap::dedent(&unmarked.collect::<Vec<_>>().join("\n"));
    text.truncate(text.floor_char_boundary(MAX_DETAIL_BYTES));
    let block = is_block.then(|| top_level_scalars(&text)).flatten().unwrap_or_default();
    let field = |names: &[&str]| names.iter().find_map(|name| block.get(*name).cloned());
    let values = field(&["expected", "wanted", "expect"]).zip(field(&["actual", "found", "got"]));
    let message = match &values {
        Some(_) => String::new(),
        None => field(&["error", "message"]).unwrap_or(text),
    };
    (TestStatus::Failed { message, values: values.map(Into::into) }, length)
}

/// Read from events, since a loader would follow a student's nesting and aliases without bound.
fn top_level_scalars(yaml: &str) -> Option<HashMap<String, String>> {
    let mut parser = Parser::new_from_str(yaml);
    // The keys and values in turn, with `None` for one that is not a scalar.
    let (mut items, mut depth) = (Vec::new(), 0);
    loop {
        match parser.next_token().ok()?.0 {
            Event::SequenceStart(..) if depth == 0 => return None,
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                items.extend((depth == 1).then_some(None));
                depth += 1;
            }
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Scalar(text, style, ..) if depth == 1 => {
                let is_null = style == TScalarStyle::Plain && matches!(&*text, "" | "~");
                items.push(Some(if is_null { "null".to_owned() } else { text }));
            }
            Event::Alias(_) if depth == 1 => items.push(None),
            Event::DocumentEnd | Event::StreamEnd => break,
            _ => {}
        }
    }
    Some(items.into_iter().tuples().filter_map(|(key, value)| key.zip(value)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn summary(stream: &str) -> Vec<String> {
        read(stream).iter().map(|one| format!("{}: {:?}", one.test.name, one.status)).collect()
    }

    #[test]
    fn names_directives_and_details_are_read() {
        let stream = "1..6\r\nok 1 - a \\#1 # time=3ms\r\nokay\r\nnot ok 2 b\r\n  ---\r\n  expected: 5\r\n  \
            actual: 'ok 9'\r\n  ...\r\nok 3 # skip no\r\nnot ok - c # TODO\r\nnot ok\r\n# why\r\nBail out!\r\nok 6\r\n";
        assert_eq!(
            summary(stream),
            [
                "a #1: Passed",
                r#"b: Failed { message: "", values: Some(["5", "ok 9"]) }"#,
                "test 3: Skipped",
                "c: Skipped",
                r#"test 5: Failed { message: "why", values: None }"#,
            ]
        );
    }

    #[test]
    fn subtests_replace_their_parent_and_the_last_takes_its_failure() {
        let stream =
            "ok 1 - a\n# Subtest: b\n        ok 1 - d\n    ok 1 - c\n    ok 2 - e\nnot ok 2 - b\n";
        assert_eq!(
            summary(stream),
            ["a: Passed", "b > c > d: Passed", r#"b > e: Failed { message: "", values: None }"#]
        );
        assert_eq!(summary(&stream.replace("not ok", "ok"))[2], "b > e: Passed");
    }

    #[test]
    fn values_are_found_beside_nesting_of_any_depth() {
        for nested in ["- ".repeat(30_000), "? ".repeat(30_000), "&a [*a, {b: c}] #".to_owned()] {
            let stream = format!(
                "not ok a\n  ---\n  at:\n    {nested}x\n  expected: ~\n  actual: 0x10\n  ..."
            );
            assert_eq!(
                summary(&stream),
                [r#"a: Failed { message: "", values: Some(["null", "0x10"]) }"#]
            );
        }
    }

    #[test]
    fn a_long_name_is_not_copied_whole_to_each_subtest() {
        let stream = |subtests| format!("{}ok {}", " ok\n".repeat(subtests), "é".repeat(250_000));
        let results = read(&stream(1000));
        assert_eq!((results.len(), results[0].test.name.len()), (1000, MAX_NAME_BYTES));
        assert!(read(&stream(MAX_TESTS + 1)).is_empty());
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn only_an_ok_line_passes(stream in "((not ok|ok| |  ---|  \\.\\.\\.|#|é|1|- |a: |&a )*\n){0,8}") {
            let passed = read(&stream).iter().filter(|one| one.status == TestStatus::Passed).count();
            prop_assert!(passed <= stream.lines().filter(|l| l.trim_start().starts_with("ok")).count());
        }
    }
}
