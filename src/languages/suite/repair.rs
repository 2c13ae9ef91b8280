//! Building a test file without the functions that do not compile with a submission.

use std::collections::BTreeMap;

use super::conceal::with_replacements;
use crate::languages::crash::{ToolLog, location_in};
use crate::model::Files;
use crate::syntax::{DeclarationKind, ParsedFile, declarations};
use crate::text;

/// A compiler tells of a template's or an import's error only once, so one round may not do.
pub const MAX_REPAIR_ROUNDS: usize = 6;

/// How GCC, before an error, and Clang, after it, name the line that led to one in a template.
const LED_FROM: [&str; 2] = ["required from here", "requested here"];

/// An error that a line of the test file causes.
pub struct Mismatch {
    pub line: u32,
    pub message: String,
}

/// `None` if an error has nothing to do with the file's own lines.
pub fn mismatches(log: &str, path: &str) -> Option<Vec<Mismatch>> {
    let file = Files::from([(path.to_owned(), Default::default())]);
    let line_in = |text: &str| Some(location_in(text, &file)?.line);
    let (mut found, mut led_from) = (Vec::<(Option<u32>, &str)>::new(), None);
    for line in ToolLog::read(log).lines() {
        // A line without a place, such as rustc's count of errors, tells nothing new.
        if line.is_error() && line.place.contains(|c: char| c.is_ascii_digit()) {
            found.push((line_in(line.place).or(led_from), line.message));
        } else if line.text.ends_with(LED_FROM[0]) {
            led_from = line_in(line.text);
        } else if let Some((at @ None, _)) =
            found.last_mut().filter(|_| line.text.ends_with(LED_FROM[1]))
        {
            *at = line_in(line.text);
        }
    }
    let mismatch = |(line, message): (Option<u32>, &str)| {
        let message =
            format!("This test does not compile with your code: {}", text::excerpt(message, 300));
        Some(Mismatch { line: line?, message })
    };
    found.into_iter().map(mismatch).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

/// The code in which each function with a mismatch has the body that `stub` gives for its first one.
/// `None` if a mismatch is in no function.
pub fn without_bodies(
    path: &str,
    code: &str,
    mismatches: &[Mismatch],
    mut stub: impl FnMut(&str) -> String,
) -> Option<String> {
    let declared = declarations(&ParsedFile::new(path, code));
    let functions = declared.iter().filter(|one| one.kind == DeclarationKind::Function);
    let bodies = Vec::from_iter(functions.filter_map(|one| one.body.clone()));
    let line_ends = Vec::from_iter(code.match_indices('\n').map(|(at, _)| at));
    let line_at = |offset: usize| line_ends.partition_point(|end| *end < offset) as u32 + 1;
    let mut stubs = BTreeMap::new();
    for Mismatch { line, message } in mismatches {
        let holds = |body: &std::ops::Range<usize>| {
            (line_at(body.start)..=line_at(body.end)).contains(line)
        };
        stubs.entry(bodies.iter().position(holds)?).or_insert_with(|| stub(message));
    }
    let cuts = stubs.iter().map(|(&index, stub)| (bodies[index].clone(), stub.as_str()));
    Some(with_replacements(code, cuts.collect())).filter(|repaired| repaired != code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_in_a_template_costs_the_test_that_led_to_it() {
        let log = "s.h: In instantiation of 'void f(T)':\nt.cpp:3:5:   required from here\n\
                   s.h:9:1: error: no match\nt.cpp:4:2: error: 'g' was not declared\n";
        let code = "TEST(A, a) { h(); }\nTEST(A, b) {\n f(1); }\nTEST(A, c) { g(); }\n";
        let stub = |message: &str| format!("{{{}}}", message.rsplit(' ').next().unwrap());
        let repaired = without_bodies("t.cpp", code, &mismatches(log, "t.cpp").unwrap(), stub);
        assert_eq!(
            repaired.unwrap(),
            "TEST(A, a) { h(); }\nTEST(A, b) {match}\n\nTEST(A, c) {declared}\n"
        );
        assert!(
            mismatches("s.h:2:1: error: expected ';'\nt.cpp:4:2: error: no f", "t.cpp").is_none()
        );
    }
}
