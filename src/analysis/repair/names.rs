//! Repairs to names: their spelling, their declarations, and the headers and imports that give them.

use itertools::Itertools;

use super::broken::{Broken, Repair};
use crate::syntax::edits::Change;
use crate::syntax::{Dialect, Kind};

/// Besides the file's own words, a misspelt one is compared with these.
const COMMON_WORDS: &str = "main printf scanf getchar putchar strlen sqrt int float double char long void \
    return include define while for if else switch case break continue default struct sizeof cout cin endl \
    string using namespace String System Scanner Math Integer println length public static class boolean \
    true false null def import elif function const let console echo fn mut NULL EOF";
const HEADERS: &str = "stdio.h stdlib.h string.h math.h ctype.h stdbool.h limits.h iostream string vector algorithm cmath";
pub const TYPES: [&str; 10] =
    ["void", "int", "float", "double", "char", "long", "short", "String", "let", "boolean"];
/// Names, and the line that gives them: in Java, in C++, or in C.
#[rustfmt::skip]
const IMPORTS: [(&str, &str); 9] = [
    ("Scanner ArrayList List HashMap Map HashSet Set Arrays Collections Random LinkedList", "import java.util.*;"),
    ("cout cin endl string vector", "using namespace std;"),
    ("cout cin", "#include <iostream>"),
    ("vector", "#include <vector>"),
    ("sort reverse", "#include <algorithm>"),
    ("bool true false", "#include <stdbool.h>"),
    ("EOF NULL stdin FILE printf scanf", "#include <stdio.h>"),
    ("INT_MAX INT_MIN", "#include <limits.h>"),
    ("sqrt pow M_PI", "#include <math.h>"),
];

