//! Lines for a terminal. All text is escaped here, so none of it acts as a control sequence.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::text;

pub const WIDTH: usize = 80;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default();

/// One line with its colours, and its width without them.
#[derive(Clone, Default)]
pub struct Line {
    styled: String,
    width: usize,
}

impl Line {
    pub fn of(style: Style, text: &str) -> Line {
        Line::default().add(style, text)
    }

    pub fn add(mut self, style: Style, text: &str) -> Line {
        let mut shown = text::visible(text).replace('\n', "\\n");
        // A GitHub Actions log obeys `##[` anywhere in a line, and `::` at its start.
        if shown.contains("##[") {
            shown = shown.replace("##[", "##\\[");
        }
        if self.styled.trim().is_empty() && shown.trim_start().starts_with("::") {
            shown = shown.replacen("::", "\\::", 1);
        }
        self.width += shown.width();
        if shown.trim().is_empty() {
            self.styled.push_str(&shown);
        } else {
            let _ = write!(self.styled, "{style}{shown}{style:#}");
        }
        self
    }

    pub fn pad_to(self, width: usize) -> Line {
        let missing = width.saturating_sub(self.width);
        self.add(PLAIN, &" ".repeat(missing))
    }

    pub fn append(mut self, other: &Line) -> Line {
        self.styled.push_str(&other.styled);
        self.width += other.width;
        self
    }

    /// Appends `right`, aligned to the right margin.
    pub fn align_right(self, right: &Line) -> Line {
        self.add(PLAIN, "  ").pad_to(WIDTH.saturating_sub(right.width)).append(right)
    }

    pub fn width(&self) -> usize {
        self.width
    }
}

#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn line(&mut self, indent: usize, line: &Line) {
        let line = format!("{:indent$}{}", "", line.styled);
        self.0.push_str(line.trim_end_matches(' '));
        self.0.push('\n');
    }

    /// One blank line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    pub fn paragraph(&mut self, indent: usize, style: Style, text: &str) {
        let options = textwrap::Options::new(WIDTH - indent)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&text::visible(text), options) {
            self.line(indent, &Line::of(style, &line));
        }
    }

    pub fn finish(self) -> String {
        format!("{}\n", self.0.trim_end_matches('\n'))
    }
}
