//! Finding in a class's source why its constructor never reads the file that it is given.

use crate::assignments::cave::calls::CLASS;
use crate::assignments::cave::mistakes::Mistake;
use crate::languages::Project;
use crate::model::{Files, Location};
use crate::syntax::{Kind, ParsedFile, Token};
use crate::text;

/// The calls that take a file's name.
const OPENERS: [&str; 8] = [
    "File",
    "FileReader",
    "FileInputStream",
    "RandomAccessFile",
    "Paths.get",
    "Path.of",
    "getResource",
    "getResourceAsStream",
];

type Word<'a> = (&'a Token, &'a str);

/// The mistake, and the line that makes it. An empty constructor is one only if the rest of the
/// class `is_begun`, since the starter has one too.
pub fn find_mistake(
    project: &Project,
    files: &Files,
    is_begun: bool,
) -> Option<(Mistake, Location)> {
    let source = text::decode(files.get(&project.entry)?);
    let (mistake, line) = in_source(&ParsedFile::new(&project.entry, source), is_begun)?;
    Some((mistake, Location::new(project.entry.clone(), line)))
}

fn in_source(file: &ParsedFile, is_begun: bool) -> Option<(Mistake, u32)> {
    let words: Vec<Word<'_>> = file.words().collect();
    let (parameter, body) = constructor(&words).filter(|(_, body)| is_begun || !body.is_empty())?;
    let uses = || (0..body.len()).filter(|&at| body[at].1 == parameter.1);
    let is_variable = |at: usize| at == 0 || body[at - 1].1 != ".";
    let is_assigned = |at: usize| body.get(at + 1).is_some_and(|next| next.1 == "=");
    let Some(first_use) = uses().find(|&at| is_variable(at)) else {
        return Some((Mistake::IgnoresFile, parameter.0.line));
    };
    if is_assigned(first_use) {
        let is_constant = matches!(body.get(first_use + 2..first_use + 4), Some([(value, _), (_, ";")]) if value.kind == Kind::Literal);
        return is_constant.then_some((Mistake::IgnoresFile, body[first_use].0.line));
    }
    if let Some((token, _)) = arguments(body, "Scanner").find(|word| word.1 == parameter.1) {
        return Some((Mistake::ScansFileName, token.line));
    }
    // The name may reach another method of the class, or a field, before it is used.
    let opened: Vec<Word<'_>> = OPENERS.iter().flat_map(|name| arguments(&words, name)).collect();
    let is_file_name = |(_, word): &Word<'_>| {
        *word == parameter.1 || (is_string(&words, word) && word.to_lowercase().contains("name"))
    };
    match opened.first() {
        Some((first, _)) if opened.iter().all(|(token, _)| token.kind == Kind::Literal) => {
            Some((Mistake::IgnoresFile, first.line))
        }
        Some(_) => None,
        None => {
            Some((Mistake::ScansFileName, arguments(&words, "Scanner").find(is_file_name)?.0.line))
        }
    }
}

/// The parameter of `CaveExplorer(String)`, and the words of its body.
fn constructor<'w, 'a>(words: &'w [Word<'a>]) -> Option<(Word<'a>, &'w [Word<'a>])> {
    let parameter = (0..words.len()).find_map(|at| match &words[at..] {
        [(_, CLASS), (_, "("), (_, "String"), _, (_, ")"), ..] => Some(at + 3),
        [(_, CLASS), (_, "("), (_, "final"), (_, "String"), _, (_, ")"), ..] => Some(at + 4),
        _ => None,
    })?;
    let rest = &words[parameter..];
    let body = &rest[rest.iter().position(|word| word.1 == "{")? + 1..];
    let mut depth = 1;
    let end = body.iter().position(|word| {
        depth += i32::from(word.1 == "{") - i32::from(word.1 == "}");
        depth == 0
    })?;
    Some((words[parameter], &body[..end]))
}

/// The first word of the first argument of each call of `name`. A literal that is only the start
/// of the argument is given as the word after it, so that it does not pass for a constant.
fn arguments<'a>(words: &[Word<'a>], name: &str) -> impl Iterator<Item = Word<'a>> {
    let pattern: Vec<&str> = itertools::intersperse(name.split('.'), ".").chain(["("]).collect();
    words.windows(pattern.len() + 2).filter_map(move |window| {
        let ([.., first, next], true) =
            (window, window.iter().zip(&pattern).all(|(a, b)| a.1 == *b))
        else {
            return None;
        };
        Some(if [")", ","].contains(&next.1) { *first } else { *next })
    })
}

fn is_string(words: &[Word<'_>], name: &str) -> bool {
    words.windows(2).any(|pair| (pair[0].1, pair[1].1) == ("String", name))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(body: &str, rest: &str) -> Option<Mistake> {
        let source =
            format!("class CaveExplorer {{ CaveExplorer(String f) throws E {{ {body} }} {rest} }}");
        in_source(&ParsedFile::new("CaveExplorer.java", source), true).map(|(mistake, _)| mistake)
    }

    #[test]
    fn a_scanner_on_the_name_is_found() {
        for (body, rest) in [
            ("try { read(new Scanner(f)); } catch (E e) {}", ""),
            ("File file = new File(f); Scanner in = new java.util.Scanner(f);", ""),
            ("load(f);", "void load(String fileName) { in = new Scanner(fileName); }"),
        ] {
            assert_eq!(found(body, rest), Some(Mistake::ScansFileName), "{body}");
        }
    }

    #[test]
    fn a_name_that_is_dropped_is_found() {
        for (body, rest) in [
            ("", ""),
            ("read(new Scanner(System.in)); /* f */", ""),
            ("read(new Scanner(new File(\"f\")));", "void other(String f) { new File(f); }"),
            ("f = \"cave.txt\"; read(new File(f));", ""),
            ("this.f = f; load();", "void load() { read(Path.of(\"cave.txt\")); }"),
        ] {
            assert_eq!(found(body, rest), Some(Mistake::IgnoresFile), "{body}");
        }
    }

    #[test]
    fn a_constructor_that_opens_its_file_is_not_blamed() {
        for (body, rest) in [
            ("read(new Scanner(new File(f)));", ""),
            ("read(new Scanner(new File(\"src/\" + f)));", ""),
            ("f = Files.readString(Path.of(f)); read(new Scanner(f));", ""),
            ("parse(Files.readString(Paths.get(f)));", "void parse(String f) { new Scanner(f); }"),
            ("parse(Reader.load(f));", "void parse(String text) { new Scanner(text); }"),
        ] {
            assert_eq!(found(body, rest), None, "{body}");
        }
    }
}
