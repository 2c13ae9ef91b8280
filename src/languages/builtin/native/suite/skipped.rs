//! Taking out what always skips a test of C or C++.

use std::ops::Range;

use itertools::Itertools;

use crate::languages::suite::with_replacements;
use crate::syntax::{Declaration, Kind, ParsedFile, declarations};

const SKIPPING_MACROS: [&str; 4] = ["TEST_IGNORE", "TEST_IGNORE_MESSAGE", "GTEST_SKIP", "SKIP"];

pub fn enable_skipped(parsed: &ParsedFile) -> String {
    let (declared, text) = (declarations(parsed), parsed.text());
    let words = parsed.words().collect_vec();
    let mut cuts: Vec<(Range<usize>, String)> = Vec::new();
    for (at, &(token, word)) in words.iter().enumerate() {
        let before = declared.partition_point(|one| one.span.start <= token.span.start);
        let around = before.checked_sub(1).map(|index| &declared[index]);
        let body = around.and_then(|one| one.body.as_ref());
        let is_in_head = around.is_some_and(|one| one.is_test)
            && body.is_some_and(|body| token.span.start < body.start);
        if let Some(name) = word.strip_prefix("DISABLED_").filter(|_| token.kind == Kind::Word) {
            cuts.push((token.span.clone(), name.to_owned()));
        } else if is_in_head && token.kind == Kind::Literal {
            let shown = word.replace("[.]", "").replace("[!hide]", "").replace("[.", "[");
            cuts.push((token.span.clone(), shown));
        } else if SKIPPING_MACROS.contains(&word)
            && at > 0
            && ["{", ";", "}"].contains(&words[at - 1].1)
            && let Some(body) = body.filter(|body| body.contains(&token.span.start))
        {
            let earlier =
                words[..at].iter().rev().take_while(|(it, _)| it.span.start >= body.start);
            let depth: i32 =
                earlier.map(|(_, it)| i32::from(*it == "{") - i32::from(*it == "}")).sum();
            let end = words[at..].iter().find(|(_, word)| *word == ";").filter(|_| depth == 1);
            cuts.extend(end.map(|(end, _)| (token.span.start..end.span.start, String::new())));
        }
    }
    cuts.extend(guards_of_tests(parsed, &declared).into_iter().map(|span| (span, "#if 1".into())));
    with_replacements(text, cuts.iter().map(|(span, new)| (span.clone(), new.as_str())).collect())
}

/// Each `#ifdef NAME` or `#if defined(NAME)` around tests that has no `#else`. A name that begins
/// with `_` is the system's.
fn guards_of_tests(parsed: &ParsedFile, declared: &[Declaration]) -> Vec<Range<usize>> {
    let (code, mut offset) = (parsed.code(), 0);
    let (mut open, mut guards) = (Vec::new(), Vec::new());
    for line in code.split_inclusive('\n') {
        let span = offset..offset + line.trim_end().len();
        offset += line.len();
        let Some(directive) = line.trim_start().strip_prefix('#') else { continue };
        match directive.split(['(', ')', ' ', '\t', '\n']).filter(|it| !it.is_empty()).collect_vec()
            [..]
        {
            ["ifdef", name] | ["if", "defined", name] => {
                open.push((!name.starts_with('_')).then_some(span))
            }
            ["if" | "ifndef", ..] => open.push(None),
            ["else" | "elif", ..] => open.last_mut().into_iter().for_each(|guard| *guard = None),
            ["endif", ..] => guards.extend(open.pop().flatten().filter(|guard| {
                declared
                    .iter()
                    .any(|one| one.is_test && (guard.end..span.start).contains(&one.span.start))
            })),
            _ => {}
        }
    }
    guards
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mark_without_a_condition_goes() {
        let kept =
            "#ifdef _WIN32\nTEST(A, w) { if (f()) { GTEST_SKIP(); } if (f()) SKIP(); }\n#endif\n";
        let marked = "#if defined(ALL)\nTEST(A, DISABLED_b) { GTEST_SKIP() << \"x\"; }\n#endif\n\
                      TEST_CASE(\"c\", \"[.][.slow]\") { f(\"[.]\"); }\nvoid test_d(void) { TEST_IGNORE(); }";
        let enabled = "#if 1\nTEST(A, b) { ; }\n#endif\n\
                       TEST_CASE(\"c\", \"[slow]\") { f(\"[.]\"); }\nvoid test_d(void) { ; }";
        let parsed = ParsedFile::new("t.cpp", [kept, marked].concat());
        assert_eq!(enable_skipped(&parsed), [kept, enabled].concat());
    }
}