impl Broken<'_> {
    pub(super) fn naming(&self) -> Vec<Repair> {
        let mut all = self.header();
        let is_blamed = |at: &usize| {
            let (token, word) = (&self.tokens[*at], self.word_at(*at));
            token.kind == Kind::Word && (self.suspects.contains(&token.line) || self.names(word))
        };
        for at in (0..self.tokens.len()).filter(is_blamed).unique_by(|at| self.word_at(*at)) {
            let (word, is_named) = (self.word_at(at), self.names(self.word_at(at)));
            all.extend(self.respellings(at, if is_named { 2.6 } else { 1.2 }));
            all.extend(self.imports(at));
            all.extend(self.other_names(at));
            if self.dialect.is_typed() && !is_common(word) {
                all.extend(self.declarations(at, if is_named { 2.0 } else { 0.3 }));
            }
        }
        if self.names("main") {
            let words = (0..self.tokens.len()).filter(|at| self.word_at(at + 1) == "(");
            all.extend(
                words
                    .flat_map(|at| self.respellings(at, 2.0))
                    .filter(|it| it.changes[0].text == "main"),
            );
        }
        all
    }

    pub(super) fn places_of<'w>(&'w self, word: &'w str) -> impl Iterator<Item = usize> + 'w {
        (0..self.tokens.len()).filter(move |at| self.word_at(*at) == word)
    }

    fn is_declared(&self, word: &str) -> bool {
        let follows_type = |at: usize| {
            let start = (0..at)
                .rev()
                .take_while(|it| ![";", "{", "}", "=", ")"].contains(&self.word_at(*it)));
            start.into_iter().any(|it| TYPES.contains(&self.word_at(it)))
        };
        self.places_of(word).any(follows_type)
    }

    fn respellings(&self, at: usize, weight: f32) -> Vec<Repair> {
        let word = self.word_at(at);
        let own = self
            .tokens
            .iter()
            .filter(|token| token.kind == Kind::Word)
            .map(|token| self.word(token));
        let distance = |other: &str| match other.eq_ignore_ascii_case(word) {
            true => 0,
            false => strsim::damerau_levenshtein(word, other),
        };
        let most = (word.len() / 3).min(2);
        let near = own
            .chain(COMMON_WORDS.split(' '))
            .unique()
            .filter(|it| *it != word && distance(it) <= most);
        let respell = |other: &str| {
            let message = format!(
                "`{word}` on {{line}} is not known here: it seems to be `{other}`, spelt differently"
            );
            let change = |at: usize| Change::new(self.tokens[at].span.clone(), other);
            let first = self.repair(
                self.tokens[at].span.clone(),
                other,
                weight - 0.2 * distance(other) as f32,
                ("misspelt-name", message),
            );
            Repair { changes: self.places_of(word).map(change).collect(), ..first }
        };
        near.filter(|_| !is_common(word) && !self.is_declared(word)).map(respell).collect()
    }

    /// It is indexed or called, and is not an array or a function, as others in the file are.
    fn other_names(&self, at: usize) -> Vec<Repair> {
        let (word, bracket) = (self.word_at(at), self.word_at(at + 1));
        let (noun, is_blamed) = match bracket {
            "[" => (
                "an array",
                self.error.contains("subscripted") || self.error.contains("array required"),
            ),
            "(" => ("a function of yours", self.names(word) && self.error.contains("undefined")),
            _ => return Vec::new(),
        };
        let alike =
            (0..self.tokens.len()).filter(|it| is_blamed && self.word_at(it + 1) == bracket);
        let others = alike.map(|it| self.word_at(it)).unique();
        let others = others.filter(|it| *it != word && !is_common(it) && self.is_declared(it));
        let rename = |other: &str| {
            let told = ("undefined-name", format!("`{word}` on {{line}} is not {noun}"));
            let weight = 1.0 + strsim::jaro(&word.to_lowercase(), &other.to_lowercase()) as f32;
            let places = self.places_of(word).filter(|it| self.word_at(it + 1) == bracket);
            let changes =
                places.map(|it| Change::new(self.tokens[it].span.clone(), other)).collect();
            Repair { changes, ..self.repair(self.tokens[at].span.clone(), other, weight, told) }
        };
        others.map(rename).collect()
    }

    /// It is declared at the start of its function, loses a second declaration, or becomes an array.
    fn declarations(&self, at: usize, weight: f32) -> Vec<Repair> {
        let word = self.word_at(at);
        let Some(used) = self.places_of(word).find(|it| self.tokens[*it].line >= self.line) else {
            return Vec::new();
        };
        let mut all = Vec::new();
        let again = self
            .places_of(word)
            .filter(|it| self.tokens[*it].line == self.line)
            .skip_while(|it| Some(*it) == self.places_of(word).next());
        for used in again.take(1) {
            let message = format!("`{word}` is declared a second time on {{line}}");
            let (start, end) = (self.tokens[used - 1].span.start, self.tokens[used].span.clone());
            if TYPES.contains(&self.word_at(used - 1)) && self.word_at(used + 1) != "," {
                all.push(self.repair(
                    start..end.start,
                    "",
                    weight + 0.2,
                    ("declared-twice", message),
                ));
            } else if self.word_at(used - 1) == "," && [",", ";"].contains(&self.word_at(used + 1))
            {
                all.push(self.repair(
                    start..end.end,
                    "",
                    weight + 0.2,
                    ("declared-twice", message),
                ));
            } else if self.word_at(used + 1) == "," {
                all.push(self.repair(
                    end.start..self.tokens[used + 1].span.end,
                    "",
                    weight + 0.2,
                    ("declared-twice", message),
                ));
            }
        }
        if self.word_at(used + 1) == "["
            && self.word_at(used + 2) == "]"
            && self.word_at(used + 3) != "="
        {
            let (inside, message) = (
                self.tokens[used + 1].span.end,
                format!("The array `{word}` on {{line}} needs a size"),
            );
            all.push(self.repair(inside..inside, "1000", weight + 0.3, ("array-size", message)));
        }
        let mut open = Vec::new();
        for before in 0..used {
            match self.word_at(before) {
                "{" => open.push(before),
                "}" => drop(open.pop()),
                _ => {}
            }
        }
        let body = open
            .get(usize::from(self.dialect == Dialect::Java))
            .filter(|_| self.word_at(used + 1) != "(");
        let (Some(body), false) = (body, self.dialect == Dialect::Rust) else { return all };
        let start = self.tokens[*body].span.end;
        let size = if self.word_at(used + 1) == "[" && self.dialect == Dialect::C {
            "[1000] = {0}"
        } else {
            " = 0"
        };
        let why = if self.is_declared(word) {
            "outside the block that declares it"
        } else {
            "and is never declared"
        };
        for (rank, kind) in ["int", "double", "char"].into_iter().enumerate() {
            let told = ("undefined-name", format!("`{word}` is used on {{line}} {why}"));
            let repair = self.repair(
                start..start,
                &format!(" {kind} {word}{size};"),
                weight - 0.6 * rank as f32,
                told,
            );
            all.push(Repair { line: self.tokens[used].line, ..repair });
        }
        all
    }

    fn imports(&self, at: usize) -> Vec<Repair> {
        let word = self.word_at(at);
        let fits = |line: &str| match self.dialect {
            Dialect::Java => line.starts_with("import"),
            Dialect::C => !line.starts_with("import") && (self.is_cpp || line.ends_with(".h>")),
            _ => false,
        };
        let is_needed = |(names, line): &(&str, &str)| {
            names.split(' ').contains(&word) && fits(line) && !self.text.contains(line)
        };
        let heads = self.text.match_indices('\n').map(|(end, _)| (self.line_start(end), end));
        let mut heads = heads.filter(|(start, _)| {
            ["#include", "package "].iter().any(|it| self.text[*start..].starts_with(it))
        });
        let place = heads.next_back().map_or(0, |(_, end)| end + 1);
        let import = |(_, line): (&str, &str)| {
            let told = (
                "missing-import",
                format!("`{word}` on {{line}} needs `{line}` at the top of the file"),
            );
            Repair {
                line: self.tokens[at].line,
                ..self.repair(place..place, &format!("{line}\n"), 2.7, told)
            }
        };
        IMPORTS.into_iter().filter(is_needed).map(import).collect()
    }

    fn header(&self) -> Vec<Repair> {
        let (start, line) = self.line_at(self.line);
        if self.dialect != Dialect::C
            || !line.trim_start().starts_with(['#', 'i'])
            || line.contains(';')
        {
            return Vec::new();
        }
        let squeezed: String = line.split_whitespace().collect();
        let near = |header: &str| {
            strsim::damerau_levenshtein(&squeezed.to_lowercase(), &format!("#include<{header}>"))
        };
        let nearest =
            HEADERS.split(' ').min_by_key(|header| near(header)).filter(|header| near(header) <= 3);
        let mend = |header: &str| {
            let message = format!(
                "Check the spelling of {{line}}, which seems to mean `#include <{header}>`"
            );
            self.repair(
                start..start + line.len(),
                &format!("#include <{header}>"),
                3.0,
                ("misspelt-header", message),
            )
        };
        Vec::from_iter(nearest.map(mend))
    }
}

fn is_common(word: &str) -> bool {
    COMMON_WORDS.split(' ').contains(&word)
}
