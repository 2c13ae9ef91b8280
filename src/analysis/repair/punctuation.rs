//! Repairs that add, drop or replace one symbol near the error.

use super::broken::{Broken, Repair};
use crate::syntax::edits::Change;
use crate::syntax::{Dialect, Kind};

/// What is written, what is meant, and how likely that is.
#[rustfmt::skip]
const MISTYPED: [(&str, &str, f32); 36] = [
    (",", ";", 0.6), (";", ",", 0.6), (":", ";", 0.9), (";", ":", 0.5), (".", ",", 0.7), (".", ";", 0.5),
    ("=", "==", 0.5), ("==", "=", 0.3), ("=<", "<=", 1.2), ("=>", ">=", 1.2), ("=!", "!=", 1.0), ("<>", "!=", 1.0),
    ("< =", "<=", 1.2), ("> =", ">=", 1.2), ("= =", "==", 1.2), ("! =", "!=", 1.2), ("& &", "&&", 1.2), ("| |", "||", 1.2),
    ("->", ".", 0.4), (".", "->", 0.4), ("}", ")", 0.4), (")", "}", 0.2), ("]", ")", 0.4), (")", "]", 0.4),
    ("{", "(", 0.3), ("(", "{", 0.2), ("%", "&", 0.5), ("$", "&", 0.8), ("<<", ">>", 0.4), (">>", "<<", 0.4),
    ("!==", "!=", 1.5), ("===", "==", 1.5),
    ("for", "while", 0.3), ("for", "if", 0.25), ("else if", "if", 0.3), ("else", "", 0.25),
];
#[rustfmt::skip]
const OTHER_LANGUAGES: [(&str, &str, bool); 9] = [
    ("else if", "elif", true), ("elseif", "elif", true), ("&&", " and ", true), ("||", " or ", true), ("++", " += 1", true),
    ("elif", "else if", false), ("elseif", "else if", false), ("and", "&&", false), ("or", "||", false),
];
const MISSING: [(&str, f32); 11] = [
    (" &&", 0.15),
    (";", 0.3),
    (")", 0.6),
    ("(", 0.4),
    (",", 0.5),
    ("]", 0.4),
    ("[", 0.2),
    (":", 0.1),
    ("*", 0.2),
    ("=", 0.1),
    ("+", 0.1),
];
#[rustfmt::skip]
const LOOKALIKES: [(char, &str); 12] = [
    ('“', "\""), ('”', "\""), ('‘', "'"), ('’', "'"), ('–', "-"), ('−', "-"),
    ('\u{A0}', " "), ('\u{200B}', ""), ('；', ";"), ('（', "("), ('）', ")"), ('，', ","),
];

