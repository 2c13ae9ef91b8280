//! Failures that come from a source which is saved in a legacy code page.
//!
//! Such a file does not say which code page it has, so its letters outside ASCII may be misread.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::judged::{JudgedCase, names};
use crate::model::{Explanation, ExplanationKind, Finding, Location, Note};
use crate::syntax::{Dialect, Kind, ParsedFile};
use crate::text::{self, Encoding};

const CODE: &str = "source-encoding";
const HINT: &str = "Save the file as UTF-8, which your editor offers under Save As or Encoding, \
    and hand it in again.";
/// Bounds the work on a source that is full of text.
const MAX_WORDS: usize = 200;
/// These come with pasted text in any encoding, and have an explanation of their own.
const PASTED: [char; 6] = ['“', '”', '‘', '’', '–', '\u{A0}'];

/// What the student is told, and what staff are asked.
pub struct EncodingProblem {
    pub explanation: Explanation,
    pub note: Note,
}

struct LegacySource<'a> {
    path: &'a str,
    /// As it was guessed.
    encoding: Encoding,
    parsed: ParsedFile,
}

impl<'a> LegacySource<'a> {
    fn new(&(path, saved): &(&'a str, &[u8])) -> Option<LegacySource<'a>> {
        let encoding = Encoding::of(saved);
        let parsed = || ParsedFile::new(path, text::decode(saved));
        encoding.is_legacy().then(|| LegacySource { path, encoding, parsed: parsed() })
    }

    /// Its compiler takes the bytes as they are, where others get them turned into UTF-8.
    fn keeps_bytes(&self) -> bool {
        matches!(self.parsed.dialect(), Some(Dialect::C | Dialect::Php) | None)
    }

    /// Each word of a string that has a letter outside ASCII, with its line.
    fn words(&self) -> impl Iterator<Item = (u32, &str)> {
        let strings = self.parsed.words().filter(|(token, _)| token.kind == Kind::Literal);
        let words = strings.flat_map(|(token, string)| {
            let is_gap = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric();
            string.split(is_gap).map(|word| (token.line, word))
        });
        words.filter(|(_, word)| !word.is_ascii()).take(MAX_WORDS)
    }

    /// What the author may have meant by a word, other than what the program has.
    fn other_readings(&self, word: &str) -> impl Iterator<Item = String> {
        let readings = text::legacy_readings(self.encoding.encode(word));
        readings.filter(move |other| !other.is_ascii() && (self.keeps_bytes() || other != word))
    }

    /// Whether the output is the answer once its words are read in another code page.
    fn is_only_misread(&self, expected: &str, actual: &str) -> bool {
        let is_misread = |(wanted, given): (&str, &str)| {
            let bytes = if self.keeps_bytes() {
                text::printed_bytes(given)
            } else {
                self.encoding.encode(given)
            };
            text::legacy_readings(bytes).any(|reading| reading == wanted)
        };
        let (wanted, given) = (expected.split_ascii_whitespace(), actual.split_ascii_whitespace());
        let mut differences = wanted.clone().zip(given.clone()).filter(|(a, b)| a != b).peekable();
        wanted.count() == given.count()
            && differences.peek().is_some()
            && differences.all(is_misread)
    }

    fn problem(&self, line: u32, effect: &str, cases: Vec<String>) -> EncodingProblem {
        problem(self.path, line, "in a legacy encoding and not as UTF-8", effect, cases)
    }
}

/// `sources` are the student's files as they were saved. Cases are claimed only where reading the
/// output in another code page gives the answer. On weaker signs the explanation has none.
pub fn explain_encoding(
    sources: &[(&str, &[u8])],
    failed: &[JudgedCase<'_>],
) -> Option<EncodingProblem> {
    let sources = sources.iter().filter(|_| !failed.is_empty()).filter_map(LegacySource::new);
    let problems = sources.filter_map(|source| {
        let (line, _) = source.words().next()?;
        let answers = failed.iter().filter_map(|judged| Some((judged, judged.answers()?)));
        let answers = answers.collect_vec();
        let proven =
            answers.iter().filter(|(_, pair)| source.is_only_misread(&pair.expected, &pair.actual));
        let cases = names(proven.map(|(judged, _)| *judged));
        if !cases.is_empty() {
            return Some(source.problem(line, "come out wrong", cases));
        }
        let differs_outside_ascii = answers.iter().any(|(_, pair)| {
            let actual = String::from_utf8_lossy(&text::printed_bytes(&pair.actual)).into_owned();
            !pair.expected.split_whitespace().eq(actual.split_whitespace())
                && ascii_outline(&pair.expected) == ascii_outline(&actual)
        });
        let readings: BTreeSet<String> =
            source.words().flat_map(|(_, word)| source.other_readings(word)).collect();
        let mut texts = failed.iter().flat_map(texts_of).filter(|text| !text.is_ascii());
        (differs_outside_ascii || texts.any(|text| readings.iter().any(|word| text.contains(word))))
            .then(|| source.problem(line, "may be misread", Vec::new()))
    });
    problems.min_by_key(|problem| problem.explanation.cases.is_empty())
}

/// What a case gives and wants. A test says that only in its message.
fn texts_of(judged: &JudgedCase<'_>) -> Vec<String> {
    let of_test =
        judged.case.test().into_iter().flat_map(|_| judged.outcome.failures(judged.checks));
    let messages = of_test.filter_map(|result| Some(result.finding.as_ref()?.message.clone()));
    messages.chain([judged.input()]).chain(judged.expected().map(|pair| pair.expected)).collect()
}

/// The words, with one `?` for each run of letters outside ASCII.
fn ascii_outline(text: &str) -> String {
    let letters = text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
    letters
        .dedup_by(|a, b| !a.is_ascii() && !b.is_ascii())
        .map(|c| if c.is_ascii() { c } else { '?' })
        .collect()
}

/// For a build that fails on a name with letters outside ASCII, or on UTF-16 that is not marked.
pub fn explain_encoding_in_build(
    sources: &[(&str, &[u8])],
    error: &Finding,
) -> Option<EncodingProblem> {
    let is_unmarked_utf16 = |(_, saved): &&(&str, &[u8])| {
        let zeros = text::decode(saved).matches('\0').count();
        zeros > 0 && zeros * 3 >= saved.len()
    };
    if let Some((path, _)) = sources.iter().find(is_unmarked_utf16) {
        let saved = "as UTF-16 without a byte-order mark and not as UTF-8";
        return Some(problem(path, 1, saved, "cannot be read, and nor can the rest", Vec::new()));
    }
    let Location { file, line, .. } = error.location.as_ref()?;
    let source = LegacySource::new(sources.iter().find(|(path, _)| path == file)?)?;
    let is_misread = |c: char| {
        !c.is_ascii() && !PASTED.contains(&c) && (source.keeps_bytes() || !c.is_alphabetic())
    };
    let is_broken =
        source.parsed.words().filter(|(token, _)| token.line == *line).any(|(token, word)| {
            if token.kind != Kind::Literal {
                return word.contains(is_misread);
            }
            // In Shift JIS and Big5 the second byte of a letter may be that of a backslash.
            let has_backslash =
                |c: char| !c.is_ascii() && source.encoding.encode(&c.to_string()).contains(&b'\\');
            source.keeps_bytes() && word.contains(has_backslash)
        });
    is_broken.then(|| source.problem(*line, "do not compile", Vec::new()))
}

fn problem(
    path: &str,
    line: u32,
    saved: &str,
    effect: &str,
    cases: Vec<String>,
) -> EncodingProblem {
    let message = format!("{path} is saved {saved}, so its letters outside ASCII {effect}");
    let question = format!("{message}. Staff should check whether the lost points are deserved.");
    EncodingProblem {
        note: Note::for_review(CODE, question).about(path),
        explanation: Explanation {
            location: Some(Location::new(path.to_owned(), line)),
            cases,
            ..Explanation::new(ExplanationKind::Warning, CODE, message, HINT)
        },
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1252, WINDOWS_1254, WINDOWS_1257};

    use super::*;

    #[test]
    fn output_is_blamed_on_the_encoding_only_if_another_reading_gives_the_answer() {
        for (codec, answer) in [
            (WINDOWS_1250, "Błąd: zła wartość"),
            (WINDOWS_1254, "Yanlış değer"),
            (WINDOWS_1257, "Klaidų nėra"),
        ] {
            let saved = codec.encode(answer).0;
            let source = |path| LegacySource {
                path,
                encoding: Encoding::Windows1252,
                parsed: ParsedFile::new(path, ""),
            };
            let (misread, raw) = (WINDOWS_1252.decode(&saved).0, text::output(&saved));
            assert!(source("A.java").is_only_misread(answer, &misread), "{answer}");
            assert!(source("a.c").is_only_misread(answer, &raw), "{answer}");
            assert!(
                !source("A.java").is_only_misread(&format!("{answer} 1"), &format!("{misread} 2"))
            );
            assert!(!source("A.java").is_only_misread("café", "cafe"));
        }
    }

    #[test]
    fn a_failed_build_is_blamed_on_the_encoding_only_where_that_breaks_the_line() {
        let is_blamed = |path: &str, saved: &[u8]| {
            let location = Some(Location::new(path.to_owned(), 1));
            explain_encoding_in_build(&[(path, saved)], &Finding { location, ..Finding::new("") })
                .is_some()
        };
        let western = |text| Encoding::Windows1252.encode(text);
        assert!(is_blamed("a.c", &western("int größe;")));
        assert!(is_blamed("a.c", &SHIFT_JIS.encode("puts(\"これは計算の結果の表\");").0));
        assert!(is_blamed("a.py", b"x\0=\x001\0"));
        assert!(!is_blamed("A.java", &western("int größe")));
        assert!(!is_blamed("a.c", &western("puts(\"größe\") // größe")));
        assert!(!is_blamed("a.c", &western("puts(“a”); // größe")));
        assert!(!is_blamed("a.c", "int größe".as_bytes()));
    }
}
