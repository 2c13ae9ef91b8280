//! The declarations of C and C++. They are read from tokens, since the grammar cannot know that
//! a macro such as `TEST_CASE("a") { ... }` stands for a function.

use itertools::Itertools;

use super::declaration::{Declaration, DeclarationKind};
use crate::syntax::file::ParsedFile;
use crate::syntax::token::{Kind, Token};

type Word<'a> = (&'a Token, &'a str);

/// What a `{` opens, by the words of its statement before it.
enum Opening {
    Namespace,
    /// With the index of its name.
    Class(usize),
    Function(usize),
    /// The statement goes on after it, as after an initializer.
    Other,
}

pub fn declarations(file: &ParsedFile) -> Vec<Declaration> {
    let (words, text) = (without_directives(file), file.text());
    let mut found: Vec<Declaration> = Vec::new();
    // For each open brace, the index of its class in `found`.
    let mut open: Vec<Option<usize>> = Vec::new();
    let (mut start, mut at) = (0, 0);
    // The indexes of the statement's words that are in no brackets.
    let mut outer: Vec<usize> = Vec::new();
    while let Some(&(token, word)) = words.get(at) {
        let declare = |kind, name: usize, end: usize| Declaration {
            kind,
            name: words[name].1.to_owned(),
            classes: open.iter().flatten().map(|&class| found[class].name.clone()).collect(),
            line: words[name].0.line,
            span: words[start].0.span.start..words[end].0.span.end,
            body: (word == "{").then(|| token.span.start..words[end].0.span.end),
            signature: signature(&words[start..at], text),
            is_test: false,
        };
        let mut ends_statement = true;
        match (word, (word == "{").then(|| opening(&words, &outer))) {
            (_, Some(Opening::Namespace)) => open.push(None),
            (_, Some(Opening::Class(name))) => {
                found.push(declare(DeclarationKind::Class, name, closing(&words, at)));
                open.push(Some(found.len() - 1));
            }
            (_, Some(Opening::Function(name))) => {
                let end = closing(&words, at);
                let mut function = declare(DeclarationKind::Function, name, end);
                // Kits store signatures, and a constructor's initializers are part of the solution.
                let head = member_list(&words, &outer).unwrap_or(at);
                function.signature = signature(&words[start..head], text);
                function.is_test = name == start && is_test_macro(words[name].1);
                if function.is_test {
                    function.name = format!("{}:{}", function.name, function.line);
                }
                found.push(function);
                at = end;
            }
            ("}", _) => drop(open.pop()),
            (";", _) => {
                let name = variable(&words, &outer).filter(|_| open.iter().all(Option::is_none));
                let declared = name.map(|name| declare(DeclarationKind::Variable, name, at));
                found.extend(declared.map(|one| Declaration { signature: String::new(), ..one }));
            }
            (":", _) if at > 0 && ["public", "private", "protected"].contains(&words[at - 1].1) => {
            }
            _ => {
                ends_statement = false;
                outer.push(at);
                if ["(", "[", "{"].contains(&word) {
                    at = closing(&words, at);
                }
            }
        }
        at += 1;
        if ends_statement {
            start = at;
            outer.clear();
        }
    }
    found
}

fn is_test_macro(name: &str) -> bool {
    !name.contains(char::is_lowercase) && (name.contains("TEST") || name.starts_with("SCENARIO"))
}

fn without_directives(file: &ParsedFile) -> Vec<Word<'_>> {
    let (mut words, mut previous_line, mut skipped_line) = (Vec::new(), 0, 0);
    for (token, word) in file.words() {
        if word == "#" && token.line > previous_line {
            skipped_line = token.line;
        }
        if token.line > skipped_line {
            words.push((token, word));
        } else if word == "\\" {
            skipped_line = token.line + 1;
        }
        previous_line = token.line;
    }
    words
}

/// The index of the bracket that closes the one at `open`, or of the last word.
fn closing(words: &[Word<'_>], open: usize) -> usize {
    let mut depth = 0;
    let closes = |(_, word): &Word<'_>| {
        depth += i32::from(["(", "[", "{"].contains(word));
        depth -= i32::from([")", "]", "}"].contains(word));
        depth == 0
    };
    words[open..].iter().position(closes).map_or(words.len() - 1, |count| open + count)
}

fn opening(words: &[Word<'_>], outer: &[usize]) -> Opening {
    // A long initializer is not searched again at each of its braces.
    const MAX_HEAD_WORDS: usize = 400;
    let outer = &outer[..outer.len().min(MAX_HEAD_WORDS)];
    let find = |wanted: &[&str]| outer.iter().copied().find(|&at| wanted.contains(&words[at].1));
    let is_name = |at: &usize| words.get(*at).is_some_and(|(token, _)| token.kind == Kind::Word);
    let last = outer.last().map(|&at| words[at].0.kind);
    if find(&["namespace"]).is_some() || find(&["extern"]).is_some() && last == Some(Kind::Literal)
    {
        return Opening::Namespace;
    }
    let is_call =
        |&&at: &&usize| at > 0 && words[at].1 == "(" && !words[at - 1].1.starts_with("__");
    let parameters = outer.iter().find(is_call).copied();
    let name = find(&["operator"]).or(parameters.map(|at| at - 1)).filter(is_name);
    let is_template = find(&["template"]).is_some();
    if find(&["="]).is_some_and(|at| name.is_none_or(|name| at < name) && !is_template) {
        return Opening::Other;
    }
    if let Some(name) = name {
        // In `S() : n{1} {`, the first brace follows a member's name.
        let is_member = member_list(words, outer).is_some() && last == Some(Kind::Word);
        return if is_member { Opening::Other } else { Opening::Function(name) };
    }
    let keyword = outer.iter().rfind(|&&at| ["class", "struct", "union"].contains(&words[at].1));
    match keyword.map(|at| at + 1).filter(is_name) {
        Some(name) if find(&["enum"]).is_none() => Opening::Class(name),
        _ => Opening::Other,
    }
}

/// The index of the colon after a constructor's parameters.
fn member_list(words: &[Word<'_>], outer: &[usize]) -> Option<usize> {
    let is_colon = |at: usize| words.get(at).is_some_and(|(_, word)| *word == ":");
    let mut after = outer.iter().copied().skip_while(|&at| words[at].1 != "(");
    after.find(|&at| is_colon(at) && !is_colon(at + 1) && !is_colon(at - 1))
}

/// The index of the name, if the statement gives one variable a value.
fn variable(words: &[Word<'_>], outer: &[usize]) -> Option<usize> {
    let has = |wanted: &[&str]| outer.iter().any(|&at| wanted.contains(&words[at].1));
    let end = outer.iter().copied().find(|&at| ["=", "[", "{", "("].contains(&words[at].1))?;
    let is_single = has(&["=", "{"]) && !has(&["typedef", "using", "enum", "operator"]);
    let name = end.checked_sub(1).filter(|&at| words[at].0.kind == Kind::Word)?;
    let is_type = ["struct", "union"].contains(&words[name].1);
    (is_single && !is_type && words[end].1 != "(").then_some(name)
}

/// Without comments, on one line.
fn signature(words: &[Word<'_>], text: &str) -> String {
    let spaced = words.iter().map(|(token, word)| {
        let is_apart = text[..token.span.start].ends_with(char::is_whitespace);
        format!("{}{word}", if is_apart { " " } else { "" })
    });
    spaced.format("").to_string().trim_start().to_owned()
}