impl Broken<'_> {
    pub(super) fn punctuation(&self) -> Vec<Repair> {
        let mut all = Vec::from_iter(self.lookalikes());
        for (rank, line) in self.suspects.iter().enumerate() {
            let mut own = Vec::new();
            for at in (0..self.tokens.len()).filter(|at| self.tokens[*at].line == *line) {
                own.extend(self.insertions(at));
                own.extend(self.replacements(at));
            }
            own.extend(self.quotes(*line));
            own.extend(self.whole_string(*line));
            own.iter_mut().for_each(|repair| repair.weight *= 0.8f32.powi(rank as i32));
            all.extend(own);
        }
        all
    }

    fn insertions(&self, at: usize) -> Vec<Repair> {
        let (token, word) = (&self.tokens[at], self.word_at(at));
        let ends_line = self.tokens.get(at + 1).is_none_or(|next| next.line > token.line);
        let ender = if self.dialect == Dialect::Python { ":" } else { ";" };
        let place = match ends_line {
            true => "at the end of {line}".to_owned(),
            false => format!("after `{}` on {{line}}", crate::text::excerpt(word, 20)),
        };
        let insert = |(symbol, weight): (&str, f32)| {
            let code = match symbol {
                ";" => "missing-semicolon",
                ":" => "missing-colon",
                "(" | ")" | "[" | "]" => "unbalanced-brackets",
                _ => "missing-symbol",
            };
            let is_last = ends_line || [";", "{", ":"].contains(&self.word_at(at + 1));
            let weight = match symbol {
                _ if symbol == ender && ends_line => 1.5,
                ")" if is_last => 1.0,
                "," if token.kind == Kind::Literal && word.starts_with('"') => 1.2,
                "*" if self.error.contains("called object") && self.word_at(at + 1) == "(" => 1.5,
                _ => weight,
            };
            let weight = weight * if self.names(symbol) { 1.5 } else { 1.0 };
            self.repair(
                token.span.end..token.span.end,
                symbol,
                weight,
                (code, format!("A `{}` is missing {place}", symbol.trim())),
            )
        };
        let mut all = Vec::from_iter(MISSING.map(insert));
        if word == "else" && !["{", ":", "if"].contains(&self.word_at(at + 1)) && !ends_line {
            let (range, text) = (
                token.span.clone(),
                if self.dialect == Dialect::Python { "elif" } else { "else if" },
            );
            let message =
                format!("The `else` on {{line}} has a condition, so it needs to be `{text}`");
            all.push(self.repair(range, text, 3.0, ("else-with-condition", message)));
        }
        all.extend(self.parentheses(at).into_iter().chain(self.implied_product(at)));
        if word == "print" && self.dialect == Dialect::Python && self.word_at(at + 1) != "(" {
            let last = self.tokens.iter().rfind(|other| other.line == token.line).unwrap_or(token);
            let printed = self.text[token.span.end..last.span.end].trim();
            let message = "`print` on {line} needs parentheses, since this is Python 3".to_owned();
            all.push(self.repair(
                token.span.end..last.span.end,
                &format!("({printed})"),
                3.0,
                ("python-2", message),
            ));
        }
        all
    }

    /// Round a condition, up to the `{` or the end of its line.
    fn parentheses(&self, at: usize) -> Option<Repair> {
        let (word, line) = (self.word_at(at), self.tokens[at].line);
        let needs_them = ![Dialect::Python, Dialect::Rust].contains(&self.dialect);
        (needs_them && ["if", "while", "switch"].contains(&word)).then_some(())?;
        let is_inside =
            |it: &usize| self.tokens[*it].line == line && !["{", ";"].contains(&self.word_at(*it));
        let last = (at + 1..self.tokens.len()).take_while(is_inside).last()?;
        let (start, end) = (self.tokens[at + 1].span.start, self.tokens[last].span.end);
        let message = format!("The whole condition of the `{word}` on {{line}} needs parentheses");
        let weight = if self.word_at(at + 1) == "(" { 0.8 } else { 3.0 };
        let mut repair = self.repair(start..start, "(", weight, ("unbalanced-brackets", message));
        repair.changes.push(Change::new(end..end, ")"));
        Some(repair)
    }

    /// As in `2x`.
    fn implied_product(&self, at: usize) -> Option<Repair> {
        let (start, word) = (self.tokens[at].span.start, self.word_at(at));
        let digits = word.find(char::is_alphabetic).filter(|digits| *digits > 0)?;
        word[..digits].parse::<f64>().ok()?;
        let message = format!("`{word}` on {{line}} needs a `*` to multiply");
        Some(self.repair(start + digits..start + digits, "*", 1.5, ("missing-symbol", message)))
    }

    fn replacements(&self, at: usize) -> Vec<Repair> {
        let (token, word) = (&self.tokens[at], self.word_at(at));
        let (start, rest) = (token.span.start, &self.text[token.span.start..]);
        let is_python = self.dialect == Dialect::Python;
        let foreign = OTHER_LANGUAGES.iter().filter(|(.., for_python)| *for_python == is_python);
        let known =
            MISTYPED.into_iter().chain(foreign.map(|(written, meant, _)| (*written, *meant, 2.0)));
        let is_written = |(written, ..): &(&str, &str, f32)| {
            token.kind != Kind::Literal && rest.starts_with(written) && written.len() >= word.len()
        };
        let replace = |(written, meant, weight): (&str, &str, f32)| {
            let is_assignment =
                written == "=" && (self.error.contains("lvalue") || self.names("=="));
            let code = if written == "=" { "assignment-in-condition" } else { "wrong-symbol" };
            let message = match meant {
                "" => format!("The `{written}` on {{line}} has no `if` to belong to"),
                _ => format!("`{written}` on {{line}} needs to be `{}`", meant.trim()),
            };
            let ends_line = self.tokens.get(at + 1).is_none_or(|next| next.line > token.line);
            let weight = if meant == ";" && ends_line { 1.6 } else { weight };
            self.repair(
                start..start + written.len(),
                meant,
                if is_assignment { 3.0 } else { weight },
                (code, message),
            )
        };
        let mut all = Vec::from_iter(known.filter(is_written).map(replace));
        let is_doubled = word == self.word_at(at + 1);
        let weight = match token.kind {
            _ if word == "," && [")", ";"].contains(&self.word_at(at + 1)) => 1.5,
            Kind::Symbol if is_doubled || [")", ","].contains(&word) => 0.7,
            Kind::Symbol => 0.4,
            _ => 0.08,
        };
        let before = at.checked_sub(1).map(|it| self.word_at(it)).filter(|_| !is_doubled);
        let after = before
            .map(|it| format!(" after `{}`", crate::text::excerpt(it, 20)))
            .unwrap_or_default();
        let message =
            format!("One `{}` is too many{after} on {{line}}", crate::text::excerpt(word, 20));
        all.push(self.repair(token.span.clone(), "", weight, ("extra-symbol", message)));
        all
    }

    /// A line with an odd number of quotes gets one more, at each place where a string may begin or end.
    fn quotes(&self, line: u32) -> Vec<Repair> {
        let (start, code) = self.line_at(line);
        let mut all = Vec::new();
        for quote in ["\"", "'"].into_iter().filter(|quote| code.matches(quote).count() % 2 == 1) {
            let told =
                || ("unclosed-string", format!("A `{quote}` is missing in the string on {{line}}"));
            let ends = code
                .match_indices([',', ')', ';'])
                .map(|(at, symbol)| (at, if symbol == "," { 1.6 } else { 1.5 }));
            let starts = code.match_indices('(').map(|(at, _)| (at + 1, 1.4));
            for (at, weight) in ends.chain(starts).chain([(code.trim_end().len(), 1.0)]) {
                all.push(self.repair(start + at..start + at, quote, weight, told()));
            }
            for (at, _) in code.match_indices(quote) {
                let told =
                    ("unclosed-string", format!("There is a `{quote}` too many on {{line}}"));
                all.push(self.repair(start + at..start + at + 1, "", 0.8, told));
            }
        }
        all
    }

    /// All that stands between a call's parentheses is meant as one string.
    fn whole_string(&self, line: u32) -> Option<Repair> {
        let (start, code) = self.line_at(line);
        let inside = code.find('(')? + 1..code.rfind(')')?;
        let written = code.get(inside.clone())?.trim();
        let bare = written.strip_prefix('"').unwrap_or(written);
        let bare = bare.strip_suffix('"').filter(|it| !it.ends_with('\\')).unwrap_or(bare);
        let escaped = bare.replace("\\\"", "\"").replace('"', "\\\"");
        let (message, weight) = match written.starts_with('"') {
            true => ("A `\"` inside the string on {line} ends it, and needs to be `\\\"`", 0.5),
            false => ("The text on {line} needs to be between quotes", 0.2),
        };
        let told = ("unclosed-string", message.to_owned());
        let range = start + inside.start..start + inside.end;
        (code.contains("print") || code.contains("puts"))
            .then(|| self.repair(range, &format!("\"{escaped}\""), weight, told))
    }

    fn lookalikes(&self) -> Option<Repair> {
        let strings =
            Vec::from_iter(self.tokens.iter().filter(|token| token.kind == Kind::Literal));
        let plain = |(at, c): (usize, char)| {
            let (_, meant) = LOOKALIKES.iter().find(|(odd, _)| *odd == c)?;
            (!strings.iter().any(|token| token.span.contains(&at)))
                .then(|| Change::new(at..at + c.len_utf8(), *meant))
        };
        let changes = Vec::from_iter(self.text.char_indices().filter_map(plain));
        let first = changes.first()?;
        let code =
            if ["\"", "'"].contains(&&*first.text) { "curly-quotes" } else { "odd-character" };
        let message = format!(
            "A character on {{line}} only looks like `{}`, as happens with pasted text",
            first.text
        );
        Some(Repair {
            changes: changes.clone(),
            ..self.repair(first.range.clone(), "", 3.0, (code, message))
        })
    }
}
