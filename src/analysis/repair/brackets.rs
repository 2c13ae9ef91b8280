//! Repairs to blocks: braces, indentation, and an `else` that has lost its `if`.

use itertools::Itertools;

use super::broken::{Broken, Repair};
use crate::syntax::Dialect;
use crate::syntax::edits::Change;

impl Broken<'_> {
    pub(super) fn blocks(&self) -> Vec<Repair> {
        if self.dialect == Dialect::Python {
            return self.indentation();
        }
        let count = |symbol| self.tokens.iter().filter(|token| self.word(token) == symbol).count();
        let braces = match count("{").cmp(&count("}")) {
            std::cmp::Ordering::Greater => self.missing_closers(),
            std::cmp::Ordering::Less => self.missing_openers(),
            std::cmp::Ordering::Equal => Vec::new(),
        };
        [braces, self.lost_else()].concat()
    }

    fn depth_of(&self, at: usize) -> usize {
        self.indent(self.tokens[at].span.start).replace('\t', "    ").len()
    }

    fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.tokens[at - 1].line < self.tokens[at].line
    }

    /// Before the first line that is no longer indented beneath each `{`, and at the end.
    fn missing_closers(&self) -> Vec<Repair> {
        let close = |opener: Option<usize>, before: usize, weight| {
            let end = self.tokens[before - 1].span.end;
            let block =
                opener.map(|at| format!(", to close the block of line {}", self.tokens[at].line));
            let message = format!("A `}}` is missing after {{line}}{}", block.unwrap_or_default());
            self.repair(end..end, " }", weight, ("unbalanced-brackets", message))
        };
        let mut all = vec![close(None, self.tokens.len(), 2.0)];
        for opener in (0..self.tokens.len()).filter(|at| self.word_at(*at) == "{") {
            let mut later = (opener + 1..self.tokens.len()).filter(|at| self.starts_line(*at));
            let has_body =
                later.clone().next().is_some_and(|at| self.depth_of(at) > self.depth_of(opener));
            let Some(end) =
                later.find(|at| self.depth_of(*at) <= self.depth_of(opener)).filter(|_| has_body)
            else {
                continue;
            };
            let inside = (opener..end).map(|at| self.word_at(at)).counts();
            let is_closed = inside.get("}") >= inside.get("{");
            if !is_closed
                && (self.word_at(end) != "}" || self.depth_of(end) < self.depth_of(opener))
            {
                all.push(close(Some(opener), end, 2.5));
            }
        }
        let elses = (1..self.tokens.len())
            .filter(|at| self.word_at(*at) == "else" && self.word_at(at - 1) != "}");
        all.extend(
            elses.map(|at| {
                close(None, at, if self.tokens[at].line == self.line { 2.8 } else { 0.5 })
            }),
        );
        all
    }

    fn missing_openers(&self) -> Vec<Repair> {
        let mut all = Vec::new();
        for (at, token) in
            self.tokens.iter().enumerate().filter(|(_, token)| token.line <= self.line + 1)
        {
            let ends_line = at + 1 < self.tokens.len() && self.starts_line(at + 1);
            let nearness = 1.0 / (1.0 + 0.05 * self.line.abs_diff(token.line) as f32);
            if self.word(token) == "}" {
                let told = ("unbalanced-brackets", "There is a `}` too many on {line}".to_owned());
                all.push(self.repair(token.span.clone(), "", 1.8 * nearness, told));
            } else if [")", "else", "do"].contains(&self.word(token))
                && ends_line
                && self.word_at(at + 1) != "{"
            {
                let end = (at + 1..self.tokens.len())
                    .find(|it| self.starts_line(*it) && self.depth_of(*it) <= self.depth_of(at));
                let has_closer = end.is_some_and(|it| {
                    self.word_at(it) == "}" && self.depth_of(it) == self.depth_of(at)
                });
                let told =
                    ("unbalanced-brackets", "A `{` is missing at the end of {line}".to_owned());
                all.push(self.repair(
                    token.span.end..token.span.end,
                    " {",
                    if has_closer { 2.5 } else { nearness },
                    told,
                ));
            }
        }
        all
    }

    /// The `if` before it has a `;` after its condition, or several statements and no braces.
    fn lost_else(&self) -> Vec<Repair> {
        let is_else =
            |at: &usize| self.word_at(*at) == "else" && self.tokens[*at].line == self.line;
        let Some(lost) = (1..self.tokens.len()).find(is_else) else { return Vec::new() };
        let mut all = Vec::new();
        if lost > 1 && [self.word_at(lost - 2), self.word_at(lost - 1)] == ["}", ";"] {
            let told = (
                "else-without-if",
                "The `;` after the `}` on {line} parts the `else` from its `if`".to_owned(),
            );
            all.push(self.repair(self.tokens[lost - 1].span.clone(), "", 3.0, told));
        }
        let ifs = (0..lost).rev().filter(|at| self.word_at(*at) == "if").take(3);
        for (rank, start) in ifs.enumerate() {
            let Some(end) = self.partner(start + 1).filter(|end| *end < lost) else { continue };
            let (after, last) = (self.tokens[end].span.end, self.tokens[lost - 1].span.end);
            let weight = 2.5 - 0.5 * rank as f32;
            if self.word_at(end + 1) == ";" {
                let message =
                    "The `;` after the condition on {line} ends the `if`, so the `else` has none"
                        .to_owned();
                all.push(self.repair(
                    self.tokens[end + 1].span.clone(),
                    "",
                    weight + 0.5,
                    ("else-without-if", message),
                ));
            } else if self.word_at(end + 1) != "{" {
                let message = "The `if` on {line} has several statements before its `else`, so they need braces".to_owned();
                let mut repair =
                    self.repair(after..after, " {", weight, ("else-without-if", message));
                repair.changes.push(Change::new(last..last, " }"));
                all.push(repair);
            }
        }
        all
    }

    /// The line takes the indentation of one before it, or one step more.
    fn indentation(&self) -> Vec<Repair> {
        let firsts = (0..self.tokens.len()).filter(|at| self.starts_line(*at));
        let (earlier, own): (Vec<usize>, Vec<usize>) =
            firsts.partition(|at| self.tokens[*at].line < self.line);
        let Some(start) = own.first().map(|at| self.tokens[*at].span.start) else {
            return Vec::new();
        };
        let known =
            earlier.iter().rev().map(|at| self.indent(self.tokens[*at].span.start).to_owned());
        let step = if self.text.contains("\n\t") { "\t" } else { "    " };
        let deeper = known.clone().take(1).map(|indent| indent + step);
        let is_meant = self.error.contains("Indentation")
            || self.error.contains("TabError")
            || self.error.contains("outside");
        let reindent = |(rank, indent): (usize, String)| {
            let how = match indent.len().cmp(&self.indent(start).len()) {
                std::cmp::Ordering::Greater => "needs to be indented further",
                _ => "does not fit the lines above it",
            };
            let told = ("indentation", format!("The indentation is wrong: {{line}} {how}"));
            self.repair(
                self.line_start(start)..start,
                &indent,
                if is_meant { 3.0 } else { 0.3 } - 0.02 * rank as f32,
                told,
            )
        };
        deeper.chain(known).unique().take(5).enumerate().map(reindent).collect()
    }
}
