//! What a failing program's source lacks, for a report that has no fix.

use itertools::Itertools;

use crate::analysis::fix::Sources;
use crate::graders::AnswerPair;
use crate::syntax::edits::is_plain_name;
use crate::syntax::{NodeRef, SourceTree};
use crate::text;

/// A shorter word may be put together from letters.
const MIN_WORD_LENGTH: usize = 4;
/// A language prints these by itself.
const BUILT_IN_WORDS: &str = "true false none null undefined infinity";
const MAX_NAMED: usize = 4;

/// Words of the answer that neither the input nor the code has, and that no case printed. One of the
/// `others`, which are the other cases, must want each too: data differs between cases.
pub fn unwritten_words(
    sources: &Sources,
    input: &str,
    answers: &AnswerPair,
    others: &[AnswerPair],
) -> Option<String> {
    let printed = others.iter().chain([answers]).map(|pair| &pair.actual);
    let known = sources
        .values()
        .chain(printed)
        .map(String::as_str)
        .chain([input, BUILT_IN_WORDS])
        .join("\n")
        .to_lowercase();
    let is_unwritten = |word: &&str| {
        text::is_word(word)
            && word.len() >= MIN_WORD_LENGTH
            && !known.contains(&word.to_lowercase())
            && others.iter().any(|other| other.expected.contains(word))
    };
    let words = text::pieces(&answers.expected).into_iter().filter(is_unwritten).unique();
    let words = words.take(MAX_NAMED).map(|word| format!("\"{word}\"")).collect_vec();
    (!words.is_empty()).then(|| {
        format!(
            "The answer has {}, which no line of your program prints. Check the spelling of your text, and whether this kind of input needs a branch of its own.",
            text::list(words, "and")
        )
    })
}

/// Variables that get a value which nothing then uses.
pub fn unused_values(sources: &Sources) -> Option<String> {
    let trees =
        sources.iter().filter_map(|(path, code)| SourceTree::parse(path, code)).collect_vec();
    let is_set = |name: &NodeRef<'_>| {
        let is_scanned = name.statement().is_some_and(|it| it.text().starts_with("scanf"));
        if name.parent_kind() == "pointer_expression" {
            is_scanned
        } else {
            name.is_assigned()
                && name.statement().is_some_and(|it| it.text().starts_with(name.text()))
        }
    };
    let unused = trees.iter().flat_map(SourceTree::variables).filter(|variable| {
        let is_use = |it: &NodeRef<'_>| {
            is_plain_name(*it) && it.text() == variable.name.text() && *it != variable.name
        };
        let uses = variable.scope.descendants().filter(is_use).collect_vec();
        let is_local = variable.scope.function().is_function() && !variable.is_parameter;
        is_local && !uses.is_empty() && uses.iter().all(is_set)
    });
    let names =
        unused.map(|it| format!("`{}`", it.name.text())).unique().take(MAX_NAMED).collect_vec();
    let (gets, it) = if names.len() == 1 { ("gets a value", "it") } else { ("get values", "them") };
    (!names.is_empty()).then(|| {
        format!(
            "{} {gets} that nothing uses, so the result cannot depend on {it}.",
            text::list(names, "and")
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sources(body: &str) -> Sources {
        Sources::from([("a.c".to_owned(), format!("int main() {{ int a, b; {body} }}"))])
    }

    #[test]
    fn a_value_that_is_read_and_never_used_is_named() {
        let told = unused_values(&sources("scanf(\"%d%d\", &a, &b); f(a);")).unwrap();
        assert!(told.starts_with("`b` gets a value that nothing uses"), "{told}");
        assert_eq!(unused_values(&sources("a = 1; g(&b); f(a);")), None);
    }

    #[test]
    fn only_a_word_that_several_answers_have_and_the_code_lacks_is_named() {
        let answers = AnswerPair {
            expected: "Grade: failed, Anna".into(),
            actual: "D".into(),
            is_value: false,
        };
        let told = |other: &str| {
            unwritten_words(
                &sources("puts(\"grade\");"),
                "",
                &answers,
                &[AnswerPair { expected: other.into(), ..answers.clone() }],
            )
        };
        assert!(told("Grade: failed").unwrap().starts_with("The answer has \"failed\", which"));
        assert_eq!(told("Grade: B"), None);
    }
}
