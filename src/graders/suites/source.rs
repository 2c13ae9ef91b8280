//! The code of the instructor's tests, for showing where one failed.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::languages::statement_at;
use crate::model::{Bytes, Case, Evidence, Files, Location, Test};
use crate::syntax::notebook::Layout;
use crate::syntax::{Declaration, ParsedFile, declarations};
use crate::text;

const MAX_SHOWN_LINES: usize = 8;

/// Each file is parsed when a report first needs it.
pub struct TestSources(BTreeMap<String, (Bytes, OnceLock<Parsed>)>);

/// A visible test is quoted from the files that have nothing hidden in them.
pub struct ShownSources {
    pub visible: TestSources,
    pub hidden: TestSources,
}

impl ShownSources {
    pub fn of(&self, case: &Case) -> &TestSources {
        if case.hidden { &self.hidden } else { &self.visible }
    }
}

struct Parsed {
    text: String,
    declarations: Vec<Declaration>,
}

impl TestSources {
    pub fn new(files: Files) -> TestSources {
        TestSources(
            files.into_iter().map(|(path, saved)| (path, (saved, OnceLock::new()))).collect(),
        )
    }

    fn parsed(&self, path: &str) -> Option<&Parsed> {
        let (saved, parsed) = self.0.get(path)?;
        Some(parsed.get_or_init(|| {
            let text = text::decode(saved);
            Parsed { declarations: declarations(&ParsedFile::new(path, &text)), text }
        }))
    }

    fn declaration(&self, test: &Test) -> Option<(&Parsed, &Declaration)> {
        let function = test.function.as_ref()?;
        let parsed = self.parsed(&function.file)?;
        Some((parsed, parsed.declarations.iter().rfind(|one| function.is(one))?))
    }

    /// Where the test is written.
    pub fn location(&self, test: &Test) -> Option<Location> {
        Some(Location::new(test.function.as_ref()?.file.clone(), self.declaration(test)?.1.line))
    }

    /// All of the test's code.
    pub fn function(&self, test: &Test) -> Option<String> {
        let (Parsed { text, .. }, Declaration { span, .. }) = self.declaration(test)?;
        let start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        let start = if text[start..span.start].trim().is_empty() { start } else { span.start };
        Some(textwrap::dedent(&text[start..span.end]))
    }

    /// The last lines of a function, down to the statement at this place.
    pub fn lines_up_to(&self, at: &Location) -> Option<String> {
        let Parsed { text, declarations } = self.parsed(&at.file)?;
        let offset: usize = text.split_inclusive('\n').take(at.line as usize).map(str::len).sum();
        let line_start = text[..offset].trim_end().rfind('\n').unwrap_or(0);
        let around =
            declarations.iter().rfind(|one| one.span.start < offset && line_start < one.span.end);
        let first =
            around.filter(|one| one.body.is_some()).map_or(at.line, |one| one.line.min(at.line));
        let first =
            (first as usize).max((at.line as usize + 1).saturating_sub(MAX_SHOWN_LINES)).max(1);
        let before = text.lines().take(at.line as usize - 1).skip(first - 1);
        let before: String =
            before.filter(|line| !line.trim().is_empty()).flat_map(|line| [line, "\n"]).collect();
        Some(textwrap::dedent(&(before + &statement_at(text, at.line))))
    }

    pub fn evidence(&self, at: &Location) -> Option<Evidence> {
        let layout = Layout::of(&self.parsed(&at.file)?.text);
        let place = match layout.and_then(|layout| layout.cell_line("", at.line)) {
            Some(cell) => format!("line {} of its cell", cell.line),
            None => at.to_string(),
        };
        Some(Evidence::log(format!("The test, up to {place}"), &self.lines_up_to(at)?))
    }
}
