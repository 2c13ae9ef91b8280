//! Repairs to what parses and does not fit: a call's arguments, a function's declaration, an operand's type.

use itertools::Itertools;

use super::broken::{Broken, Repair};
use super::names::TYPES;
use crate::syntax::edits::Change;
use crate::syntax::{Dialect, Kind};

const MAX_ARGUMENTS: usize = 3;

impl Broken<'_> {
    pub(super) fn typing(&self) -> Vec<Repair> {
        if self.dialect != Dialect::C {
            return Vec::new();
        }
        let on_line = (0..self.tokens.len()).filter(|at| self.tokens[*at].line == self.line);
        let mut all = Vec::from_iter(self.powers());
        for at in on_line {
            all.extend(self.arguments(at));
            all.extend(self.prototype(at));
            all.extend(self.parameter_types(at));
            all.extend(self.whole_number(at));
            all.extend(self.assignment(at));
        }
        all.extend((0..self.tokens.len()).filter_map(|at| self.prototype_end(at)));
        all
    }

    fn arguments(&self, at: usize) -> Vec<Repair> {
        let name = self.word_at(at);
        let is_call = self.names(name) && self.word_at(at + 1) == "(";
        let Some(end) = self.partner(at + 1).filter(|_| is_call) else { return Vec::new() };
        let close = self.tokens[end].span.start;
        let told = |amount| {
            ("arguments", format!("The call of `{name}` on {{line}} has too {amount} arguments"))
        };
        if self.error.contains("too few arguments") {
            let comma = if end == at + 2 { "" } else { ", " };
            let add = |count| format!("{comma}{}", vec!["0"; count].join(", "));
            return (1..=MAX_ARGUMENTS)
                .map(|it| self.repair(close..close, &add(it), 3.0, told("few")))
                .collect();
        }
        let next = |it: &usize| Some(self.partner(*it).filter(|end| end > it).unwrap_or(*it) + 1);
        let outermost = std::iter::successors(Some(at + 2), next).take_while(|it| *it < end);
        let commas =
            outermost.filter(|it| self.word_at(*it) == ",").map(|it| self.tokens[it].span.start);
        let cuts = [self.tokens[at + 1].span.end].into_iter().chain(commas).collect_vec();
        let cuts = cuts.into_iter().rev().filter(|_| self.error.contains("too many arguments"));
        cuts.take(MAX_ARGUMENTS).map(|it| self.repair(it..close, "", 3.0, told("many"))).collect()
    }

    /// A function that is called before the compiler has seen it is taken to return an `int`.
    fn prototype(&self, at: usize) -> Option<Repair> {
        let name = self.word_at(at);
        let end =
            self.partner(at + 1).filter(|_| self.names(name) && self.word_at(at + 1) == "(")?;
        let used =
            self.places_of(name).next().filter(|it| *it < at && self.word_at(end + 1) == "{")?;
        let first = (0..at).rev().take_while(|it| self.tokens[*it].line == self.line).last()?;
        let header = &self.text[self.span(first, end)];
        let top = self
            .tokens
            .iter()
            .position(|it| !self.line_at(it.line).1.trim_start().starts_with('#'))?;
        let place = self.tokens[top].span.start;
        let message = format!(
            "`{name}` is called on {{line}} before it is declared. Declare it above that function"
        );
        let repair =
            self.repair(place..place, &format!("{header}; "), 2.5, ("undefined-name", message));
        Some(Repair { line: self.tokens[used].line, ..repair })
    }

    /// The compiler reads on after a declaration that lacks its `;`, and fails lines later.
    fn prototype_end(&self, at: usize) -> Option<Repair> {
        let token = &self.tokens[at];
        let opening =
            self.partner(at).filter(|_| self.word(token) == ")" && token.line < self.line)?;
        let is_typed = |it: usize| TYPES.contains(&self.word_at(it));
        let told = ("missing-semicolon", "A `;` is missing at the end of {line}".to_owned());
        (is_typed(opening.checked_sub(2)?) && is_typed(at + 1))
            .then(|| self.repair(token.span.end..token.span.end, ";", 2.5, told))
    }

    /// As in `f(int a, b)`.
    fn parameter_types(&self, at: usize) -> Option<Repair> {
        let is_header =
            self.word_at(at) == "(" && TYPES.contains(&self.word_at(at.checked_sub(2)?));
        let is_bare = |it: &usize| {
            self.tokens[*it].kind == Kind::Word
                && !TYPES.contains(&self.word_at(*it))
                && ["(", ","].contains(&self.word_at(it - 1))
                && [")", ",", "["].contains(&self.word_at(it + 1))
        };
        let bare = (at + 1..self.partner(at).filter(|_| is_header)?).filter(is_bare).collect_vec();
        let message = format!(
            "The parameter `{}` on {{line}} needs a type of its own",
            self.word_at(*bare.first()?)
        );
        let starts = bare.iter().map(|it| self.tokens[*it].span.start);
        let changes = starts.map(|it| Change::new(it..it, "int ")).collect();
        Some(Repair {
            changes,
            ..self.repair(self.span(at, at), "", 2.5, ("missing-symbol", message))
        })
    }

    /// An index, or an operand of `%`, that is declared with a fraction.
    fn whole_number(&self, at: usize) -> Option<Repair> {
        let word = self.word_at(at);
        let is_blamed = self.error.contains("binary %") || self.error.contains("not an integer");
        let first = self
            .places_of(word)
            .next()
            .filter(|_| is_blamed && self.tokens[at].kind == Kind::Word)?;
        let start = (0..first).rev().take_while(|it| ![";", "{", "}"].contains(&self.word_at(*it)));
        let kind = start.into_iter().find(|it| ["float", "double"].contains(&self.word_at(*it)))?;
        let message = format!(
            "`{word}` on {{line}} needs to be a whole number, and is a `{}`",
            self.word_at(kind)
        );
        Some(Repair {
            line: self.line,
            ..self.repair(self.span(kind, kind), "int", 2.0, ("wrong-type", message))
        })
    }

    /// `a + b = c;`, and an array with a size that is only known later but with values.
    fn assignment(&self, at: usize) -> Option<Repair> {
        let is_bound = |it: &usize| [";", "{", "}"].contains(&self.word_at(*it));
        let end = (at..self.tokens.len()).find(|it| self.word_at(*it) == ";");
        let end = end.filter(|it| self.word_at(at) == "=" && *it > at + 1)?;
        if self.error.contains("variable-sized") {
            let message =
                "An array whose size is a variable, as on {line}, cannot be given values there";
            return Some(self.repair(
                self.span(at, end - 1),
                "",
                2.5,
                ("array-size", message.to_owned()),
            ));
        }
        let start = (0..at).rfind(is_bound).map_or(0, |it| it + 1);
        let is_turned = self.error.contains("lvalue") && end == at + 2 && start < at;
        let text = format!(
            "{} = {}",
            self.word_at(at + 1),
            &self.text[self.span(start, at.checked_sub(1).filter(|_| is_turned)?)]
        );
        let message = "The variable that gets the value on {line} needs to be left of the `=`";
        Some(self.repair(
            self.span(start, end - 1),
            &text,
            3.2,
            ("wrong-symbol", message.to_owned()),
        ))
    }

    /// Each `x ^ 2` of the line.
    fn powers(&self) -> Option<Repair> {
        let is_power = |at: &usize| {
            self.word_at(*at) == "^"
                && self.tokens[*at].line == self.line
                && self.error.contains("binary ^")
        };
        let call = |at: usize| {
            let end = |it: usize| {
                if ["(", ")", "]"].contains(&self.word_at(it)) {
                    self.partner(it)
                } else {
                    Some(it)
                }
            };
            let (mut first, last) =
                (end(at.checked_sub(1)?)?, end(at + 1).filter(|it| *it < self.tokens.len())?);
            first -= usize::from(self.word_at(first) == "[" && first > 0);
            let (start, end) = (self.tokens[first].span.start, self.tokens[last].span.end);
            Some([
                Change::new(start..start, "pow("),
                Change::new(self.span(at, at), ", "),
                Change::new(end..end, ")"),
            ])
        };
        let changes = (0..self.tokens.len()).filter(is_power).filter_map(call).flatten();
        let changes = changes.sorted_by_key(|it| (it.range.start, it.range.end)).collect_vec();
        let message = "`^` on {line} does not raise to a power. Multiply, or use `pow`".to_owned();
        let repair =
            self.repair(changes.first()?.range.clone(), "", 3.0, ("wrong-symbol", message));
        Some(Repair { changes, ..repair })
    }
}
